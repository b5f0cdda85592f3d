package cause

import (
	"cmp"
	"image"
	"slices"

	"redline/compare"
	"redline/internal/record"
	"redline/internal/shot"
)

const (
	// Fragments of one change are at most a wide space apart along a line, and touch across it, in pixels.
	maxFragmentGapX, maxFragmentGapY = 40, 4
	// maxFragmentExtent bounds their union to what one card shows legibly, so that no edit is lost among them.
	maxFragmentExtentX, maxFragmentExtentY = 400, 64
)

// fragment is content that changed on one shot only, or several neighbouring pieces of it.
type fragment struct {
	key key
	box image.Rectangle
}

// listFragments returns, for each shot, the content changes that share their cause with no other change.
func listFragments(usages map[key]*usage, leaderByKey map[key]key) map[shot.Name][]fragment {
	isShared := map[key]bool{}
	for follower, leader := range leaderByKey {
		if follower != leader {
			isShared[follower] = true
			isShared[leader] = true
		}
	}
	fragmentsByShot := map[shot.Name][]fragment{}
	for k, use := range usages {
		if k.aspect == compare.AspectContent && !use.bounds.Empty() && !use.isWidespread() && !isShared[k] {
			fragmentsByShot[use.lastShot] = append(fragmentsByShot[use.lastShot], fragment{k, use.bounds})
		}
	}
	return fragmentsByShot
}

// mergeFragments adds to leaderByKey the fragments of one shot that lie beside a larger one. Clustering cuts an
// edit where a few columns happen to agree, as between the words of a label that was rewritten.
func mergeFragments(fragments []fragment, leaderByKey map[key]key) {
	slices.SortFunc(fragments, func(a, b fragment) int {
		return cmp.Or(b.box.Dx()*b.box.Dy()-a.box.Dx()*a.box.Dy(), cmp.Compare(a.key.signature, b.key.signature))
	})
	var leaders []fragment
	for _, current := range fragments {
		if index := slices.IndexFunc(leaders, current.canJoin); index >= 0 {
			leaders[index].box = leaders[index].box.Union(current.box)
			leaderByKey[current.key] = leaders[index].key
		} else {
			leaders = append(leaders, current)
		}
	}
}

func (f fragment) canJoin(other fragment) bool {
	gap := image.Pt(maxFragmentGapX, maxFragmentGapY)
	return fitsCard(f.box.Union(other.box)) && f.box.Overlaps(image.Rectangle{other.box.Min.Sub(gap), other.box.Max.Add(gap)})
}

func fitsCard(box image.Rectangle) bool {
	return box.Dx() <= maxFragmentExtentX && box.Dy() <= maxFragmentExtentY
}

// joinFragments makes the example of a cause that consists of fragments show all of them.
func joinFragments(cause *record.Cause, members []member) {
	var box, baselineBox image.Rectangle
	var fragmentCount int
	var isText bool
	for _, current := range members {
		if current.region != nil && !current.isPushed {
			box, baselineBox = box.Union(current.Box.Rect()), baselineBox.Union(current.BaselineBox.Rect())
			isText = isText || current.region.Measurement.IsText
			fragmentCount++
		}
	}
	if cause.Aspect != compare.AspectContent || len(cause.Shots) > 1 || fragmentCount < 2 || !fitsCard(box) {
		return
	}
	cause.Example.Box, cause.Example.BaselineBox = compare.BoxFromRect(box), compare.BoxFromRect(baselineBox)
	size := compare.Size{Width: box.Dx(), Height: box.Dy()}
	cause.Region.Box = cause.Example.Box
	cause.Region.Kind = compare.KindChanged
	cause.Region.Measurement = compare.Measurement{Type: compare.MeasurementSize, Size: size, IsText: isText}
}
