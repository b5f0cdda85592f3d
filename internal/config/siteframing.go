package config

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"redline/capture/site"
)

var (
	// bareAttributeRegexp matches what remains of [data-role=avatar] after YAML parses the brackets as a list.
	bareAttributeRegexp = compileLazily(`^(?:(?:data|aria)-[\w-]+$|[\w-]+[~|^$*]?=)`)
	// selectorEngineRegexp matches Playwright's engine prefixes, which resemble attributes.
	selectorEngineRegexp = compileLazily(`^(?:text|css|xpath|role|id|nth|visible|data-testid|data-test-id|data-test)=`)

	parseArea = newEnumParser(site.FullPage, site.Viewport)
)

// listFramingFields returns the fields that modify an inherited framing. Mask and hide selectors
// accumulate. An area or an element replaces the inherited area and element.
func (s *siteDecoder) listFramingFields(framing *site.Framing) []field {
	hasArea := false
	setArea := func(text string) (err error) {
		hasArea = true
		framing.Element = ""
		framing.Area, err = parseArea(text)
		return err
	}
	setElement := func(selector string) error {
		if hasArea {
			return errors.New("a screenshot shows either an area or an element")
		}
		framing.Element = selector
		return nil
	}
	return []field{
		{key: "area", decode: s.decodeText(setArea)},
		{key: "element", decode: s.decodeSelector(setElement)},
		{key: "mask", decode: s.extendSelectors(&framing.Mask)},
		{key: "hide", decode: s.extendSelectors(&framing.Hide)},
	}
}

// extendSelectors returns a decodeFunc that appends to a copy of the inherited selectors.
func (s *siteDecoder) extendSelectors(selectors *[]string) decodeFunc {
	return func(key, value *yaml.Node) error {
		s.entryCount += len(*selectors)
		*selectors = slices.Clone(*selectors)
		return s.decodeList(s.decodeSelector(appendTo(selectors, parseString)))(key, value)
	}
}

func (s *siteDecoder) decodeSelector(set setFunc) decodeFunc {
	decode := s.decodeText(func(text string) error {
		if _, err := s.scope.parseTemplate(text); err != nil {
			return err
		}
		// CSS treats a pasted no-break space as part of an identifier, so the selector would match nothing.
		return set(strings.ReplaceAll(text, "\u00A0", " "))
	})
	return func(key, value *yaml.Node) error {
		if value.Kind == yaml.SequenceNode || isBareAttribute(value) {
			return errorAt(value, `%s: an attribute selector needs its brackets and "quotes", as in "[name=email]"`, key.Value)
		}
		if value.Kind == yaml.MappingNode {
			return errorAt(value, `%s takes a selector, which needs "quotes" if it has a colon and a space`, key.Value)
		}
		return cmp.Or(s.checkTruncatedValue(value), decode(key, value))
	}
}

func isBareAttribute(node *yaml.Node) bool {
	return isPlain(node) && bareAttributeRegexp().MatchString(node.Value) && !selectorEngineRegexp().MatchString(node.Value)
}
