package config

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// SetAssertions replaces the statements under a pattern. Unchanged statements keep their comments.
func (e *Editor) SetAssertions(assertions Assertions) {
	e.editRule(assertions.Shots, func(rule *yaml.Node) {
		hasMergeKey := findKeyIndex(rule, "<<") >= 0
		if len(assertions.Statements) == 0 && !hasMergeKey {
			removeKey(rule, assertionsKey)
			return
		}
		list := ensureValue(rule, assertionsKey, yaml.SequenceNode)
		oldItems := list.Content
		if list.Kind != yaml.SequenceNode {
			oldItems = []*yaml.Node{new(*list)}
			*list = yaml.Node{Kind: yaml.SequenceNode}
		}
		list.Style = 0
		list.Content = nil
		for _, statement := range assertions.Statements {
			item := newString(statement)
			isMatch := func(oldItem *yaml.Node) bool { return resolveAlias(oldItem).Value == statement }
			if index := slices.IndexFunc(oldItems, isMatch); index >= 0 {
				item = oldItems[index]
				oldItems = slices.Delete(oldItems, index, index+1)
			}
			list.Content = append(list.Content, item)
		}
	})
}
