package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	nullTag   = "!!null"
	mergeTag  = "!!merge"
	stringTag = "!!str"
)

func isNull(node *yaml.Node) bool { return node.Tag == nullTag }

// isOmitted reports whether a value is absent, as opposed to an explicit null or ~.
func isOmitted(node *yaml.Node) bool { return isNull(node) && node.Value == "" }

// isPlain reports whether node is unquoted and untagged.
func isPlain(node *yaml.Node) bool { return node.Style == 0 }

func resolveAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// listItems returns the items of a sequence. Any other node is a list of one item.
func listItems(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}

// newScalar returns a plain scalar, whose type YAML infers from value.
func newScalar(value string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: value} }

// newString returns a scalar that the encoder quotes if value could be parsed as another type.
func newString(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: stringTag, Value: value}
}

// findKeyIndex returns the index of key in mapping.Content, or -1.
func findKeyIndex(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// ensureValue returns the value of key. A missing or null value becomes an empty node of the given kind.
// An alias is replaced with a copy, so that an edit does not affect the anchor's other uses.
func ensureValue(mapping *yaml.Node, key string, kind yaml.Kind) *yaml.Node {
	index := findKeyIndex(mapping, key)
	if index < 0 {
		index = len(mapping.Content)
		mapping.Content = append(mapping.Content, newString(key), &yaml.Node{Kind: kind})
	}
	value := mapping.Content[index+1]
	if value.Kind == yaml.AliasNode {
		*value = *cloneWithoutAnchors(value.Alias)
	}
	if isNull(value) {
		value.Kind = kind
		value.Tag = ""
		value.Value = ""
	}
	return value
}

func cloneWithoutAnchors(node *yaml.Node) *yaml.Node {
	clone := *node
	clone.Anchor = ""
	clone.Content = nil
	for _, child := range node.Content {
		clone.Content = append(clone.Content, cloneWithoutAnchors(child))
	}
	return &clone
}

// removeKey deletes key from mapping, and moves the comment above it to an adjacent key.
func removeKey(mapping *yaml.Node, key string) {
	index := findKeyIndex(mapping, key)
	if index < 0 {
		return
	}
	comment := mapping.Content[index].HeadComment
	mapping.Content = slices.Delete(mapping.Content, index, index+2)
	if strings.TrimSpace(comment) == "" {
		return
	}
	if index < len(mapping.Content) {
		nextKey := mapping.Content[index]
		nextKey.HeadComment = comment + "\n" + nextKey.HeadComment
	} else if index > 0 {
		mapping.Content[index-2].FootComment += comment
	}
}
