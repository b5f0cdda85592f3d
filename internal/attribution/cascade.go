package attribution

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"redline/capture/dom"
	"redline/capture/stylesheet"
	"redline/internal/record"
)

// styleEdit is a changed declaration or, if isUndeclared is set, a computed value that none accounts for.
type styleEdit struct {
	record.StyleEdit
	// isSheetEdit is set if the rule applies in both snapshots, so its sheet changed and not the element's state.
	isSheetEdit  bool
	isUndeclared bool
}

// slot is a property of an element or, if part is set, of one of its parts.
type slot struct{ part, property string }

// winner is the declaration that the cascade gives a slot. It is zero if there is none.
type winner struct {
	stylesheet.Declaration
	rule *dom.Rule
}

// cascade has an element's winners. A shorthand and its longhands have separate slots.
type cascade map[slot]winner

func (n *node) getCascade() cascade {
	if n.cascade != nil {
		return n.cascade
	}
	n.cascade = cascade{}
	for _, index := range n.Rules {
		rule := &n.snapshot.Rules[index]
		for _, declaration := range rule.Declarations {
			key := slot{rule.Part, declaration.Property}
			if declaration.IsImportant || !n.cascade[key].IsImportant {
				n.cascade[key] = winner{declaration, rule}
			}
		}
	}
	return n.cascade
}

// listSlots returns the slots that a matched node or its partner has a winner for, in a stable order.
func (n *node) listSlots() []slot {
	slots := slices.AppendSeq(slices.Collect(maps.Keys(n.getCascade())), maps.Keys(n.partner.getCascade()))
	slices.SortFunc(slots, func(a, b slot) int { return cmp.Or(cmp.Compare(a.part, b.part), cmp.Compare(a.property, b.property)) })
	return slices.Compact(slots)
}

// findRule returns the element's rule of highest precedence that accepts accepts, or nil.
func (n *node) findRule(accepts func(*dom.Rule) bool) *dom.Rule {
	for _, index := range slices.Backward(n.Rules) {
		if rule := &n.snapshot.Rules[index]; accepts(rule) {
			return rule
		}
	}
	return nil
}

func (n *node) findRuleLike(other *dom.Rule) *dom.Rule {
	return n.findRule(func(rule *dom.Rule) bool { return rule.Selector == other.Selector && rule.Part == other.Part })
}

// hasDeclaration reports whether a winner of the other snapshot applies to the element too, even if it is overridden.
func (n *node) hasDeclaration(other winner) bool {
	isEqual := func(declaration stylesheet.Declaration) bool {
		return declaration.Property == other.Property && declaration.Value == other.Value && declaration.IsImportant == other.IsImportant
	}
	return other.rule != nil && nil != n.findRule(func(rule *dom.Rule) bool {
		return rule.Selector == other.rule.Selector && slices.ContainsFunc(rule.Declarations, isEqual)
	})
}

// findDeclarationEdit returns the edit that gave a matched node of the capture another winner for key.
func (n *node) findDeclarationEdit(key slot) (edit styleEdit, found bool) {
	before, after := n.partner.getCascade()[key], n.getCascade()[key]
	if strings.ReplaceAll(before.Value, " ", "") == strings.ReplaceAll(after.Value, " ", "") {
		return edit, false
	}
	edited := after
	rule := after.rule
	if after.rule == nil || n.partner.hasDeclaration(after) && !n.hasDeclaration(before) {
		// The declaration was removed, and its rule may have other edits.
		edited = before
		rule = cmp.Or(n.findRuleLike(before.rule), before.rule)
	}
	edit.StyleChange = record.StyleChange{
		Selector: cmp.Or(rule.Selector, n.formatLabel()),
		Property: key.property,
		Before:   before.Value,
		After:    after.Value,
		Source:   edited.Source,
	}
	edit.isSheetEdit = rule.Selector != "" && n.findRuleLike(rule) != nil && n.partner.findRuleLike(rule) != nil
	if rule.Selector == "" || edit.isSheetEdit && stylesheet.IsCustomProperty(key.property) {
		edit.Rule = computeChangeID(edit.StyleChange)
	} else {
		edit.Rule = computeRuleID(rule)
	}
	return edit, true
}

// computeChangeID omits the source, since each page may have its own copy of a sheet.
func computeChangeID(change record.StyleChange) record.RuleID {
	change.Source = ""
	return record.RuleID(record.ComputeKey(change))
}

// computeRuleID omits the custom properties, since a snapshot has only those that its page uses.
func computeRuleID(rule *dom.Rule) record.RuleID {
	texts := []string{rule.Selector}
	for _, declaration := range rule.Declarations {
		if !stylesheet.IsCustomProperty(declaration.Property) {
			texts = append(texts, declaration.Property, declaration.Value)
		}
	}
	return record.RuleID(record.ComputeKey(texts))
}

// findSlotEdit returns the edit of a slot's declaration, or else that of a custom property which it reads.
// visited holds the variables that were searched, since they may form a cycle.
func (n *node) findSlotEdit(key slot, visited map[variable]bool) (styleEdit, bool) {
	if edit, found := n.findDeclarationEdit(key); found {
		return edit, true
	}
	for _, name := range n.getCascade()[key].ListVariables() {
		defined, found := n.findVariable(slot{key.part, name})
		if !found || visited[defined] {
			continue
		}
		visited[defined] = true
		if edit, found := defined.owner.findSlotEdit(defined.slot, visited); found {
			return edit, true
		}
	}
	return styleEdit{}, false
}

// variable is the definition of a custom property.
type variable struct {
	owner *node
	slot
}

// findVariable returns the nearest definition of a custom property, in either snapshot.
func (n *node) findVariable(key slot) (_ variable, found bool) {
	for owner := n; owner != nil; {
		if owner.getCascade()[key].rule != nil || owner.partner.getCascade()[key].rule != nil {
			return variable{owner, key}, true
		}
		if key.part == "" {
			owner = owner.parent
		}
		key.part = ""
	}
	return variable{}, false
}
