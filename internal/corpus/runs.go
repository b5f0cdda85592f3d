package corpus

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
)

const runsFileName = "runs.jsonl"

// needleCount is the number of shots of a run that also get an unrelated edit of one glyph.
const needleCount = 2

// run is a line of runs.jsonl: every shot of a site, before and after one change.
type run struct {
	ID         string    `json:"id"`
	CauseCount int       `json:"causes"`
	Aspects    []string  `json:"aspects"`
	Shots      []runShot `json:"shots"`
}

type runShot struct {
	Name     string      `json:"name"`
	Baseline string      `json:"baseline"`
	Current  string      `json:"current"`
	Expect   Expectation `json:"expect"`
	Needle   Box         `json:"needle,omitzero"`
}

// sitePage is a page of a site with its baseline.
type sitePage struct {
	name, baselinePath string
	source             page
	baseline           rendering
}

// WriteRuns renders one site for each of siteCount seeds, with a run for each style change and two of redrawn text.
func (g *Generator) WriteRuns(firstSeed, siteCount int) error {
	var runs []run
	for seed := firstSeed; seed < firstSeed+siteCount; seed++ {
		siteRuns, err := g.writeSiteRuns(seed)
		if err != nil {
			return fmt.Errorf("site with seed %d: %w", seed, err)
		}
		runs = append(runs, siteRuns...)
	}
	return writeJSONLines(g, runsFileName, runs)
}

// runPlan is how to render the captures of a run.
type runPlan struct {
	change      styleChange
	rasterizer  *rasterizer
	needleCount int
}

func (g *Generator) writeSiteRuns(seed int) ([]run, error) {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	site := pickTheme(random)
	before, after := pickRasterizers(random)
	directory := fmt.Sprint("site-", seed)
	pages, err := g.writeBaselines(random, site, before, directory)
	if err != nil {
		return nil, err
	}
	plans := []runPlan{{styleChange{name: "redrawn"}, after, 0}, {styleChange{name: "redrawn+edits"}, after, len(pages) / 2}}
	for _, change := range listStyleChanges(random, site) {
		plans = append(plans, runPlan{change, before, needleCount})
	}
	var runs []run
	for _, plan := range plans {
		current := run{ID: path.Join(directory, plan.change.name), CauseCount: 1, Aspects: []string{}}
		if plan.change.aspect != "" {
			current.Aspects = []string{plan.change.aspect}
		}
		for i, index := range random.Perm(len(pages)) {
			needle := edit{seed: random.Uint32()}
			if i < plan.needleCount {
				needle.glyphCount = 1
			}
			shot, err := g.writeShot(pages[index], plan, needle, current.ID)
			if err != nil {
				return nil, err
			}
			current.Shots = append(current.Shots, shot)
		}
		// A change can have no effect, such as a weight that the font lacks.
		hasEffect := func(shot runShot) bool { return shot.Current != shot.Baseline && shot.Needle == Box{} }
		if slices.ContainsFunc(current.Shots, hasEffect) {
			runs = append(runs, current)
		}
	}
	return runs, nil
}

// writeBaselines renders each component alone, and three longer pages.
func (g *Generator) writeBaselines(random *rand.Rand, site theme, style *rasterizer, directory string) ([]sitePage, error) {
	layouts := slices.Concat(slices.Collect(slices.Chunk(componentNames, 1)), slices.Collect(slices.Chunk(componentNames, 3)))
	pages := make([]sitePage, len(layouts))
	for i, components := range layouts {
		source, err := buildPage(random, site, components...)
		if err != nil {
			return nil, err
		}
		baseline, err := g.renderPage(source, style, edit{})
		if err != nil {
			return nil, err
		}
		shotName := fmt.Sprintf("%s-%d", components[0], len(components))
		pages[i] = sitePage{shotName, path.Join(directory, "baseline", shotName+".png"), source, baseline}
		if err := g.writeFile(pages[i].baselinePath, baseline.png); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// writeShot renders a page with the change of plan and the glyph edits of needle, and labels it.
func (g *Generator) writeShot(target sitePage, plan runPlan, needle edit, directory string) (runShot, error) {
	change := edit{needle.seed, needle.glyphCount, plan.change.selector, plan.change.declarations, true}
	capture, err := g.renderPage(target.source, plan.rasterizer, change)
	shot := runShot{Name: target.name, Baseline: target.baselinePath, Current: target.baselinePath, Expect: ExpectPass}
	if err != nil || bytes.Equal(capture.png, target.baseline.png) {
		return shot, err
	}
	shot.Current = path.Join(directory, target.name+".png")
	switch {
	case len(capture.GlyphEdits) > 0:
		shot.Expect = ExpectFail
		shot.Needle = capture.Boxes[len(capture.Boxes)-1]
	case change.selector != "":
		shot.Expect = ExpectFail
	case capture.LineBreaks != target.baseline.LineBreaks:
		shot.Expect = ExpectEither
	}
	return shot, g.writeFile(shot.Current, capture.png)
}
