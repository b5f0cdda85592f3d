package seed

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strconv"

	"redline/capture/site"
)

// record is a JSON value from the site. Its numbers are json.Number, to keep their precision.
type record struct {
	value any
	// envelopeKey is the key of the envelope that it was found in, if any.
	envelopeKey string
}

func decodeJSON(text []byte) (value any, valid bool) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	valid = json.Valid(text) && decoder.Decode(&value) == nil
	return value, valid
}

// formatScalar formats value, and reports false for an array or an object.
func formatScalar(value any) (text string, isScalar bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case json.Number:
		return value.String(), true
	case bool:
		return strconv.FormatBool(value), true
	}
	return "null", value == nil
}

func lookupPath(value any, fields []string) (_ any, found bool) {
	for _, field := range fields {
		switch parent := value.(type) {
		case map[string]any:
			value, found = parent[field]
			if !found {
				return nil, false
			}
		case []any:
			i, err := strconv.Atoi(field)
			if err != nil || i < 0 || i >= len(parent) {
				return nil, false
			}
			value = parent[i]
		default:
			return nil, false
		}
	}
	return value, true
}

// lookupField searches with and without the envelope, so that one reference resolves in a created
// record, as in {"user": {…}}, and in a found one, as in {"users": […]}.
func (r record) lookupField(fields []string) (any, bool) {
	if value, found := lookupPath(r.value, fields); found {
		return value, true
	} else if r.envelopeKey != "" && (r.envelopeKey == fields[0] || r.envelopeKey == fields[0]+"s") {
		return lookupPath(r.value, fields[1:])
	}
	if key, found := findEnvelopeKey(r.value); found {
		return lookupPath(r.value, append([]string{key}, fields...))
	}
	return nil, false
}

// findEnvelopeKey returns the key that wraps a response's payload, if that is unambiguous.
func findEnvelopeKey(value any) (string, bool) {
	fields, _ := value.(map[string]any)
	if _, isRecord := fields["id"]; isRecord {
		return "", false
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		_, isScalar := formatScalar(fields[key])
		if !isScalar && (len(fields) == 1 || slices.Contains([]string{"data", "result", "results", "_embedded"}, key)) {
			return key, true
		}
	}
	return "", false
}

// listRecords returns the candidates for find: the response's items, those in its envelope, or itself.
func (r record) listRecords(where map[string]string) (all []record) {
	switch value := r.value.(type) {
	case []any:
		for _, item := range value {
			all = append(all, record{item, r.envelopeKey})
		}
	case map[string]any:
		if key, found := findEnvelopeKey(value); found {
			all = record{value[key], key}.listRecords(where)
			if _, isList := value[key].([]any); isList || !r.hasFields(where) {
				return all
			}
		}
		if _, isRecord := value["id"]; isRecord || r.hasFields(where) {
			return []record{r}
		}
		hasLists, hasStrings, hasNulls := false, false, false
		for _, key := range slices.Sorted(maps.Keys(value)) {
			switch inner := value[key].(type) {
			case []any:
				all = append(all, record{inner, key}.listRecords(where)...)
				hasLists = true
			case string:
				hasStrings = true
			case nil:
				hasNulls = true
			}
		}
		// Some servers write an empty list as null, beside a count.
		if !hasLists && len(value) > 0 && (hasStrings || !hasNulls) {
			return []record{r}
		}
	}
	return all
}

// listStates returns the candidates for until. It prefers the job itself to its finished subtasks.
func (r record) listStates(where map[string]string) []record {
	if r.hasFields(where) {
		return []record{r}
	}
	return r.listRecords(where)
}

// hasFields reports whether where is not empty and the record has all of its fields.
func (r record) hasFields(where map[string]string) bool {
	for path := range where {
		if _, found := lookupPath(r.value, site.SplitFieldPath(path)); !found {
			return false
		}
	}
	return len(where) > 0
}

func (r record) matchesFields(where map[string]string) bool {
	for path, expected := range where {
		if value, found := r.lookupField(site.SplitFieldPath(path)); !found || !equalsText(value, expected) {
			return false
		}
	}
	return true
}

func equalsText(value any, expected string) bool {
	text, isScalar := formatScalar(value)
	if _, isNumber := value.(json.Number); isNumber {
		// 9.5 equals 9.50, and ids too long for a float64 stay distinct.
		const bits = 256
		x, _, errX := big.ParseFloat(text, 10, bits, big.ToNearestEven)
		y, _, errY := big.ParseFloat(expected, 10, bits, big.ToNearestEven)
		return errX == nil && errY == nil && x.Cmp(y) == 0
	}
	return isScalar && text == expected
}

// removeField returns a copy of value without the field. In an array, it is removed from each item.
func removeField(value any, fields []string) any {
	switch value := value.(type) {
	case []any:
		rest := slices.Clone(value)
		index, err := strconv.Atoi(fields[0])
		for i, item := range value {
			if err != nil {
				rest[i] = removeField(item, fields)
			} else if i == index && len(fields) > 1 {
				rest[i] = removeField(item, fields[1:])
			}
		}
		return rest
	case map[string]any:
		rest := maps.Clone(value)
		if inner, found := value[fields[0]]; found && len(fields) > 1 {
			rest[fields[0]] = removeField(inner, fields[1:])
		} else {
			delete(rest, fields[0])
		}
		return rest
	}
	return value
}
