package config

import (
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"
)

// AddMask appends mask to the ignore list of its pattern.
func (e *Editor) AddMask(mask SharedMask) {
	e.editRule(mask.Shots, func(rule *yaml.Node) {
		boxes := ensureBoxList(rule)
		boxes.Content = append(boxes.Content, encodeMask(mask))
	})
}

// RemoveMask removes every box that equals mask from the ignore list of its pattern.
func (e *Editor) RemoveMask(mask SharedMask) error {
	isMatch := func(box *yaml.Node) bool {
		// Edit has validated the boxes.
		candidate, _ := readMask(newDecoder(nil), resolveAlias(box))
		candidate.Shots = mask.Shots
		return candidate.Equal(mask)
	}
	found := false
	e.editRule(mask.Shots, func(rule *yaml.Node) {
		boxes := ensureBoxList(rule)
		found = slices.ContainsFunc(boxes.Content, isMatch)
		boxes.Content = slices.DeleteFunc(boxes.Content, isMatch)
		if len(boxes.Content) == 0 {
			removeKey(rule, ignoreKey)
		}
	})
	if !found {
		return errors.New(FileName + " does not list that ignore region under its pattern; it may come from an anchor")
	}
	return nil
}

// ensureBoxList returns the ignore list of rule, wrapping a single box in a list.
func ensureBoxList(rule *yaml.Node) *yaml.Node {
	boxes := ensureValue(rule, ignoreKey, yaml.SequenceNode)
	if isSingleBox(boxes) {
		box := *boxes
		*boxes = yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{&box}}
	}
	return boxes
}

// encodeMask returns a list of four lengths, or a mapping if mask has variants or a name.
func encodeMask(mask SharedMask) *yaml.Node {
	box := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	if len(mask.Variants) > 0 || mask.Name != "" {
		box.Kind = yaml.MappingNode
	}
	if mask.Name != "" {
		box.Content = append(box.Content, newScalar("name"), newString(mask.Name))
	}
	for index, length := range mask.Box.Lengths() {
		if box.Kind == yaml.MappingNode {
			box.Content = append(box.Content, newScalar(boxKeys[index]))
		}
		box.Content = append(box.Content, newScalar(length.String()))
	}
	for _, variant := range mask.Variants {
		variants := ensureValue(box, "variants", yaml.SequenceNode)
		variants.Content = append(variants.Content, newScalar(variant.Label()))
	}
	return box
}
