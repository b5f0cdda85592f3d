// Package corpus generates labelled screenshots in Chromium, and scores the comparison engine on them.
//
// The entry functions are Generator.WritePairs, Generator.WriteRuns and ScorePairs. A seed determines a
// site's theme, text and edits. The pixels also depend on Chromium's version and the installed fonts.
package corpus

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
)

// pairsFileName is the index of a directory's pairs, with one Pair on each line.
const pairsFileName = "cases.jsonl"

// Box is x, y, width and height in the capture.
type Box [4]int

// Expectation is the verdict that a pair should get.
type Expectation string

// The expectations. ExpectPass includes a warning, and ExpectEither is not scored.
const (
	ExpectPass   Expectation = "pass"
	ExpectFail   Expectation = "fail"
	ExpectEither Expectation = "either"
)

// Pair is two images and their label. Its paths are relative to the directory of the index.
type Pair struct {
	ID string `json:"id"`
	// Group is noise, edit, noise+edit or site-wide.
	Group    string      `json:"group"`
	Kind     string      `json:"kind"`
	Baseline string      `json:"baseline"`
	Current  string      `json:"current"`
	Expect   Expectation `json:"expect"`
	Boxes    []Box       `json:"boxes"`
	// Description has the theme, the rasterizers and the replaced characters.
	Description string `json:"in_words"`
}

// pairPlan is how to render the capture of a pair.
type pairPlan struct {
	group, kind string
	rasterizer  *rasterizer
	edit        edit
}

// WritePairs renders one page for each of pageCount seeds, and several captures of it.
func (g *Generator) WritePairs(firstSeed, pageCount int) error {
	var pairs []Pair
	for seed := firstSeed; seed < firstSeed+pageCount; seed++ {
		pagePairs, err := g.writePagePairs(seed)
		if err != nil {
			return fmt.Errorf("page with seed %d: %w", seed, err)
		}
		pairs = append(pairs, pagePairs...)
	}
	return writeJSONLines(g, pairsFileName, pairs)
}

func planPairs(random *rand.Rand, site theme, before, after *rasterizer) []pairPlan {
	plans := []pairPlan{
		{"noise", "redrawn", after, edit{}},
		{"edit", "glyph", before, edit{seed: random.Uint32(), glyphCount: 1}},
		{"noise+edit", "glyph", after, edit{seed: random.Uint32(), glyphCount: 1}},
		{"noise+edit", "glyphs", after, edit{seed: random.Uint32(), glyphCount: 6}},
	}
	changes := listStyleChanges(random, site)
	for i, index := range random.Perm(len(changes))[:4] {
		change := changes[index]
		plan := pairPlan{"noise+edit", change.name, after, edit{seed: random.Uint32(), selector: change.selector, declarations: change.declarations}}
		if i == 0 {
			plan.group = "edit"
			plan.rasterizer = before
		}
		plans = append(plans, plan)
	}
	// Another typeface or weight for all text is the change that most resembles another rasterizer.
	for _, change := range changes {
		if change.name == "face" || change.name == "weight" {
			plans = append(plans, pairPlan{"site-wide", change.name, before, edit{selector: "body", declarations: change.declarations}})
		}
	}
	return plans
}

func (g *Generator) writePagePairs(seed int) ([]Pair, error) {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	site := pickTheme(random)
	components := make([]string, pickItem(random, 1, 1, 2, 4))
	for i := range components {
		components[i] = pickItem(random, componentNames...)
	}
	source, err := buildPage(random, site, components...)
	if err != nil {
		return nil, err
	}
	before, after := pickRasterizers(random)
	unedited := map[*rasterizer]rendering{}
	for _, style := range []*rasterizer{before, after} {
		if unedited[style], err = g.renderPage(source, style, edit{}); err != nil {
			return nil, err
		}
	}
	directory := fmt.Sprint("page-", seed)
	baselinePath := path.Join(directory, "baseline.png")
	var pairs []Pair
	for _, plan := range planPairs(random, site, before, after) {
		capture, err := g.renderPage(source, plan.rasterizer, plan.edit)
		if err != nil {
			return nil, err
		}
		id := path.Join(directory, plan.group+"-"+plan.kind)
		pair := Pair{id, plan.group, plan.kind, baselinePath, id + ".png", ExpectFail, capture.Boxes, ""}
		pair.Description = fmt.Sprintf("%s %dpx at %gx, %s to %s: %s%s", site.family, site.fontSize, site.scale,
			before.name, plan.rasterizer.name, strings.Join(capture.GlyphEdits, " "), plan.edit.declarations)
		hasNoEffect := bytes.Equal(capture.png, unedited[plan.rasterizer].png)
		if plan.group == "noise" {
			pair.Expect = ExpectPass
		} else if hasNoEffect {
			continue
		}
		// Text that wraps at another word has no one right verdict, and displaces more than the edit.
		if capture.LineBreaks != unedited[before].LineBreaks {
			continue
		}
		pairs = append(pairs, pair)
		if err := g.writeFile(pair.Current, capture.png); err != nil {
			return nil, err
		}
	}
	return pairs, g.writeFile(baselinePath, unedited[before].png)
}
