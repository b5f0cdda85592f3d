package dom

import (
	"fmt"
	"slices"

	"redline/capture/stylesheet"
	"redline/internal/secret"
)

// The limits of a snapshot's rules. The rules beyond maxDeclarations are recorded without declarations.
const (
	maxRules        = 10_000
	maxDeclarations = 30_000
	// maxCSSLength limits a selector or a value, in characters.
	maxCSSLength = 300
)

// Rule is a style rule that applies to a recorded element.
type Rule struct {
	// Selector is empty for a style attribute.
	Selector string `json:"selector,omitempty"`
	// Part is set if the rule applies to a pseudo-element, or to shapes inside an SVG.
	Part         string                   `json:"part,omitempty"`
	Declarations []stylesheet.Declaration `json:"declarations,omitempty"`
}

// RuleDescription is a Rule as the page reports it. Sheet is an index into Description.Sheets, or -1.
type RuleDescription struct {
	stylesheet.RuleReference
	Selector, Part string
	Sheet          int
}

// AddRules records the rules of description, from which the snapshot's elements were built.
func (s *Snapshot) AddRules(description Description, locator stylesheet.Locator, secrets *secret.Set) {
	s.Rules = locateRules(description, locator)
	removeUnusedVariables(s.Rules)
	sanitize := func(text string) string { return fmt.Sprintf("%.*s", maxCSSLength, secrets.Mask(text)) }
	remaining := maxDeclarations
	for i := range s.Rules {
		rule := &s.Rules[i]
		rule.Selector = sanitize(rule.Selector)
		rule.Part = sanitize(rule.Part)
		rule.Declarations = rule.Declarations[:min(len(rule.Declarations), remaining)]
		remaining -= len(rule.Declarations)
		for j := range rule.Declarations {
			declaration := &rule.Declarations[j]
			declaration.Property = sanitize(declaration.Property)
			declaration.Value = sanitize(declaration.Value)
			declaration.Source = sanitize(declaration.Source)
		}
	}
	for i := range s.Elements {
		s.Elements[i].Rules = slices.DeleteFunc(slices.Clone(description.Elements[i].Rules), s.isInvalidRule)
	}
}

func (s Snapshot) isInvalidRule(index int) bool { return index < 0 || index >= len(s.Rules) }

func locateRules(description Description, locator stylesheet.Locator) (rules []Rule) {
	sheets := map[int]stylesheet.LocatedSheet{}
	for _, described := range description.Rules[:min(len(description.Rules), maxRules)] {
		_, isLocated := sheets[described.Sheet]
		if !isLocated && described.Sheet >= 0 && described.Sheet < len(description.Sheets) {
			sheets[described.Sheet] = locator.LocateSheet(description.Sheets[described.Sheet])
		}
		declarations := sheets[described.Sheet].ListDeclarations(described.RuleReference)
		declarations = slices.DeleteFunc(declarations, func(declaration stylesheet.Declaration) bool {
			// Masks and expanded scroll containers are important declarations in the style attribute.
			isOverride := described.Selector == "" && declaration.IsImportant
			// Generated text may be hidden, and is among the snapshot's text where it is visible.
			return isOverride || declaration.Property == "content"
		})
		rules = append(rules, Rule{Selector: described.Selector, Part: described.Part, Declarations: declarations})
	}
	return rules
}

// removeUnusedVariables drops the custom properties that no other property reads, even indirectly.
func removeUnusedVariables(rules []Rule) {
	variablesByProperty := map[string][]string{}
	var pending []string
	for _, rule := range rules {
		for _, declaration := range rule.Declarations {
			if stylesheet.IsCustomProperty(declaration.Property) {
				variablesByProperty[declaration.Property] = append(variablesByProperty[declaration.Property], declaration.ListVariables()...)
			} else {
				pending = append(pending, declaration.ListVariables()...)
			}
		}
	}
	isUsed := map[string]bool{}
	for i := 0; i < len(pending); i++ {
		if name := pending[i]; !isUsed[name] {
			isUsed[name] = true
			pending = append(pending, variablesByProperty[name]...)
		}
	}
	for i := range rules {
		rules[i].Declarations = slices.DeleteFunc(rules[i].Declarations, func(declaration stylesheet.Declaration) bool {
			return stylesheet.IsCustomProperty(declaration.Property) && !isUsed[declaration.Property]
		})
	}
}
