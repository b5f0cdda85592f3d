package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"redline/internal/shot"
)

// MaxAssertions is the maximum number of assertions for one shot.
const MaxAssertions = 20

const (
	maxAssertionRunes = 500
	assertionsKey     = "assertions"
)

// Assertions are statements about the shots that match the pattern Shots, or about all if it is empty.
type Assertions struct {
	Shots      string
	Statements []string
}

// AppliesTo reports whether the statements apply to the named shot.
func (a Assertions) AppliesTo(name shot.Name) bool { return matchesScope(name, a.Shots) }

// ListAssertions returns the statements of every pattern that matches name, without duplicates.
func (c Config) ListAssertions(name shot.Name) []string {
	var statements []string
	for _, assertions := range c.Assertions {
		if !assertions.AppliesTo(name) {
			continue
		}
		for _, statement := range assertions.Statements {
			if !slices.Contains(statements, statement) {
				statements = append(statements, statement)
			}
		}
	}
	return statements
}

// CheckAssertions returns an error if one shot's statements exceed the limit on their count or length.
func CheckAssertions(statements []string) error {
	if len(statements) > MaxAssertions {
		return fmt.Errorf("a shot can have at most %d assertions, and this makes %d", MaxAssertions, len(statements))
	}
	for _, statement := range statements {
		if length := utf8.RuneCountInString(statement); length > maxAssertionRunes {
			return fmt.Errorf("an assertion can have at most %d characters, and the one that starts %.30q has %d",
				maxAssertionRunes, statement, length)
		}
	}
	return nil
}

func (p *projectDecoder) decodeAssertions(pattern string) decodeFunc {
	return func(_, value *yaml.Node) error {
		assertions := Assertions{Shots: pattern}
		for _, item := range listItems(value) {
			item = resolveAlias(item)
			statement, err := readStatement(item)
			if err := cmp.Or(err, p.countEntry(item)); err != nil {
				return err
			}
			if statement != "" {
				assertions.Statements = append(assertions.Statements, statement)
			}
			if err := CheckAssertions(assertions.Statements); err != nil {
				return wrapAt(item, err)
			}
		}
		p.config.Assertions = append(p.config.Assertions, assertions)
		return nil
	}
}

// readStatement returns an assertion with its whitespace collapsed, or "" for null.
func readStatement(node *yaml.Node) (string, error) {
	switch {
	case node.Kind != yaml.ScalarNode:
		return "", errorAt(node, `an assertion is one sentence; put "quotes" around one that has a colon or starts with a bracket`)
	case hasAccidentalComment(node):
		return "", wrapAt(node, errAccidentalComment)
	case isNull(node):
		return "", nil
	}
	return strings.Join(strings.Fields(node.Value), " "), nil
}
