package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
)

// wrapAtLine prefixes err with the file name and line number. It returns nil if err is nil.
func wrapAtLine(line int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: line %d: %w", FileName, line, err)
}

// wrapAt is wrapAtLine for the line of node.
func wrapAt(node *yaml.Node, err error) error { return wrapAtLine(node.Line, err) }

// wrapAtValue prefixes err with the line of value and the name of key. It returns nil if err is nil.
func wrapAtValue(key, value *yaml.Node, err error) error {
	if err == nil {
		return nil
	}
	return errorAt(value, "%s: %w", key.Value, err)
}

// errorAt formats an error at the line of node.
func errorAt(node *yaml.Node, format string, args ...any) error {
	return wrapAt(node, fmt.Errorf(format, args...))
}

// unknownKeyError reports a key that its mapping does not declare.
type unknownKeyError struct {
	key       string
	validKeys []string
}

func (e unknownKeyError) Error() string {
	// The edit distance takes quadratic time.
	const maxComparedBytes = 64
	key := strings.ToLower(e.key[:min(len(e.key), maxComparedBytes)])
	nearestKey := slices.MinFunc(e.validKeys, func(a, b string) int {
		return levenshtein.ComputeDistance(key, a) - levenshtein.ComputeDistance(key, b)
	})
	message := fmt.Sprintf("unknown key %q; did you mean %q?", e.key, nearestKey)
	// An edit distance above a third of the length suggests wrong indentation rather than a typo.
	if levenshtein.ComputeDistance(key, nearestKey)*3 > len(key) {
		message += " If not, check its indentation"
	}
	return message
}
