package corpus

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// styleChange is an edit to a style sheet.
type styleChange struct {
	name string
	// aspect is the name that Redline should give the change.
	aspect                 string
	selector, declarations string
}

const textSelector = "h2, p, span:not(.badge)"

// listStyleChanges returns one change of each kind, with random values.
func listStyleChanges(random *rand.Rand, site theme) []styleChange {
	otherFamily := pickItem(random, "Liberation Sans", "Liberation Sans", "DejaVu Sans", "Inter", "Open Sans")
	if strings.HasPrefix(site.family, otherFamily) {
		otherFamily = "Roboto"
	}
	pickValue := func(values ...string) string { return pickItem(random, values...) }
	changes := []styleChange{
		{"fill", "color", ".button:not(.outline)", "background:" + pickValue("#7a2fb8", "#b42352", "#4d7c0f")},
		{"text-color", "color", textSelector, "color:" + pickValue("#166534", "#991b1b", "#3d5a96", "#a16207")},
		{"corner", "corner", ".card, .button", "border-radius:" + pickValue("12px", "16px", "0")},
		{"shadow", "shadow", ".card", "box-shadow:" + pickValue("0 2px 8px #0005", "0 4px 14px #0006")},
		{"border", "border", ".card, .field", "border-width:" + pickValue("2px", "3px")},
		{"weight", "weight", "p, .button span", "font-weight:" + pickValue("500", "600", "700")},
		{"size", "size", ".button span, small", "font-size:" + pickValue("1.125em", "1.2em")},
		{"tracking", "spacing", "h2, .button span", "letter-spacing:" + pickValue(".06em", ".1em")},
		{"face", "font", "h2, .button span", `font-family:"` + otherFamily + `"`},
		{"padding", "spacing", ".button", "padding:0 " + pickValue("20px", "24px")},
		{"label", "position", ".button span", "position:relative;left:" + pickValue("4px", "-5px")},
	}
	// Most families take other scripts from the same fallback font.
	return slices.DeleteFunc(changes, func(change styleChange) bool { return change.name == "face" && site.script != latin })
}
