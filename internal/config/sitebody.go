package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxBodyDepth is far above the nesting of a hand-written request body, and stops recursive aliases.
const maxBodyDepth = 50

// decodeBody accepts YAML, which it converts to JSON, or a string that contains JSON.
func (d *callDecoder) decodeBody(_, value *yaml.Node) error {
	if value.Kind != yaml.ScalarNode || startsWithPlaceholder(value.Value) {
		encoder := &bodyEncoder{site: d.site}
		err := encoder.writeValue(value, 0)
		d.call.Body = encoder.output.Bytes()
		return err
	}
	text, err := d.site.readTemplate(value)
	if err != nil {
		return err
	}
	if !json.Valid([]byte(text)) {
		return errorAt(value, `body takes a mapping, a list or valid JSON, in which {{…}} must be inside "quotes"`)
	}
	d.call.Body = json.RawMessage(text)
	return nil
}

// bodyEncoder converts YAML to JSON. Unlike decoding and marshaling, it preserves key order and number formatting.
type bodyEncoder struct {
	site   *siteDecoder
	output bytes.Buffer
}

func (b *bodyEncoder) writeValue(node *yaml.Node, depth int) error {
	if err := b.site.countEntry(node); err != nil {
		return err
	}
	if depth > maxBodyDepth {
		return errorAt(node, "the body is nested more than %d levels deep", maxBodyDepth)
	}
	node = resolveAlias(node)
	switch node.Kind {
	case yaml.ScalarNode:
		return b.writeScalar(node)
	case yaml.MappingNode:
		return b.writeObject(node, depth)
	default:
		return b.writeArray(node, depth)
	}
}

func (b *bodyEncoder) writeScalar(node *yaml.Node) error {
	text, err := b.site.readTemplate(node)
	if err != nil {
		return err
	}
	quoted, err := json.Marshal(text)
	b.output.WriteString(cmp.Or(formatJSONLiteral(node), string(quoted)))
	return err
}

func (b *bodyEncoder) writeArray(node *yaml.Node, depth int) error {
	b.output.WriteByte('[')
	for index, item := range node.Content {
		if index > 0 {
			b.output.WriteByte(',')
		}
		if err := b.writeValue(item, depth+1); err != nil {
			return err
		}
	}
	b.output.WriteByte(']')
	return nil
}

func (b *bodyEncoder) writeObject(node *yaml.Node, depth int) error {
	entries, err := b.site.listEntries(node, "")
	if err != nil {
		return err
	}
	for _, e := range entries {
		if isOmitted(e.value) && node.Style == yaml.FlowStyle {
			return errorAt(e.key, `%q has no value; put a space after a colon, and a string with a comma in "quotes"`, e.key.Value)
		}
	}
	b.output.WriteByte('{')
	for index, e := range entries {
		if index > 0 {
			b.output.WriteByte(',')
		}
		// A JSON key is a string, even if YAML parses it as a number.
		key := &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: e.key.Value, Line: e.key.Line}
		if err := b.writeValue(key, depth+1); err != nil {
			return err
		}
		b.output.WriteByte(':')
		if err := b.writeValue(e.value, depth+1); err != nil {
			return err
		}
	}
	b.output.WriteByte('}')
	return nil
}

// formatJSONLiteral returns the JSON form of a null, a boolean or a number, and "" for a string.
// A YAML number that is not valid JSON, such as the postcode 01234, is a string.
func formatJSONLiteral(node *yaml.Node) string {
	switch node.Tag {
	case nullTag:
		return "null"
	case "!!bool":
		if literal := strings.ToLower(node.Value); slices.Contains([]string{"true", "false"}, literal) {
			return literal
		}
	case "!!int", "!!float":
		if startsWithDigit(strings.TrimPrefix(node.Value, "-")) && json.Valid([]byte(node.Value)) {
			return node.Value
		}
	}
	return ""
}
