package corpus

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// These patterns read style sheets without the product's parser, so that its mistakes count.
var (
	commentPattern     = regexp.MustCompile(`(?s)/\*.*?\*/`)
	rulePattern        = regexp.MustCompile(`([^{};]+)\{([^{}]*)\}`)
	declarationPattern = regexp.MustCompile(`([\w-]+)\s*:\s*([^;]*[^;\s])\s*;?`)
	classPattern       = regexp.MustCompile(`\.([a-zA-Z][\w-]*)`)
	statePattern       = regexp.MustCompile(`^@|^(from|to|[\d.]+%)$|:(hover|focus|active|disabled|checked)|::-|\[`)
	colorPattern       = regexp.MustCompile(`#[0-9a-fA-F]{3,8}\b|rgba?\([\d\s.,%/]*\)`)
	lengthPattern      = regexp.MustCompile(`(\d*\.?\d+)(px|rem|em)\b`)
)

// addedDeclarations are what an edit may add to a rule.
var addedDeclarations = [][2]string{
	{"box-shadow", "0 4px 14px #0006"}, {"border-radius", "14px"}, {"letter-spacing", ".08em"}, {"text-transform", "uppercase"},
	{"font-style", "italic"}, {"opacity", ".6"}, {"margin-top", "22px"}, {"padding-left", "30px"}, {"min-height", "90px"},
	{"text-align", "center"}, {"color", "#b42352"}, {"text-decoration", "underline"}, {"outline", "2px solid #c2410c"},
}

var replacementByKeyword = map[string]string{
	"400": "700", "500": "800", "600": "300", "700": "400", "bold": "normal", "1.25": "1.8", "1.5": "2", "0": "6px",
	"center": "start", "start": "center", "end": "start", "left": "center", "space-between": "center",
	"flex": "block", "inline-flex": "flex", "collapse": "separate", "uppercase": "none", "100%": "80%", "column": "row",
}

// cssRule is a rule's selector, and the offsets of its block's content in a sheet.
type cssRule struct {
	selector   string
	start, end int
}

// ruleEdit is one edit to a sheet, and what should name it.
type ruleEdit struct {
	sheet              string
	selector, property string
	line               int
}

// listEditableRules returns the rules of sheet that may apply to html without any input.
func listEditableRules(sheet, html string) (rules []cssRule) {
	sheet = commentPattern.ReplaceAllStringFunc(sheet, func(comment string) string { return strings.Repeat(" ", len(comment)) })
	words := strings.FieldsFunc(html, func(character rune) bool { return strings.ContainsRune(" \n\"'=<>", character) })
	mayApply := func(selector string) bool {
		lacksClass := func(match []string) bool { return !slices.Contains(words, match[1]) }
		return !statePattern.MatchString(strings.TrimSpace(selector)) && !slices.ContainsFunc(classPattern.FindAllStringSubmatch(selector, -1), lacksClass)
	}
	for _, match := range rulePattern.FindAllStringSubmatchIndex(sheet, -1) {
		selector := strings.TrimSpace(sheet[match[2]:match[3]])
		if slices.ContainsFunc(strings.Split(selector, ","), mayApply) && declarationPattern.MatchString(sheet[match[4]:match[5]]) {
			rules = append(rules, cssRule{selector, match[4], match[5]})
		}
	}
	return rules
}

// pickRuleEdit changes, adds or removes one declaration of one of rules. The sheet may be left as it is.
func pickRuleEdit(random *rand.Rand, sheet string, rules []cssRule) ruleEdit {
	rule := pickItem(random, rules...)
	block := sheet[rule.start:rule.end]
	match := pickItem(random, declarationPattern.FindAllStringSubmatchIndex(block, -1)...)
	start, end := match[0], match[1]
	property := block[match[2]:match[3]]
	replacement := ""
	switch random.IntN(8) {
	case 0:
	case 1:
		added := pickItem(random, addedDeclarations...)
		property = added[0]
		replacement = property + ": " + added[1] + ";"
		end = start
	default:
		replacement = property + ": " + changeValue(random, block[match[4]:match[5]]) + ";"
	}
	prefix := sheet[:rule.start+start]
	return ruleEdit{
		sheet:    prefix + replacement + sheet[rule.start+end:],
		selector: rule.selector,
		property: property,
		line:     strings.Count(prefix, "\n") + 1,
	}
}

// changeValue returns value with another keyword, colour or length, or unchanged if it has none.
func changeValue(random *rand.Rand, value string) string {
	if keyword, found := replacementByKeyword[value]; found {
		return keyword
	}
	if color := colorPattern.FindString(value); color != "" {
		return strings.Replace(value, color, fmt.Sprintf("#%06x", random.IntN(1<<24)), 1)
	}
	factor := pickItem(random, 0.5, 0.75, 1.25, 1.5, 2, 3)
	return lengthPattern.ReplaceAllStringFunc(value, func(length string) string {
		parts := lengthPattern.FindStringSubmatch(length)
		number, _ := strconv.ParseFloat(parts[1], 64) // the pattern matches only numbers
		return fmt.Sprintf("%.4g%s", number*factor, parts[2])
	})
}
