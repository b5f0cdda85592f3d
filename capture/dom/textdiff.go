package dom

import (
	"image"
	"slices"
	"strings"

	"redline/compare/align"
)

// maxUnmatchedRuns bounds the quadratic search for overlapping runs. A page with more has changed throughout.
const maxUnmatchedRuns = 2000

// TextChange is text that differs at one position. Before or After is empty for text that only one image has.
type TextChange struct {
	Before, After string
	// Selector is the label of the text's element.
	Selector string
	// BaselineElement and CaptureElement are the indexes of the elements of Before and After, or -1.
	BaselineElement, CaptureElement int
	// BaselineRect and CaptureRect each cover both texts.
	BaselineRect, CaptureRect image.Rectangle
}

// alignedRun is a run with its rectangle in the capture.
type alignedRun struct {
	TextRun
	index      int
	inBaseline bool
	rect       image.Rectangle
}

// overlaps reports whether two runs share a line and some columns. The boxes of adjacent lines may overlap a little.
func (a alignedRun) overlaps(b alignedRun) bool {
	return a.rect.Intersect(b.rect).Dy()*2 > min(a.rect.Dy(), b.rect.Dy())
}

// FindTextChanges compares the text of two snapshots by position, so markup that shows the same text is no change.
// layout maps the baseline's rows to the capture's, and is empty if they are aligned.
func FindTextChanges(baseline, capture Snapshot, layout align.Layout) (changes []TextChange) {
	unmatched := findUnmatchedRuns(baseline, capture, layout)
	if len(unmatched) > maxUnmatchedRuns {
		return nil
	}
	for len(unmatched) > 0 {
		var cluster []alignedRun
		cluster, unmatched = takeCluster(unmatched)
		if change, differs := compareCluster(baseline, capture, cluster); differs {
			changes = append(changes, change)
		}
	}
	return changes
}

// findUnmatchedRuns returns the runs of both snapshots that have no equal run at their position in the other.
func findUnmatchedRuns(baseline, capture Snapshot, layout align.Layout) (unmatched []alignedRun) {
	baselineByText := map[string][]alignedRun{}
	for i, run := range baseline.Texts {
		aligned := alignedRun{TextRun: run, index: i, inBaseline: true, rect: run.Box.Rect()}
		if len(layout) > 0 {
			aligned.rect = layout.EncloseBox(aligned.rect)
		}
		baselineByText[run.Text] = append(baselineByText[run.Text], aligned)
	}
	for i, run := range capture.Texts {
		aligned := alignedRun{TextRun: run, index: i, rect: run.Box.Rect()}
		candidates := baselineByText[run.Text]
		if match := slices.IndexFunc(candidates, aligned.overlaps); match >= 0 {
			baselineByText[run.Text] = slices.Delete(candidates, match, match+1)
		} else {
			unmatched = append(unmatched, aligned)
		}
	}
	for _, runs := range baselineByText {
		unmatched = append(unmatched, runs...)
	}
	slices.SortStableFunc(unmatched, func(a, b alignedRun) int { return a.index - b.index })
	return unmatched
}

// takeCluster splits off the connected component of the first run, in which runs of different snapshots overlap.
func takeCluster(runs []alignedRun) (cluster, rest []alignedRun) {
	cluster = []alignedRun{runs[0]}
	rest = runs[1:]
	for i := 0; i < len(cluster); i++ {
		member := cluster[i]
		rest = slices.DeleteFunc(rest, func(run alignedRun) bool {
			isConnected := run.inBaseline != member.inBaseline && run.overlaps(member)
			if isConnected {
				cluster = append(cluster, run)
			}
			return isConnected
		})
	}
	slices.SortStableFunc(cluster, func(a, b alignedRun) int { return a.index - b.index })
	return cluster, rest
}

func compareCluster(baseline, capture Snapshot, cluster []alignedRun) (change TextChange, differs bool) {
	change = TextChange{BaselineElement: noElement, CaptureElement: noElement}
	var before, after []TextRun
	var offset image.Point
	isClipped := false
	for _, run := range cluster {
		change.CaptureRect = change.CaptureRect.Union(run.rect)
		isClipped = isClipped || run.Clipped
		if run.inBaseline {
			before = append(before, run.TextRun)
			offset = run.rect.Min.Sub(run.Box.Rect().Min)
		} else {
			after = append(after, run.TextRun)
		}
	}
	change.BaselineRect = change.CaptureRect.Sub(offset)
	if before != nil {
		change.Before = JoinRuns(before).Text
		change.BaselineElement = before[0].Element
		change.Selector = baseline.FormatLabel(change.BaselineElement)
	}
	if after != nil {
		change.After = JoinRuns(after).Text
		change.CaptureElement = after[0].Element
		change.Selector = capture.FormatLabel(change.CaptureElement)
	}
	first, second := strings.Join(strings.Fields(change.Before), ""), strings.Join(strings.Fields(change.After), "")
	// A sub-pixel offset can move a character across the edge that cuts the text off.
	isCutDifferently := isClipped && (strings.Contains(first, second) || strings.Contains(second, first))
	return change, first != second && !isCutDifferently
}
