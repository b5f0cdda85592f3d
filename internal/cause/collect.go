package cause

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"redline/compare"
	"redline/internal/queue"
	"redline/internal/record"
)

const (
	// An example of exampleArea pixels fits a card at about its own size.
	exampleArea = 120 * 40
	// exampleRatio is the width of that card over its height.
	exampleRatio = 2
)

// member is an occurrence with what it stands for: a region, a move, or else a redrawn glyph.
type member struct {
	record.Occurrence
	region   *compare.Region
	move     *compare.Move
	isPushed bool
	// glyphScore is higher for a glyph that is less well matched.
	glyphScore int
	// element and edits come from the DOM snapshots.
	element record.RegionElement
	edits   []record.StyleEdit
}

// collectOpenCauses groups the unapproved changes of the items that include accepts, in order of appearance.
func (x Index) collectOpenCauses(items []queue.Item, include func(*queue.Item) bool) []record.Cause {
	var ids []record.CauseID
	membersByID := map[record.CauseID][]member{}
	for i := range items {
		item := &items[i]
		if !item.IsChangedOrMoved() || !include(item) {
			continue
		}
		for _, current := range x.listMembers(&item.Result) {
			if item.IsChangeAccepted(current.Signature) {
				continue
			}
			assignment := x.FindCause(item.Shot, current.Signature)
			id := assignment.Cause
			current.isPushed = assignment.IsPushed
			current.edits = item.Explanation.ListEdits(current.Signature)
			if membersByID[id] == nil {
				ids = append(ids, id)
			}
			membersByID[id] = append(membersByID[id], current)
		}
	}
	causes := make([]record.Cause, len(ids))
	for i, id := range ids {
		causes[i] = newCause(id, membersByID[id])
	}
	return causes
}

// listMembers returns the changes of a result that need a decision.
func (x Index) listMembers(result *record.Result) []member {
	members := make([]member, 0, len(result.Regions))
	regions := x.ResolveRegions(result)
	for i := range regions {
		region := &regions[i]
		occurrence := record.Occurrence{Shot: result.Shot, Signature: region.Signature, Box: region.Box, BaselineBox: result.LocateInBaseline(*region)}
		members = append(members, member{Occurrence: occurrence, region: region, element: result.Explanation.GetElement(i)})
	}
	for _, move := range result.ListCauseMoves() {
		occurrence := record.Occurrence{Shot: result.Shot, Signature: move.Signature(), Box: move.Box, BaselineBox: move.LocateInBaseline()}
		members = append(members, member{Occurrence: occurrence, move: &move})
	}
	for _, glyph := range result.ListCauseGlyphs() {
		baselineBox := result.LocateInBaseline(compare.Region{Box: glyph.Box})
		occurrence := record.Occurrence{Shot: result.Shot, Signature: compare.RedrawnSignature, Box: glyph.Box, BaselineBox: baselineBox}
		members = append(members, member{Occurrence: occurrence, glyphScore: glyph.Score})
	}
	return members
}

// newCause summarises members, which are in the order of their shots.
func newCause(id record.CauseID, members []member) record.Cause {
	cause := record.Cause{ID: id, Colors: listColors(members)}
	countBySignature := map[compare.Signature]int{}
	for _, current := range members {
		countBySignature[current.Signature]++
		if len(cause.Shots) == 0 || cause.Shots[len(cause.Shots)-1] != current.Shot {
			cause.Shots = append(cause.Shots, current.Shot)
		}
		if current.region != nil {
			cause.RegionCount++
		}
	}
	// Pushed content shows least of the cause itself, so it comes last.
	getTypicality := func(m member) int {
		if m.isPushed {
			return math.MaxInt32
		}
		return countBySignature[m.Signature]
	}
	slices.SortStableFunc(members, func(a, b member) int {
		return cmp.Or(b.glyphScore-a.glyphScore, getTypicality(a)-getTypicality(b))
	})
	cause.Occurrences = make([]record.Occurrence, len(members))
	for i, current := range members {
		cause.Occurrences[i] = current.Occurrence
	}
	example := selectExample(members, countBySignature, cause.Colors)
	cause.Example = example.Occurrence
	switch {
	case example.region != nil:
		cause.Aspect = example.region.Aspect()
		cause.Region = *example.region
		joinFragments(&cause, members)
	case example.move != nil:
		cause.Aspect = compare.AspectPosition
		cause.Move = *example.move
		cause.IsMoveUniform = len(countBySignature) == 1
	default:
		cause.Aspect = compare.AspectRedrawn
	}
	cause.Element = example.element
	setStyles(&cause, members)
	return cause
}

// selectExample returns the least well matched glyph, the longest move, or a region whose shape best fits a
// card: one with the first of colors, or else with the most frequent signature.
func selectExample(members []member, countBySignature map[compare.Signature]int, colors []compare.ColorChange) member {
	getRank := func(m member) int {
		switch {
		case m.move != nil:
			return m.move.DX*m.move.DX + m.move.DY*m.move.DY
		case m.region == nil:
			return len(members) + m.glyphScore
		case m.isPushed, m.region.Measurement.Type == compare.MeasurementDetail:
			return 0
		case len(colors) > 0 && m.region.Measurement.Substitution == colors[0]:
			return len(members) + 1
		default:
			return countBySignature[m.Signature]
		}
	}
	measureMisfit := func(box compare.Box) float64 {
		width, height := float64(max(box.Width, 1)), float64(max(box.Height, 1))
		return math.Abs(math.Log(width*height/exampleArea)) + math.Abs(math.Log(width/height/exampleRatio))
	}
	return slices.MinFunc(members, func(a, b member) int {
		if order := getRank(b) - getRank(a); order != 0 {
			return order
		}
		return cmp.Compare(measureMisfit(a.Box), measureMisfit(b.Box))
	})
}

// listColors returns the distinct colour changes of members, the most noticeable first.
func listColors(members []member) []compare.ColorChange {
	areaByColor := map[compare.ColorChange]int{}
	for _, current := range members {
		if current.region == nil {
			continue
		}
		for _, change := range current.region.Measurement.ListColorChanges() {
			areaByColor[change] += current.Box.Width * current.Box.Height
		}
	}
	// By area alone, a page's background would come first, however slightly it changed.
	measureSalience := func(change compare.ColorChange) float64 {
		distance := float64(change.Before.MeasureDistance(change.After))
		return distance * distance * math.Sqrt(float64(areaByColor[change]))
	}
	return slices.SortedFunc(maps.Keys(areaByColor), func(a, b compare.ColorChange) int {
		return cmp.Or(
			cmp.Compare(measureSalience(b), measureSalience(a)),
			cmp.Compare(a.Before.FormatCSS(), b.Before.FormatCSS()),
			cmp.Compare(a.After.FormatCSS(), b.After.FormatCSS()),
		)
	})
}
