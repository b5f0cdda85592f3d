package attribution

import (
	"slices"
	"strconv"
	"strings"

	"redline/compare"
	"redline/internal/record"
)

// inkMargin is how far glyphs, list markers and pseudo-elements may reach outside their element, in pixels.
const inkMargin = 4

// effect is one property of one element that an edit changed.
type effect struct {
	edit styleEdit
	// target is a matched node of the capture.
	target   *node
	property string
	// footprint is where the effect can paint. It is empty for one that only affects layout.
	footprint area
	// isComputed is set if the computed values prove the effect. Otherwise only the declarations differ.
	isComputed bool
}

// styleTracer follows changed computed values to their declarations.
type styleTracer struct {
	root *node
	// declared has, for each traced node, the edits of its own declarations by the computed property that they set.
	declared map[*node]map[string]styleEdit
}

// findEffects returns the effects on the matched nodes of the capture, which are in document order.
func findEffects(matched []*node) (effects []effect) {
	if len(matched) == 0 {
		return nil
	}
	tracer := styleTracer{root: matched[0], declared: map[*node]map[string]styleEdit{}}
	for _, current := range matched {
		effects = append(effects, tracer.traceDeclarations(current)...)
		for _, property := range current.snapshot.Properties {
			if current.hasChangedStyle(property) && isPainted(current, property) {
				edit := tracer.traceComputedValue(current, property)
				found := newEffect(edit, current, property, measureFootprint(current, property))
				found.isComputed = true
				effects = append(effects, found)
			}
		}
	}
	return effects
}

func newEffect(edit styleEdit, target *node, property string, footprint area) effect {
	if edit.Aspect == "" {
		edit.Aspect = getAspect(property)
	}
	return effect{edit: edit, target: target, property: property, footprint: footprint}
}

// traceDeclarations records the edits of a node's declarations. It returns the effects of those that set no
// recorded computed value.
func (t styleTracer) traceDeclarations(current *node) (effects []effect) {
	t.declared[current] = map[string]styleEdit{}
	for _, key := range current.listSlots() {
		if !affectsScreenshot(key.property) {
			continue
		}
		edit, found := current.findSlotEdit(key, map[variable]bool{})
		if !found {
			continue
		}
		properties := listComputedProperties(key.property)
		if key.part != "" || !slices.Contains(current.snapshot.Properties, properties[0]) {
			effects = append(effects, newEffect(edit, current, key.property, current.getArea().expand(inkMargin)))
			continue
		}
		for _, property := range properties {
			t.declared[current][property] = completeEdit(edit, current, property)
		}
	}
	return effects
}

// completeEdit gives an edit the aspect of property, and the computed value for a side that has no declaration.
func completeEdit(edit styleEdit, current *node, property string) styleEdit {
	edit.Aspect = getAspect(property)
	if edit.Property == property && edit.Before == "" {
		edit.Before = current.partner.getStyle(property)
	}
	if edit.Property == property && edit.After == "" {
		edit.After = current.getStyle(property)
	}
	return edit
}

// traceComputedValue returns the edit behind a computed value that differs on current.
func (t styleTracer) traceComputedValue(current *node, property string) styleEdit {
	if edit, found := t.declared[current][property]; found {
		return edit
	}
	if source, sourceProperty := t.findDependency(current, property); source != nil {
		return t.traceComputedValue(source, sourceProperty)
	}
	change := record.StyleChange{
		Selector: current.formatLabel(),
		Property: property,
		Before:   current.partner.getStyle(property),
		After:    current.getStyle(property),
	}
	edit := record.StyleEdit{StyleChange: change, Rule: computeChangeID(change), Aspect: getAspect(property)}
	return styleEdit{StyleEdit: edit, isUndeclared: true}
}

// findDependency returns the changed computed value that property follows on current, or nil. Each dependency is
// on an ancestor, or on a property that depends only on ancestors, so a chain of them ends.
func (t styleTracer) findDependency(current *node, property string) (source *node, sourceProperty string) {
	parent := current.parent
	value := current.getStyle(property)
	hasLength := strings.Contains(value, "px")
	isInheritedAsIs := parent.hasChangedStyle(property) && parent.getStyle(property) == value &&
		(isInherited(property) || current.getCascade()[slot{property: property}].Value == "inherit")
	switch {
	case isInheritedAsIs:
		return parent, property
	case mayUseCurrentColor(property) && current.hasChangedStyle("color"):
		return current, "color"
	case property == "border-width" && current.hasChangedStyle("border-style"):
		return current, "border-style"
	case property == "display" && current.hasChangedStyle("position"):
		return current, "position"
	case hasLength && property != "font-size" && current.hasChangedStyle("font-size"):
		return current, "font-size"
	case (isInherited(property) || property == "display") && parent.hasChangedStyle(property):
		return parent, property
	case hasLength && current != t.root && t.root.hasChangedStyle("font-size"):
		return t.root, "font-size"
	default:
		return nil, ""
	}
}

// isPainted is false for a computed value that follows another one although nothing is drawn with it.
func isPainted(current *node, property string) bool {
	isEverSet := func(property string, isUnset func(string) bool) bool {
		return !isUnset(current.getStyle(property)) || !isUnset(current.partner.getStyle(property))
	}
	switch {
	case current.isHidden() && current.partner.isHidden():
		return false
	case current.isHidden() != current.partner.isHidden():
		// A hidden element has no layout, so its other values are resolved differently.
		return slices.Contains([]string{"display", "opacity", "visibility"}, property)
	case property == "border-color":
		return isEverSet("border-width", func(value string) bool { return value == "0px" })
	case property == "outline":
		return isEverSet("outline", func(value string) bool { return strings.Contains(value, "none") })
	case property == "fill" || property == "stroke":
		return current.Tag() == "svg"
	default:
		return true
	}
}

// measureFootprint returns the area in which a change of a computed property can repaint current.
func measureFootprint(current *node, property string) area {
	box := current.getArea()
	hasGeneratedInk := func() bool {
		return len(current.children) == 0 && len(current.runs) == 0 || current.getStyle("display") == "list-item" ||
			slices.ContainsFunc(current.Rules, func(index int) bool { return current.snapshot.Rules[index].Part != "" })
	}
	switch {
	case getAspect(property) == compare.AspectShadow || property == "outline" || property == "filter":
		// The lengths are in CSS pixels, and a screenshot has up to maxScale pixels for each.
		const maxScale = 3
		return box.expand(inkMargin + maxScale*max(sumLengths(current.getStyle(property)), sumLengths(current.partner.getStyle(property))))
	case strings.HasPrefix(property, "background") && (current.Tag() == "html" || current.Tag() == "body"):
		// The background of these fills the canvas.
		return box.expand(1 << 16)
	case isInheritedTextProperty(property) && !hasGeneratedInk():
		return current.getTextArea().expand(inkMargin)
	default:
		return box.expand(inkMargin)
	}
}

// sumLengths adds the magnitudes of the pixel lengths in a computed value, up to a limit.
func sumLengths(value string) int {
	const maxSum = 200
	sum := 0.0
	for _, word := range strings.FieldsFunc(value, func(character rune) bool { return strings.ContainsRune(" ,()", character) }) {
		if number, isLength := strings.CutSuffix(word, "px"); isLength {
			length, _ := strconv.ParseFloat(number, 64) // a word that is no number adds nothing
			sum += max(length, -length)
		}
	}
	return int(min(sum, maxSum))
}
