package config

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Editor modifies a redline.yaml, preserving its comments, key order and blank lines.
type Editor struct {
	document *yaml.Node
	// leadingComments is the content of a file that has only comments, for which YAML has no node.
	leadingComments []byte
	usesCRLF        bool
}

// NewEditor returns an Editor for source, which may be empty.
func NewEditor(source []byte) (*Editor, error) {
	if _, err := Parse(source); err != nil {
		return nil, err
	}
	// The YAML library attaches comments to the wrong nodes in a file with CRLF line endings.
	normalized := bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))
	document, err := parseDocument(normalized)
	if err != nil {
		return nil, err
	}
	editor := &Editor{document: document, usesCRLF: bytes.Contains(source, []byte("\r\n"))}
	lines := strings.Split(string(normalized), "\n")
	// The root that parseDocument supplies for an empty document has no line number.
	if editor.root().Line == 0 {
		document.HeadComment = ""
		document.FootComment = ""
		editor.leadingComments = extractComments(lines)
	} else {
		preserveFormatting(editor.root(), lines)
	}
	return editor, nil
}

func (e *Editor) root() *yaml.Node { return e.document.Content[0] }

func extractComments(lines []string) []byte {
	var comments []byte
	for _, line := range lines {
		if comment := strings.TrimLeft(line, "\uFEFF \t"); strings.HasPrefix(comment, "#") {
			comments = append(comments, comment+"\n"...)
		}
	}
	return comments
}

// preserveFormatting adjusts the descendants of node so that the encoder reproduces blank lines and merge keys.
func preserveFormatting(node *yaml.Node, lines []string) {
	isBlockMapping := node.Kind == yaml.MappingNode && node.Style != yaml.FlowStyle
	for index, child := range node.Content {
		isSubsequentKey := isBlockMapping && index%2 == 0 && index > 0
		// The encoder keeps a blank line that is part of a comment, and adds one after a foot comment.
		if isSubsequentKey && followsBlankLine(child, lines) && node.Content[index-2].FootComment == "" {
			child.HeadComment = "\n" + child.HeadComment
		}
		if child.Tag == mergeTag {
			child.Tag = "" // otherwise the encoder writes the tag explicitly
		}
		preserveFormatting(child, lines)
	}
}

// followsBlankLine reports whether the line above key and its head comment is blank.
func followsBlankLine(key *yaml.Node, lines []string) bool {
	index := key.Line - 2
	if key.HeadComment != "" {
		index -= strings.Count(key.HeadComment, "\n") + 1
	}
	return index >= 0 && index < len(lines) && strings.TrimSpace(lines[index]) == ""
}

// editRule calls edit with the mapping for pattern, or with the root if pattern is empty.
// It removes a pattern whose mapping is empty afterwards.
func (e *Editor) editRule(pattern string, edit func(rule *yaml.Node)) {
	if pattern == "" {
		edit(e.root())
		return
	}
	shots := ensureValue(e.root(), shotsKey, yaml.MappingNode)
	rule := ensureValue(shots, pattern, yaml.MappingNode)
	edit(rule)
	if len(rule.Content) == 0 && rule.Anchor == "" {
		removeKey(shots, pattern)
	}
	if len(shots.Content) == 0 {
		removeKey(e.root(), shotsKey)
	}
}

// SetValue assigns value to key under pattern, or at the top level if pattern is empty. An empty value removes the key.
func (e *Editor) SetValue(pattern string, key Key, value string) {
	e.editRule(pattern, func(rule *yaml.Node) {
		if value == "" {
			removeKey(rule, string(key))
			return
		}
		setPlainScalar(ensureValue(rule, string(key), yaml.ScalarNode), value)
	})
}

// setPlainScalar replaces the value of node, and keeps its comments and anchor.
func setPlainScalar(node *yaml.Node, value string) {
	node.Kind = yaml.ScalarNode
	node.Tag = ""
	node.Style = 0
	node.Value = value
	node.Content = nil
}

// Encode encodes the edited file. It returns an error if the result is not a valid configuration.
func (e *Editor) Encode() ([]byte, error) {
	output := bytes.NewBuffer(slices.Clone(e.leadingComments))
	encoder := yaml.NewEncoder(output)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(e.document), encoder.Close()); err != nil {
		return nil, err
	}
	var edited []byte
	for line := range bytes.Lines(output.Bytes()) {
		if len(bytes.TrimSpace(line)) == 0 {
			line = []byte("\n") // the encoder indents blank lines too
		}
		edited = append(edited, line...)
	}
	if len(e.root().Content) == 0 {
		edited = bytes.Replace(edited, []byte("{}\n"), nil, 1)
	}
	if e.usesCRLF {
		edited = bytes.ReplaceAll(edited, []byte("\n"), []byte("\r\n"))
	}
	_, err := Parse(edited)
	return edited, err
}
