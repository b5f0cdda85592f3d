package attribution

import (
	"slices"
	"strings"

	"redline/capture/stylesheet"
	"redline/compare"
)

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// removeSides returns the property that sets every side: border-color for border-top-color, and gap for row-gap.
func removeSides(property string) string {
	words := slices.DeleteFunc(strings.Split(property, "-"), func(word string) bool {
		return slices.Contains([]string{"top", "right", "bottom", "left", "inline", "block", "start", "end", "row", "column", "grid"}, word)
	})
	return strings.Join(words, "-")
}

// listComputedProperties returns the properties that a declaration of property sets, as snapshots name them.
func listComputedProperties(property string) []string {
	switch family := removeSides(property); family {
	case "background":
		return []string{"background-color", "background-image"}
	case "border":
		return []string{"border-width", "border-style", "border-color"}
	case "font":
		return []string{"font-family", "font-size", "font-weight", "font-style", "line-height"}
	case "text-decoration":
		return []string{"text-decoration-line"}
	case "outline-color", "outline-style", "outline-width":
		return []string{"outline"}
	default:
		return []string{family}
	}
}

// isInheritedTextProperty reports whether a computed property is inherited, and paints only text and markers.
func isInheritedTextProperty(property string) bool {
	return property == "color" || hasAnyPrefix(property, "font-", "line-height", "letter-spacing", "text-align", "text-transform", "text-shadow")
}

func isInherited(property string) bool {
	return isInheritedTextProperty(property) || slices.Contains([]string{"visibility", "fill", "stroke"}, property)
}

// mayUseCurrentColor reports whether a computed property can follow the element's color.
func mayUseCurrentColor(property string) bool {
	return slices.Contains([]string{"border-color", "outline", "box-shadow", "text-shadow", "fill", "stroke", "background-color"}, property)
}

// dependsOnLayout reports whether a computed value can change with the size of other elements.
func dependsOnLayout(property string) bool {
	return slices.Contains([]string{"margin", "padding", "transform"}, property)
}

// affectsScreenshot is false for a custom property, which acts only through others, and for a property of behaviour.
func affectsScreenshot(property string) bool {
	return !stylesheet.IsCustomProperty(property) && !hasAnyPrefix(property, "cursor", "caret", "pointer-events", "user-select", "touch-action",
		"transition", "animation", "will-change", "scroll", "overscroll", "-moz-", "-ms-", "-o-", "-webkit-tap", "-webkit-user", "-webkit-transition")
}

// affectsLayout reports whether a property can move or resize anything.
func affectsLayout(property string) bool {
	switch getAspect(property) {
	case compare.AspectColor, compare.AspectCorner, compare.AspectShadow:
		return false
	default:
		return !hasAnyPrefix(property, "outline", "text-decoration", "text-underline", "visibility", "z-index")
	}
}

func getAspect(property string) compare.Aspect {
	switch {
	case strings.HasSuffix(property, "color") || hasAnyPrefix(property, "background", "fill", "opacity", "filter") || property == "stroke":
		return compare.AspectColor
	case strings.HasSuffix(property, "radius"):
		return compare.AspectCorner
	case strings.HasSuffix(property, "shadow"):
		return compare.AspectShadow
	case hasAnyPrefix(property, "margin", "padding", "border-spacing") || strings.HasSuffix(property, "gap") ||
		hasAnyPrefix(property, "line-height", "letter-spacing", "word-spacing"):
		return compare.AspectSpacing
	case hasAnyPrefix(property, "border", "outline", "stroke"):
		return compare.AspectBorder
	case property == "font-weight":
		return compare.AspectWeight
	case strings.HasSuffix(property, "size") || strings.HasSuffix(property, "width") || strings.HasSuffix(property, "height"):
		return compare.AspectSize
	case hasAnyPrefix(property, "font", "text-transform", "text-decoration"):
		return compare.AspectFont
	default:
		return compare.AspectPosition
	}
}
