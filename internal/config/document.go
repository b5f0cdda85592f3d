package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parseDocument returns the only YAML document in source. The root of an empty one is an empty mapping.
func parseDocument(source []byte) (*yaml.Node, error) {
	var document, secondDocument yaml.Node
	stream := yaml.NewDecoder(bytes.NewReader(source))
	err := stream.Decode(&document)
	if err == nil {
		err = stream.Decode(&secondDocument)
	}
	if err == nil && !isNull(secondDocument.Content[0]) {
		return nil, errorAt(&secondDocument, "a second document starts here; remove the --- line")
	}
	if err != nil && !errors.Is(err, io.EOF) {
		message := strings.TrimPrefix(err.Error(), "yaml: ")
		if hint := findSyntaxHint(source, message); hint != "" {
			message += " (" + hint + ")"
		}
		return nil, fmt.Errorf("%s: %s", FileName, message)
	}
	if len(document.Content) == 0 || isNull(document.Content[0]) {
		document.Kind = yaml.DocumentNode
		document.Content = []*yaml.Node{{Kind: yaml.MappingNode}}
	}
	quotePlaceholders(&document)
	return &document, nil
}

// quotePlaceholders replaces each unquoted {{secrets.NAME}}, which YAML parses as nested mappings, with a string.
func quotePlaceholders(node *yaml.Node) {
	if isBracedKey(node) && isBracedKey(node.Content[0]) {
		if name := node.Content[0].Content[0]; name.Kind == yaml.ScalarNode {
			node.Kind = yaml.ScalarNode
			node.Tag = stringTag
			node.Style = yaml.DoubleQuotedStyle
			node.Value = "{{" + name.Value + "}}"
			node.Content = nil
		}
	}
	for _, child := range node.Content {
		quotePlaceholders(child)
	}
}

// isBracedKey reports whether node is a flow mapping with one key and no value, such as {key}.
func isBracedKey(node *yaml.Node) bool {
	isFlowMapping := node.Kind == yaml.MappingNode && node.Style == yaml.FlowStyle
	return isFlowMapping && len(node.Content) == 2 && isNull(node.Content[1])
}
