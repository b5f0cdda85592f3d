package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"redline/compare"
	"redline/internal/record"
)

// maxNamedStyleChanges limits the declarations that one sentence names.
const maxNamedStyleChanges = 2

// formatStyleChanges names the first few of changes, each property of a rule once, or returns "".
func formatStyleChanges(changes []record.StyleChange) string {
	var clauses []string
	for i, change := range changes {
		isSameProperty := func(other record.StyleChange) bool {
			return other.Selector == change.Selector && other.Property == change.Property
		}
		if !slices.ContainsFunc(changes[:i], isSameProperty) {
			clauses = append(clauses, formatStyleChange(change))
		}
	}
	if omittedCount := len(clauses) - maxNamedStyleChanges; omittedCount > 0 {
		clauses = append(clauses[:maxNamedStyleChanges], "and "+Count(omittedCount, "more declaration"))
	}
	return strings.Join(clauses, "; ")
}

// formatStyleChange returns text such as ".card: border-radius 6px became 20px (app.css:41)".
func formatStyleChange(change record.StyleChange) string {
	text := fmt.Sprintf("%s: %s %s became %s", change.Selector, change.Property, change.Before, change.After)
	if change.Before == "" {
		text = fmt.Sprintf("%s: %s %s was added", change.Selector, change.Property, change.After)
	} else if change.After == "" {
		text = fmt.Sprintf("%s: %s %s was removed", change.Selector, change.Property, change.Before)
	}
	return appendSource(text, change.Source)
}

func appendSource(text, source string) string {
	if source == "" {
		return text
	}
	return text + " (" + source + ")"
}

func formatStyleEdits(edits []record.StyleEdit) string {
	changes := make([]record.StyleChange, len(edits))
	for i, edit := range edits {
		changes[i] = edit.StyleChange
	}
	return formatStyleChanges(changes)
}

// describeElementChange quotes an element's changed text or, if it has none, puts its selector before description.
func describeElementChange(element record.RegionElement, description string) string {
	switch {
	case element.TextBefore != element.TextAfter:
		return formatTextChanges([]record.TextChange{{Selector: element.Selector, Before: element.TextBefore, After: element.TextAfter}})
	case element.Selector != "":
		return element.Selector + ": " + description
	default:
		return description
	}
}

// describeUnnamedRegions describes the regions of result for which Reason names no style and no text, or returns "".
func describeUnnamedRegions(result record.Result) string {
	var unnamed compare.Result
	elementByBox := map[compare.Box]record.RegionElement{}
	for i, region := range result.Regions {
		element := result.Explanation.GetElement(i)
		if _, hasOrigin := result.Explanation.Origins[region.Signature]; !hasOrigin && element.TextBefore == element.TextAfter {
			unnamed.Regions = append(unnamed.Regions, region)
			elementByBox[region.Box] = element
		}
	}
	if len(unnamed.Regions) == 0 {
		return ""
	}
	main := unnamed.FindMainRegion()
	text := describeElementChange(elementByBox[main.Box], main.Describe())
	if len(unnamed.Regions) > 1 {
		text += fmt.Sprintf(", and %d more", len(unnamed.Regions)-1)
	}
	return text
}

// PageLocation returns the story file or the route of a captured page, or "" for a capture from a file.
func PageLocation(page record.Page) string { return cmp.Or(page.StoryFile, page.Route) }
