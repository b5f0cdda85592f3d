package config

import (
	"cmp"

	"go.yaml.in/yaml/v3"

	"redline/capture/layout"
)

func (p *projectDecoder) decodeKnownLayouts(key, value *yaml.Node) error {
	enabled, err := ParseBool(value.Value)
	p.config.CustomLayoutsOnly = !enabled
	return wrapAtValue(key, value, err)
}

func (p *projectDecoder) decodeLayouts(_, value *yaml.Node) error {
	if value.Kind != yaml.SequenceNode {
		return errorAt(value, "layouts takes a list; start each item with a dash")
	}
	for _, item := range value.Content {
		customLayout, err := readLayout(p.decoder, item)
		if err != nil {
			return err
		}
		p.config.Layouts = append(p.config.Layouts, customLayout)
	}
	return nil
}

func readLayout(d *decoder, node *yaml.Node) (layout.Layout, error) {
	var result layout.Layout
	decodeSkip := func(key, value *yaml.Node) (err error) {
		result.Skip, err = d.readScalars(key, value)
		return err
	}
	decodeField := dispatchFields([]field{
		{key: "tool", decode: decodeScalar(assignTo(&result.Tool, parseString))},
		{key: "captures", decode: decodeScalar(assignTo(&result.Captures, parseLayoutPattern))},
		{key: "baselines", decode: decodeScalar(assignTo(&result.Baselines, parseLayoutPattern))},
		{key: "failed", decode: decodeScalar(assignTo(&result.FailureMarker, parseLayoutPattern))},
		{key: "skip", decode: decodeSkip},
		{key: "failures_only", decode: decodeScalar(assignTo(&result.FailuresOnly, ParseBool))},
	})
	err := d.decodeInFileOrder(resolveAlias(node), `captures: "out/{name...}.png"`, func(key, value *yaml.Node) error {
		if value.Kind == yaml.MappingNode {
			return errorAt(value, `a pattern that starts with { needs "quotes"`)
		}
		return decodeField(key, value)
	})
	if err != nil {
		return result, err
	}
	if err := result.Validate(); err != nil {
		return result, wrapAt(node, err)
	}
	result.Tool = cmp.Or(result.Tool, "the test tool")
	return result, nil
}

func parseLayoutPattern(text string) (layout.Pattern, error) {
	return layout.Pattern(cleanPath(text)), nil
}
