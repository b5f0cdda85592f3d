package cause

import (
	"cmp"
	"slices"

	"redline/compare"
	"redline/compare/textstyle"
	"redline/internal/queue"
)

const (
	// A text takes its alternative property if that has minVoteRatio times as many regions in the run, and
	// at least minVoteCount.
	minVoteRatio, minVoteCount = 2, 3
	// scaleTolerance is how far hinting rounds the width of a scaled line, in percent.
	scaleTolerance = 7
	// inkTolerance is how far the purest pixel of thin text is from its colour, in levels.
	inkTolerance = 32
)

// textVotes counts the regions of a run by the property that fits each best. One line of text may fit a
// larger size as well as a wider typeface, and then the other lines decide.
type textVotes map[textstyle.Property]int

func countTextVotes(items []queue.Item) textVotes {
	votes := textVotes{}
	for i := range items {
		for j := range items[i].Regions {
			if property := items[i].Regions[j].Measurement.Text.Property; property != "" {
				votes[property]++
			}
		}
	}
	return votes
}

// resolveRegions returns regions with each text's property as the run decides it. It copies them only to change one.
func (v textVotes) resolveRegions(regions []compare.Region) []compare.Region {
	var resolved []compare.Region
	for i := range regions {
		measurement, isChanged := v.resolveMeasurement(&regions[i])
		if !isChanged {
			continue
		}
		if resolved == nil {
			resolved = slices.Clone(regions)
		}
		resolved[i].Measurement = measurement
	}
	if resolved == nil {
		return regions
	}
	return resolved
}

func (v textVotes) resolveMeasurement(region *compare.Region) (resolved compare.Measurement, isChanged bool) {
	text := region.Measurement.Text
	switch {
	case text.Alternative != "" && v[text.Alternative] >= max(minVoteCount, minVoteRatio*v[text.Property]):
		text.Property = text.Alternative
		return compare.Measurement{Type: compare.MeasurementText, Text: text}, true
	case text.Property == textstyle.PropertyFont && v[text.Property] < minVoteCount:
		// A typeface allows so much difference that an edit can fit it, and a new one seldom has so few lines.
		size := compare.Size{Width: region.Width, Height: region.Height}
		return compare.Measurement{Type: compare.MeasurementSize, Size: size, IsText: true}, true
	default:
		return resolved, false
	}
}

// setTextParameters completes the key of restyled text.
func (k *key) setTextParameters(text compare.TextChange) {
	k.after = text.Color.After
	switch text.Property {
	case textstyle.PropertyWeight:
		k.direction = cmp.Compare(text.WeightPercent, 100)
	case textstyle.PropertyTracking:
		k.direction = cmp.Compare(text.WidthPercent, 100)
	case textstyle.PropertySize:
		k.direction = cmp.Compare(text.WidthPercent, 100)
		k.length = text.WidthPercent
	case textstyle.PropertyFont:
	}
}
