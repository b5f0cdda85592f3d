package cause

import (
	"cmp"
	"slices"

	"redline/compare"
	"redline/internal/record"
)

// findStyleKey returns the key of the CSS rules that produced a result's changes with signature, or else fallback.
func findStyleKey(result *record.Result, signature compare.Signature, fallback key) key {
	var rules []record.RuleID
	for _, edit := range result.Explanation.ListEdits(signature) {
		rules = append(rules, edit.Rule)
	}
	if rules == nil {
		return fallback
	}
	slices.Sort(rules)
	return key{signature: compare.Signature(record.ComputeKey(slices.Compact(rules)))}
}

// findRegionKey returns the key of regions[index], by its CSS rules or else by the region that pushed it.
func findRegionKey(result *record.Result, regions []compare.Region, index int) (_ key, isPushed bool) {
	signature := regions[index].Signature
	if origin, isExplained := result.Explanation.Origins[signature]; isExplained {
		return findStyleKey(result, signature, newKey(&regions[index])), origin.IsPushed
	}
	source := findSource(regions, index)
	return findStyleKey(result, regions[source].Signature, newKey(&regions[source])), source != index
}

// setStyles gives cause the distinct edits of members, the most frequent first, and the aspect of that one.
func setStyles(cause *record.Cause, members []member) {
	var edits []record.StyleEdit
	counts := map[record.StyleChange]int{}
	// Each page may have its own copy of a sheet.
	removeSource := func(edit record.StyleEdit) record.StyleChange {
		edit.Source = ""
		return edit.StyleChange
	}
	for _, current := range members {
		for _, edit := range current.edits {
			if counts[removeSource(edit)] == 0 {
				edits = append(edits, edit)
			}
			counts[removeSource(edit)]++
		}
	}
	slices.SortStableFunc(edits, func(a, b record.StyleEdit) int { return cmp.Compare(counts[removeSource(b)], counts[removeSource(a)]) })
	for _, edit := range edits {
		cause.Styles = append(cause.Styles, edit.StyleChange)
	}
	if len(edits) > 0 {
		cause.Aspect = edits[0].Aspect
	}
}
