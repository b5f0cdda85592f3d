package config

import (
	"cmp"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"
)

// maxEntries bounds the expansion of nested and recursive aliases.
const maxEntries = 200_000

// decoder traverses the mappings and lists of one file. A parameter named example is a valid entry,
// for the error that is returned if the node is not a mapping.
type decoder struct {
	// sourceLines is lazy because only a site profile needs it.
	sourceLines func() []string
	entryCount  int
}

func newDecoder(source []byte) *decoder {
	return &decoder{sourceLines: sync.OnceValue(func() []string { return splitLines(source) })}
}

// decodeFunc decodes one value. Its errors include the line number.
type decodeFunc func(key, value *yaml.Node) error

// entry is a key and its value, with aliases resolved.
type entry struct{ key, value *yaml.Node }

// field declares a key of a mapping.
type field struct {
	key    string
	decode decodeFunc
	// hidden excludes key from the suggestions for an unknown key.
	hidden bool
}

// rejectKey returns a field that fails with err, for a key that needs more explanation than "unknown key".
func rejectKey(name string, err error) field {
	return field{key: name, hidden: true, decode: func(key, _ *yaml.Node) error { return wrapAt(key, err) }}
}

// findField returns the field that declares key, or an unknownKeyError.
func findField(fields []field, key *yaml.Node) (field, error) {
	if index := slices.IndexFunc(fields, func(f field) bool { return f.key == key.Value }); index >= 0 {
		return fields[index], nil
	}
	unknown := unknownKeyError{key: key.Value}
	for _, f := range fields {
		if !f.hidden {
			unknown.validKeys = append(unknown.validKeys, f.key)
		}
	}
	return field{}, wrapAt(key, unknown)
}

// dispatchFields returns a decodeFunc that passes each entry to the field that declares its key.
func dispatchFields(fields []field) decodeFunc {
	return func(key, value *yaml.Node) error {
		f, err := findField(fields, key)
		if err != nil {
			return err
		}
		return f.decode(key, value)
	}
}

func (d *decoder) countEntry(node *yaml.Node) error {
	d.entryCount++
	if d.entryCount > maxEntries {
		return errorAt(node, "the file has more than %d entries", maxEntries)
	}
	return nil
}

// walkMapping calls visit for every entry: first those merged with <<, then the mapping's own in file order.
func (d *decoder) walkMapping(node *yaml.Node, example string, visit decodeFunc) error {
	if node.Kind != yaml.MappingNode {
		return errorAt(node, "expected lines like %q, with a space after the colon", example)
	}
	keyLines := map[string]int{}
	for _, isMergePass := range []bool{true, false} {
		for pair := range slices.Chunk(node.Content, 2) {
			key, value := resolveAlias(pair[0]), resolveAlias(pair[1])
			if err := d.countEntry(key); err != nil {
				return err
			}
			if isMergePass != (key.Tag == mergeTag) {
				continue
			}
			var err error
			switch {
			case key.Kind != yaml.ScalarNode:
				err = errorAt(key, `a key that starts with [ or { needs "quotes"`)
			case keyLines[key.Value] != 0:
				err = errorAt(key, "%q is already set on line %d", key.Value, keyLines[key.Value])
			case isMergePass:
				err = d.walkMergedMappings(value, example, visit)
			default:
				err = visit(key, value)
				if !isNull(value) {
					keyLines[key.Value] = key.Line
				}
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// walkMergedMappings walks the value of a << key in reverse, because its first mapping takes precedence.
func (d *decoder) walkMergedMappings(node *yaml.Node, example string, visit decodeFunc) error {
	for _, mapping := range slices.Backward(listItems(node)) {
		if err := d.countEntry(mapping); err != nil {
			return err
		}
		if err := d.walkMapping(resolveAlias(mapping), example, visit); err != nil {
			return err
		}
	}
	return nil
}

// decodeInFileOrder decodes each entry whose value is not null. A key that is both merged and set
// is decoded twice, so that lists such as ignore accumulate.
func (d *decoder) decodeInFileOrder(node *yaml.Node, example string, decode decodeFunc) error {
	return d.walkMapping(node, example, func(key, value *yaml.Node) error {
		if isNull(value) {
			return nil
		}
		return decode(key, value)
	})
}

// decodeInFieldOrder decodes each key once, in the order of fields, so that a field can depend on earlier ones.
func (d *decoder) decodeInFieldOrder(node *yaml.Node, example string, fields []field) error {
	entries, err := d.listEntries(node, example)
	if err != nil {
		return err
	}
	entriesByKey := map[string]entry{}
	for _, e := range entries {
		if _, err := findField(fields, e.key); err != nil {
			return err
		}
		entriesByKey[e.key.Value] = e
	}
	for _, f := range fields {
		e, found := entriesByKey[f.key]
		if !found || isNull(e.value) {
			continue
		}
		if err := f.decode(e.key, e.value); err != nil {
			return err
		}
	}
	return nil
}

// listEntries returns one entry for each key. The mapping's own entries replace merged ones.
func (d *decoder) listEntries(node *yaml.Node, example string) ([]entry, error) {
	var entries []entry
	indexByKey := map[string]int{}
	err := d.walkMapping(node, example, func(key, value *yaml.Node) error {
		if index, found := indexByKey[key.Value]; found {
			entries[index] = entry{key, value}
		} else {
			indexByKey[key.Value] = len(entries)
			entries = append(entries, entry{key, value})
		}
		if isNull(value) {
			return d.checkTruncatedValue(value)
		}
		return nil
	})
	return entries, err
}

// decodeEntries decodes each entry of listEntries, for a mapping whose keys are user-defined names.
func (d *decoder) decodeEntries(node *yaml.Node, example string, decode decodeFunc) error {
	entries, err := d.listEntries(node, example)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if err := decode(e.key, e.value); err != nil {
			return err
		}
	}
	return nil
}

// decodeList returns a decodeFunc for one item or a list. It skips null items and flattens aliased lists.
func (d *decoder) decodeList(decodeItem decodeFunc) decodeFunc {
	return func(key, value *yaml.Node) error {
		for _, item := range listItems(value) {
			if err := d.countEntry(item); err != nil {
				return err
			}
			var err error
			switch {
			case item.Kind == yaml.AliasNode:
				err = d.decodeList(decodeItem)(key, item.Alias)
			case isNull(item):
				err = d.checkTruncatedValue(item)
			default:
				err = decodeItem(key, item)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

// readScalars returns the text of one scalar or of each item of a list, null items included.
func (d *decoder) readScalars(key, value *yaml.Node) ([]string, error) {
	var texts []string
	for _, item := range listItems(value) {
		text, err := readScalar(key, resolveAlias(item))
		if err := cmp.Or(err, d.countEntry(item)); err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
}
