package recolor

import (
	"cmp"
	"image"
	"maps"
	"math/bits"
	"slices"

	"redline/compare/detect"
	"redline/compare/raster"
)

const (
	// A box of largeArea pixels or more gets more samples, since it can hold many colours.
	smallSampleCount, largeSampleCount, largeArea = 1024, 4096, 256 * 256
	// trialSampleCount is how many samples rank the candidates, and trialCount how many candidates
	// each ordering proposes.
	trialSampleCount, trialCount = 96, 4
	// A fill is at least minFillSamples samples, and 1/fillShare of them all.
	minFillSamples, fillShare = 24, 4
	// A transform must reproduce minPercent of the samples, unless it has a fill. Thin text has none.
	minPercent = 75
	// With completePercent, the rest of the samples are too few to be a change of shape.
	completePercent = 98
	// A candidate with tiePercent of the best score is as good as the best.
	tiePercent = 97
	// minFitGain separates a transform that reproduces more of a box from one that ties, in pixels.
	minFitGain = 32
	// purityTolerance separates the rounding of the purest colour from a blend, in levels.
	purityTolerance = 2
	// A fill with fewer unshared edges than 1/fillEdgeShare of its samples keeps its shape: in a
	// large fill, the few edges that are sampled may all belong to an edit.
	fillEdgeShare = 8
)

// Estimate is the transform that best explains the marked pixels of a box.
type Estimate struct {
	Transform Transform
	// IsConclusive is false where a change of shape could fit as well, unless a residual accounts for
	// the pixels that the transform does not reproduce.
	IsConclusive bool
}

// EstimateTransform finds the recolour, if there is one, among the marks in box. outer already applies there.
func EstimateTransform(p Pair, marks *detect.Marks, box image.Rectangle, outer Chain) (Estimate, bool) {
	markCount := marks.CountIn(box)
	samples := p.collectSamples(marks, box, markCount)
	if len(samples) == 0 || markCount >= largeArea && p.hasNewShapes(samples) {
		return Estimate{}, false
	}
	counts := map[Substitution]int{}
	for _, s := range samples {
		counts[Substitution{s.before, s.after}]++
	}
	pairs := slices.SortedFunc(maps.Keys(counts), func(x, y Substitution) int {
		return cmp.Or(counts[y]-counts[x], compareByChannel(x, y, 0))
	})
	isFill := func(count int) bool { return count >= minFillSamples && count*fillShare >= len(samples) }

	var best Estimate
	bestCount := 0
	if substitution, ok := p.selectSubstitution(samples, pairs, isFill(counts[pairs[0]]), outer); ok {
		best = Estimate{substitution, isFill(counts[substitution])}
		bestCount = p.countReproduced(samples, outer, substitution)
	}
	isCandidate := func(count int) bool { return 100*count >= max(minPercent*len(samples), tiePercent*bestCount) }
	smooth := slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return !p.isSmooth(s) })
	// In a small box the samples leave out too little for a tint to fit better.
	isFullyReproduced := bestCount == len(samples) && box.Dx()*box.Dy() < largeArea
	if isFill(len(smooth)) && !isFullyReproduced {
		if tint, ok := fitTint(p, samples, pairs[0]); ok {
			count := p.countReproduced(samples, outer, tint)
			if isCandidate(count) && (best.Transform == nil || p.fitsBetter(box, outer, tint, best.Transform)) {
				best = Estimate{tint, true}
				bestCount = count
			}
		}
	}
	if isFill(len(smooth)) && 2*counts[pairs[0]] < len(smooth) {
		if gradient, ok := fitGradient(p, smooth, marks, box); ok {
			count := p.countReproduced(samples, outer, gradient)
			if isCandidate(count) && (best.Transform == nil || !p.fitsBetter(box, outer, best.Transform, gradient)) {
				best = Estimate{gradient, true}
				bestCount = count
			}
		}
	}
	found := best.IsConclusive || 100*bestCount >= minPercent*len(samples)
	best.IsConclusive = best.IsConclusive || 100*bestCount >= completePercent*len(samples)
	return best, found
}

// hasNewShapes reports whether many samples are at an edge that only one image has. A recolour keeps its edges,
// so that spares predicting every pixel of a large area whose content was replaced.
func (p Pair) hasNewShapes(samples []sample) bool {
	const minEdgeContrast, newEdgeShare = 32, 8
	isAtNewEdge := func(s sample) bool {
		neighbor := p.readSample(s.position.Add(image.Pt(1, 0)))
		before, after := s.before.Distance(neighbor.before), s.after.Distance(neighbor.after)
		return min(before, after) == 0 && max(before, after) >= minEdgeContrast
	}
	return newEdgeShare*countFunc(samples, isAtNewEdge) > len(samples)
}

// fitsBetter reports whether transform reproduces minFitGain more pixels of box than alternative. It
// reads every pixel, since a few small icons may be all that distinguishes a tint from a new background.
func (p Pair) fitsBetter(box image.Rectangle, outer Chain, transform, alternative Transform) bool {
	countResidual := func(last Transform) int { return Area{box, append(slices.Clip(outer), last)}.countResidual(p) }
	alternativeCount := countResidual(alternative)
	return alternativeCount > minFitGain && countResidual(transform)+minFitGain < alternativeCount
}

// collectSamples returns evenly spaced marked pixels of a box. It omits those that differ by one
// level, unless all do.
func (p Pair) collectSamples(marks *detect.Marks, box image.Rectangle, markCount int) []sample {
	limit := smallSampleCount
	if box.Dx()*box.Dy() >= largeArea {
		limit = largeSampleCount
	}
	samples := make([]sample, 0, min(markCount, limit))
	// Samples are chosen by position, so an edit in the box does not change which others are taken.
	step := 1 << bits.Len(uint(markCount/limit))
	for start, bitset := range marks.Spans(box) {
		const goldenRatio = 0x9E3779B1 // scatters the phase from row to row
		phase := int(uint32(start.Y-box.Min.Y) * goldenRatio >> 12)
		for x := (box.Min.X + phase - start.X) & (step - 1); x < raster.SpanWidth; x += step {
			if bitset>>x&1 != 0 {
				samples = append(samples, p.readSample(start.Add(image.Pt(x, 0))))
			}
		}
	}
	isFaint := func(s sample) bool { return s.before.Distance(s.after) <= 1 }
	if countFunc(samples, isFaint) == len(samples) {
		return samples
	}
	return slices.DeleteFunc(samples, isFaint)
}

// selectSubstitution returns the fill or else the purest among the pairs that reproduce most samples.
// pairs is in descending order of frequency, and hasFill is set if its first element is a fill.
func (p Pair) selectSubstitution(samples []sample, pairs []Substitution, hasFill bool, outer Chain) (Substitution, bool) {
	// The purest pixels show the two colours; all others are blends of them with what lies behind.
	computePurity := func(u Substitution) int {
		for _, transform := range slices.Backward(outer) {
			if background, ok := transform.(Substitution); ok {
				return u.From.Distance(background.From) + u.To.Distance(background.To)
			}
		}
		return u.From.Distance(u.To)
	}
	byPurity := slices.Clone(pairs)
	slices.SortStableFunc(byPurity, func(x, y Substitution) int { return computePurity(y) - computePurity(x) })
	var trial []sample
	for i := 0; i < len(samples); i += len(samples)/trialSampleCount + 1 {
		trial = append(trial, samples[i])
	}
	scores := map[Substitution]int{}
	bestScore := 0
	for _, candidate := range slices.Concat(pairs[:min(len(pairs), trialCount)], byPurity[:min(len(pairs), trialCount)]) {
		if _, isScored := scores[candidate]; !isScored && candidate.From != candidate.To && p.preservesEdges(samples, candidate) {
			scores[candidate] = p.countReproduced(trial, outer, candidate)
			bestScore = max(bestScore, scores[candidate])
		}
		if hasFill && 100*scores[pairs[0]] >= tiePercent*len(trial) {
			break
		}
	}
	isTied := func(u Substitution) bool { return bestScore > 0 && 100*scores[u] >= tiePercent*bestScore }
	if hasFill && isTied(pairs[0]) {
		return pairs[0], true
	}
	purest := slices.IndexFunc(byPurity, isTied)
	if purest < 0 || !hasFill && 2*bestScore < len(trial) {
		return Substitution{}, false
	}
	// Among the pairs within purityTolerance of the purest, the most frequent is the true colour.
	return pairs[slices.IndexFunc(pairs, func(u Substitution) bool {
		return isTied(u) && computePurity(u)+purityTolerance >= computePurity(byPurity[purest])
	})], true
}

// preservesEdges reports whether the replaced pixels have edges that both images share. A shape that
// appeared, vanished or grew has most of its edges in only one.
func (p Pair) preservesEdges(samples []sample, u Substitution) bool {
	sharedCount, unsharedCount := 0, 0
	replacedCount := 0
	for _, s := range samples {
		if !u.isReplaced(s) {
			continue
		}
		replacedCount++
		for _, direction := range directions {
			neighbor := p.readSample(s.position.Add(direction))
			switch {
			case u.isReplaced(neighbor):
			case neighbor.before == u.From || neighbor.after == u.To:
				unsharedCount++
			default:
				sharedCount++
			}
		}
	}
	return unsharedCount <= 2*sharedCount || unsharedCount*fillEdgeShare < replacedCount
}

func (p Pair) countReproduced(samples []sample, outer Chain, transform Transform) int {
	chain := append(slices.Clip(outer), transform)
	return countFunc(samples, func(s sample) bool { return chain.predictPixel(p, s) == s.after })
}

func countFunc(samples []sample, matches func(sample) bool) int {
	count := 0
	for _, s := range samples {
		if matches(s) {
			count++
		}
	}
	return count
}
