package config

import (
	"fmt"
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"
)

// maxDuration is the upper bound of a site's timeouts and waits.
const maxDuration = 30 * time.Minute

// parseFunc validates and converts the text of a scalar. Its errors have no line number or key.
type parseFunc[T any] func(text string) (T, error)

// setFunc validates and stores the text of a scalar. Its errors have no line number or key.
type setFunc func(text string) error

// readScalar returns the text of value without surrounding whitespace.
func readScalar(key, value *yaml.Node) (string, error) {
	if value.Kind != yaml.ScalarNode {
		return "", errorAt(value, "%s takes a single value", key.Value)
	}
	return strings.TrimSpace(value.Value), nil
}

// decodeScalar returns a decodeFunc that passes a scalar to set, and adds the line and key to its error.
func decodeScalar(set setFunc) decodeFunc {
	return func(key, value *yaml.Node) error {
		text, err := readScalar(key, value)
		if err != nil {
			return err
		}
		return wrapAtValue(key, value, set(text))
	}
}

// assignTo returns a setFunc that stores the result of parse in target.
func assignTo[T any](target *T, parse parseFunc[T]) setFunc {
	return func(text string) (err error) {
		*target, err = parse(text)
		return err
	}
}

// appendTo returns a setFunc that appends the result of parse to list.
func appendTo[T any](list *[]T, parse parseFunc[T]) setFunc {
	return func(text string) error {
		value, err := parse(text)
		*list = append(*list, value)
		return err
	}
}

func parseString(text string) (string, error) { return text, nil }

// newEnumParser returns a case-insensitive parser for values, which must be lowercase.
func newEnumParser[T ~string](values ...T) parseFunc[T] {
	return func(text string) (T, error) {
		if value := T(strings.ToLower(text)); slices.Contains(values, value) {
			return value, nil
		}
		names := toStrings(values)
		last := len(names) - 1
		return "", fmt.Errorf("%q is not %s or %s", text, strings.Join(names[:last], ", "), names[last])
	}
}

func toStrings[T ~string](values []T) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return texts
}

// ParseBool parses a boolean as redline.yaml spells it: true, yes, on, false, no or off, in any case.
func ParseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%q is not true or false", text)
}

// parseNumber parses a number that may be followed by unit.
func parseNumber[T int | float64](text, unit string) (T, error) {
	value, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(text, unit)), 64)
	switch {
	case err != nil && strings.Contains(text, ","):
		return 0, fmt.Errorf("%q is not a number; write decimals with a point", text)
	case err != nil || math.IsNaN(value) || math.Abs(value) > math.MaxInt32:
		return 0, fmt.Errorf("%q is not a number", text)
	case float64(T(value)) != value:
		return 0, fmt.Errorf("%q is not an integer", text)
	}
	return T(value), nil
}

// newRangeParser returns a parser for numbers from minimum to maximum inclusive, with an optional "px".
func newRangeParser[T int | float64](minimum, maximum T) parseFunc[T] {
	return func(text string) (T, error) {
		value, err := parseNumber[T](text, "px")
		if err == nil && (value < minimum || value > maximum) {
			err = fmt.Errorf("%s is outside the range %v to %v", text, minimum, maximum)
		}
		return value, err
	}
}

func parseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil || duration <= 0 || duration > maxDuration {
		return 0, fmt.Errorf("%q is not a duration such as 500ms, 30s or 2m, up to %.0fm", text, maxDuration.Minutes())
	}
	return duration, nil
}

// parseTimeout is parseDuration, except that an integer without a unit is in seconds.
func parseTimeout(text string) (time.Duration, error) {
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	return parseDuration(text)
}

// cleanPath is path.Clean for a path that may have backslashes as separators.
func cleanPath(text string) string { return path.Clean(strings.ReplaceAll(text, `\`, "/")) }

// isWithin reports whether the clean path name is directory or one of its descendants.
func isWithin(name, directory string) bool { return strings.HasPrefix(name+"/", directory+"/") }

// parseProjectPath parses a path relative to the project root. It rejects the same paths on every OS.
func parseProjectPath(text string) (string, error) {
	cleaned := cleanPath(text)
	isRelative := fs.ValidPath(cleaned) && !strings.Contains(cleaned, ":") && !strings.HasPrefix(cleaned, "~")
	if !isRelative || isWithin(strings.ToLower(cleaned), ".git") {
		return "", fmt.Errorf("%q is not a path inside the project", text)
	}
	return cleaned, nil
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// compileLazily compiles expression on first use, so that it adds nothing to startup time.
func compileLazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
