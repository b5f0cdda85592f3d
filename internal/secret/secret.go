// Package secret reads {{secrets.NAME}} from the environment, and masks those values in text.
package secret

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var referencePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{\s*secrets\.(\w+)\s*\}\}`) })

// FindNames returns the variables that some texts mention, sorted.
func FindNames(texts ...string) []string {
	var names []string
	for _, text := range texts {
		for _, match := range referencePattern().FindAllStringSubmatch(text, -1) {
			names = append(names, match[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// LookupValue reads a variable. A value pasted into a CI setting often ends in a newline, which is left out.
func LookupValue(name string) (string, error) {
	value := strings.TrimRight(os.Getenv(name), "\r\n")
	if strings.TrimSpace(value) == "" {
		return "", fmt.Errorf("the environment variable %s %w", name, ErrUnset)
	}
	return value, nil
}

// ErrUnset is the failure of a variable that is missing or empty.
var ErrUnset = errors.New("is not set")

// Set holds the values to mask. Its methods are safe for concurrent use.
type Set struct {
	mutex  sync.RWMutex
	values map[string]maskedValue
}

type maskedValue struct {
	placeholder string
	encodingMatcher
}

// NewSet returns a set with the values of those variables that are set.
func NewSet(names []string) *Set {
	s := &Set{values: map[string]maskedValue{}}
	for _, name := range names {
		value, _ := LookupValue(name) // one that is not set cannot leak
		s.Add("{{secrets."+name+"}}", value)
	}
	return s
}

// Add masks value with placeholder, both verbatim and in its URL, JSON and HTML encodings.
func (s *Set) Add(placeholder, value string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if _, known := s.values[value]; !known && placeholder != "" && strings.TrimSpace(value) != "" {
		s.values[value] = maskedValue{placeholder, newEncodingMatcher(value)}
	}
}

// Mask replaces every secret value in text with its placeholder.
func (s *Set) Mask(text string) string {
	type span struct {
		start, end int
		mask       string
	}
	var spans []span
	s.mutex.RLock()
	for _, value := range s.values {
		// A placeholder maps to itself, which makes masking idempotent.
		for _, match := range append(value.findAll(text), findSubstrings(text, value.placeholder)...) {
			spans = append(spans, span{match[0], match[1], value.placeholder})
		}
	}
	s.mutex.RUnlock()
	if spans == nil {
		return text
	}
	// Longest first, so that a value that starts with another is masked whole.
	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end, cmp.Compare(a.mask, b.mask)) })
	var masked strings.Builder
	offset := 0
	for _, span := range spans {
		if span.end > offset {
			masked.WriteString(text[offset:max(offset, span.start)] + span.mask)
			offset = span.end
		}
	}
	return masked.String() + text[offset:]
}

// FoundIn reports whether text contains a secret value.
func (s *Set) FoundIn(text string) bool { return s.Mask(text) != text }

// MaskError returns err with the secret values in its message masked.
func (s *Set) MaskError(err error) error {
	if err == nil || !s.FoundIn(err.Error()) {
		return err
	}
	return errors.New(s.Mask(err.Error()))
}
