package detect

import "slices"

// thresholdDisabled is the highest score, which only a saturated metric reaches.
const thresholdDisabled = 255

var (
	// strictCellThresholds separate the smallest edits (a comma for a full stop, a hairline, two
	// levels on a fill) from the variation between renderings on one machine.
	strictCellThresholds = cellScores{
		shapeDelta:             13,
		shapeDeltaVertical:     13,
		shapeDeltaAnyDirection: 13,
		colorShift:             thresholdDisabled,
		colorShiftPercent:      10,
		flatDelta:              2,
		outlineDelta:           15,
	}
	// minNoisyThresholds separate edits from the worst effect of GPU rasterization or a palette on one
	// small icon, which the page's typical noise does not predict.
	minNoisyThresholds = cellScores{
		shapeDelta:             21,
		shapeDeltaVertical:     19,
		shapeDeltaAnyDirection: 17,
		colorShift:             thresholdDisabled,
		colorShiftPercent:      60,
		flatDelta:              16,
		outlineDelta:           thresholdDisabled,
	}
	// maxNoisyThresholds separate edits from any renderer's noise, however much of the page has it.
	maxNoisyThresholds = cellScores{
		shapeDelta:             thresholdDisabled,
		shapeDeltaVertical:     thresholdDisabled,
		shapeDeltaAnyDirection: 27,
		colorShift:             thresholdDisabled,
		colorShiftPercent:      60,
		flatDelta:              16,
		outlineDelta:           thresholdDisabled,
	}
	// seamThresholds separate edits from two overlapping shadows of which one has moved.
	seamThresholds = cellScores{
		shapeDelta:             20,
		shapeDeltaVertical:     20,
		shapeDeltaAnyDirection: 20,
		colorShift:             thresholdDisabled,
		colorShiftPercent:      22,
		flatDelta:              6,
		outlineDelta:           thresholdDisabled,
	}
)

const (
	// noisePercentile is the percentile of the noisy tiles' peak scores that is the noise level.
	noisePercentile = 90
	// noiseMarginPercent separates a change from noise, as a percentage of the noise level.
	noiseMarginPercent = 230
	// The low threshold is the high one minus 1/hysteresisShare of it, which separates the faint
	// edge of a change from the noise around it.
	hysteresisShare = 4
	// minRunCellCount separates a faint word or rule from a rounded corner, in connected cells.
	minRunCellCount = 4
	// minRunColorShift separates a new colour in such a run from rounding, in levels.
	minRunColorShift = 4
	// minRunFlatDelta separates a new fill from the effect of lossy compression or a palette on a flat area.
	minRunFlatDelta = 5
	// minNoisyRunColorPercent separates a new text colour from the chroma that lossy compression removes.
	minNoisyRunColorPercent = 16
	// crosstalkPercent is the part of the shapeDelta threshold that shifted strokes also cause in
	// the other metrics. It is a lower bound on their thresholds.
	crosstalkPercent = 50
	// edgeMargin is the border of a noisy image in which a sub-pixel offset reveals outside content.
	edgeMargin = 2
)

// thresholds are the scores at which a cell of one pair counts as changed.
type thresholds struct {
	// high applies to any cell, and low to a cell that is connected to a changed one.
	high, low cellScores
	// runColorPercent is the colorShiftPercent that each cell of a run needs.
	runColorPercent uint8
	// margin is the border of the image in which only flatDelta counts.
	margin int
}

// strictThresholds apply to a pair without noise.
var strictThresholds = thresholds{high: strictCellThresholds, low: cellScores{1, 1, 1, 1, 1, 1, 1}}

// isRunCell reports whether a cell has enough new colour to count as part of a run.
func (t thresholds) isRunCell(scores *cellScores) bool {
	hasColorShift := scores[colorShift] >= minRunColorShift && scores[colorShiftPercent] >= t.runColorPercent
	return hasColorShift || scores[flatDelta] >= minRunFlatDelta
}

// computeThresholds returns the thresholds for a pair whose noisy tiles have the peak scores in noise.
func computeThresholds(noise []cellScores) thresholds {
	limits := thresholds{margin: edgeMargin}
	for m := range metricCount {
		level := computePercentile(noise, m, noisePercentile) * noiseMarginPercent / 100
		if m != shapeDelta {
			level = max(level, int(limits.high[shapeDelta])*crosstalkPercent/100)
		}
		limits.high[m] = uint8(min(max(level, int(minNoisyThresholds[m])), int(maxNoisyThresholds[m])))
		limits.low[m] = limits.high[m] - limits.high[m]/hysteresisShare
	}
	limits.runColorPercent = uint8(max(minNoisyRunColorPercent, int(limits.high[shapeDelta])*crosstalkPercent/100))
	return limits
}

func computePercentile(peaks []cellScores, m metric, percentile int) int {
	values := make([]uint8, len(peaks))
	for i, peak := range peaks {
		values[i] = peak[m]
	}
	slices.Sort(values)
	return int(values[(len(values)-1)*percentile/100])
}
