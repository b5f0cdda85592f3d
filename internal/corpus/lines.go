package corpus

import (
	"fmt"
	"html"
	"image"
	"math/rand/v2"
	"strings"

	"redline/compare"
	"redline/compare/element"
	"redline/compare/raster"
	"redline/compare/textstyle"
)

// A sheet has lineCount lines of text, each in a row of lineHeight CSS pixels.
const lineCount, lineHeight = 120, 56

// LineCase is how a line of text was changed. Property is empty for one that was only edited.
type LineCase struct {
	Property textstyle.Property
	IsEdited bool
}

// LineCounts counts the lines of each case by the property that they were recognised as, or "" for content.
type LineCounts map[LineCase]map[textstyle.Property]int

// styledLine is one row of a sheet.
type styledLine struct {
	text, family   string
	weight         int
	size, tracking float64
}

func (l styledLine) formatHTML(colors palette) string {
	const format = `<div style="height:%dpx;white-space:nowrap;color:%s;font:%d %gpx/%[1]dpx '%[5]s';letter-spacing:%gpx">%s</div>`
	return fmt.Sprintf(format, lineHeight, colors.text, l.weight, l.size, l.family, l.tracking, html.EscapeString(l.text))
}

// ScoreLines renders a sheet of lines before and after a random change to each, and adds how each was
// recognised to counts. The limits in package textstyle are fitted to these.
func (g *Generator) ScoreLines(seed int, counts LineCounts) error {
	random := rand.New(rand.NewPCG(uint64(seed), 2))
	site := pickTheme(random)
	style, _ := pickRasterizers(random)
	var cases []LineCase
	var before, after strings.Builder
	for range lineCount {
		original, changed, lineCase := pickLineChange(random)
		before.WriteString(original.formatHTML(site.palette))
		after.WriteString(changed.formatHTML(site.palette))
		cases = append(cases, lineCase)
	}
	var images []*raster.Image
	for _, lines := range []string{before.String(), after.String()} {
		source := page{html: `<body style="margin:0 16px;width:640px;background:` + site.palette.page + `">` + lines, scale: site.scale}
		sheet, err := g.renderPage(source, style, edit{})
		if err != nil {
			return err
		}
		img, err := compare.File{Data: sheet.png}.Decode()
		if err != nil {
			return err
		}
		images = append(images, img)
	}
	for i, lineCase := range cases {
		row := image.Rect(0, int(float64(i*lineHeight)*site.scale), images[0].Width, int(float64((i+1)*lineHeight)*site.scale))
		result, _ := element.MatchElements(images[0], images[1], row, row)
		if len(result.Findings) == 0 {
			continue // the font lacks that weight, or the two glyphs look the same
		}
		if counts[lineCase] == nil {
			counts[lineCase] = map[textstyle.Property]int{}
		}
		counts[lineCase][result.Findings[0].Text.Property]++
	}
	return nil
}

func pickLineChange(random *rand.Rand) (original, changed styledLine, lineCase LineCase) {
	words := strings.Fields(latin.words)
	original = styledLine{
		text:   pickItem(random, words...) + " " + pickItem(random, pickItem(random, words...), fmt.Sprintf("$%d,%d", 1+random.IntN(9), 100+random.IntN(900))),
		family: pickItem(random, fontFamilies...),
		weight: pickItem(random, 400, 400, 700),
		size:   pickItem(random, 11.0, 12, 13, 14, 14, 16, 16, 18, 20, 24),
	}
	changed = original
	lineCase.Property = pickItem(random, "", textstyle.PropertyWeight, textstyle.PropertySize, textstyle.PropertyTracking, textstyle.PropertyFont)
	switch lineCase.Property {
	case textstyle.PropertyWeight:
		changed.weight = pickItem(random, 1100-original.weight, 500)
	case textstyle.PropertySize:
		changed.size *= pickItem(random, 0.875, 1.1, 1.15, 1.25)
	case textstyle.PropertyTracking:
		changed.tracking = pickItem(random, -0.4, 0.5, 1, 2)
	case textstyle.PropertyFont:
		for changed.family == original.family {
			changed.family = pickItem(random, fontFamilies...)
		}
	}
	lineCase.IsEdited = lineCase.Property == "" || random.IntN(2) == 0
	if lineCase.IsEdited {
		changed.text = replaceCharacter(random, original.text)
	}
	return original, changed, lineCase
}

// replaceCharacter replaces one character of an ASCII text with another of its class.
func replaceCharacter(random *rand.Rand, text string) string {
	for {
		index := random.IntN(len(text))
		for _, class := range []string{"abcdefghiklmnoprstu", "0123456789", ",."} {
			if replacement := class[random.IntN(len(class))]; strings.IndexByte(class, text[index]) >= 0 && replacement != text[index] {
				return text[:index] + string(replacement) + text[index+1:]
			}
		}
	}
}
