package attribution

import (
	"image"
	"slices"

	"redline/compare"
	"redline/internal/record"
)

// change is a region, a move or a redrawn glyph of a result.
type change struct {
	area
	signature compare.Signature
	aspect    compare.Aspect
	// content is the edit that keeps the change out of a style's cause, or nil.
	content *contentEdit
	// effects produced the change, the main one first.
	effects  []*effect
	isPushed bool
}

// ExplainResult sets the Explanation of result, and adds a region for each edited rule that has none of its own.
// loadImages is called only if a picture may have changed.
func (d *Diff) ExplainResult(result *record.Result, loadImages func() (ImagePair, error)) error {
	changes := listChanges(*result)
	if len(changes) == 0 {
		return nil
	}
	mediaEdits, err := d.findMediaEdits(loadImages)
	if err != nil {
		return err
	}
	for _, edit := range removeMasked(slices.Concat(d.contentEdits, mediaEdits, d.findGeometryEdits()), *result) {
		markContent(changes, &edit)
	}
	for i := range changes {
		if changes[i].content == nil {
			d.attributeChange(&changes[i])
		}
	}
	changes = d.nameRemainingEdits(changes, result)

	explanation := record.Explanation{Origins: map[compare.Signature]record.StyleOrigin{}}
	for i, current := range changes {
		addOrigin(&explanation, current)
		if i < len(result.Regions) {
			explanation.Elements = append(explanation.Elements, d.describeElement(current, result.TextChanges))
		}
	}
	result.Explanation = explanation
	return nil
}

// listChanges returns the changes that need a decision, starting with the regions.
func listChanges(result record.Result) (changes []change) {
	addChange := func(before, after compare.Box, signature compare.Signature, aspect compare.Aspect) {
		changes = append(changes, change{area: area{before.Rect(), after.Rect()}, signature: signature, aspect: aspect})
	}
	for _, region := range result.Regions {
		addChange(result.LocateInBaseline(region), region.Box, region.Signature, region.Aspect())
	}
	for _, move := range result.ListCauseMoves() {
		addChange(move.LocateInBaseline(), move.Box, move.Signature(), compare.AspectPosition)
	}
	for _, glyph := range result.ListCauseGlyphs() {
		addChange(result.LocateInBaseline(compare.Region{Box: glyph.Box}), glyph.Box, compare.RedrawnSignature, compare.AspectRedrawn)
	}
	return changes
}

// findMediaEdits returns the pictures whose pixels differ. It trusts the digest of an image that a style repaints.
func (d *Diff) findMediaEdits(loadImages func() (ImagePair, error)) (edits []contentEdit, err error) {
	isRestyled := map[*node]bool{}
	for _, current := range d.effects {
		isRestyled[current.target] = isRestyled[current.target] || !isInherited(current.property)
	}
	for _, current := range d.matched {
		if len(d.effects) == 0 || !isMedia(current) {
			continue
		}
		box := current.getArea()
		isLive := slices.Contains([]string{"canvas", "video", "iframe"}, current.Tag())
		if !isLive && (isRestyled[current] || box.isResized()) {
			continue
		}
		images, err := loadImages()
		if err != nil {
			return nil, err
		}
		if !images.hasEqualPixels(box) {
			edits = append(edits, contentEdit{kind: contentPixels, area: box, subject: current})
		}
	}
	return edits, nil
}

func (d *Diff) findGeometryEdits() (edits []contentEdit) {
	for _, current := range d.matched {
		if d.layout.isUnexplained(current) {
			edits = append(edits, contentEdit{kind: contentGeometry, area: current.getArea(), subject: current})
		}
	}
	return edits
}

// markContent keeps the changes that show edit out of the causes of styles, where they would be approved unseen.
func markContent(changes []change, edit *contentEdit) {
	var nearest *change
	isShown := false
	for i := range changes {
		current := &changes[i]
		if !current.overlaps(edit.area) {
			continue
		}
		if nearest == nil || current.measureOverlap(edit.area) > nearest.measureOverlap(edit.area) {
			nearest = current
		}
		isInside := edit.kind != contentText && current.after.In(edit.after.Inset(-inkMargin))
		if current.aspect == compare.AspectContent || isInside {
			isShown = true
			current.setContent(edit)
		}
	}
	// A transparent picture's pixels also change with the background.
	if !isShown && nearest != nil && edit.kind != contentPixels {
		nearest.setContent(edit)
	}
}

func (c *change) setContent(edit *contentEdit) {
	if c.content == nil || c.measureOverlap(edit.area) > c.measureOverlap(c.content.area) {
		c.content = edit
	}
}

// attributeChange finds the effect that repainted a change or, failing that, the one that pushed it.
func (d *Diff) attributeChange(current *change) {
	if direct := d.findDirectEffect(*current); direct != nil {
		current.effects = []*effect{direct}
		return
	}
	subject := findBestOverlap(d.matched, current.area, func(candidate *node) bool {
		box := candidate.getArea()
		return box.before != box.after || candidate.getTextArea().before != candidate.getTextArea().after
	})
	// Space that appeared between elements overlaps none that moved.
	if subject == nil && len(d.matched) > 0 && current.aspect == compare.AspectSpacing {
		subject = d.matched[0]
	}
	if source, found := d.layout.findSource(subject); found && source.effect != nil {
		current.effects = []*effect{source.effect}
		current.isPushed = true
	}
}

// findDirectEffect returns the effect whose footprint fits current best, or nil.
func (d *Diff) findDirectEffect(current change) (best *effect) {
	// An overlap is at most 1, so these outrank it.
	const sameAspectBonus, computedBonus = 4, 2
	needsLayout := current.aspect == compare.AspectPosition || current.aspect == compare.AspectSpacing
	bestScore := 0.0
	for i := range d.effects {
		candidate := &d.effects[i]
		score := current.measureOverlap(candidate.footprint)
		if score == 0 || needsLayout && !affectsLayout(candidate.property) && len(d.layout.sources) > 0 {
			continue
		}
		if getAspect(candidate.property) == current.aspect {
			score += sameAspectBonus
		}
		if candidate.isComputed {
			score += computedBonus
		}
		if score > bestScore {
			best = candidate
			bestScore = score
		}
	}
	return best
}

// findBestOverlap returns the node that accepts accepts and whose box fits target best, or nil. Of equals it
// returns the innermost.
func findBestOverlap(nodes []*node, target area, accepts func(*node) bool) (best *node) {
	bestOverlap := 0.0
	for _, candidate := range nodes {
		if overlap := candidate.getArea().measureOverlap(target); overlap > 0 && overlap >= bestOverlap && accepts(candidate) {
			best = candidate
			bestOverlap = overlap
		}
	}
	return best
}

// addOrigin adds the edits of current to those of its signature.
func addOrigin(explanation *record.Explanation, current change) {
	if len(current.effects) == 0 {
		return
	}
	origin := explanation.Origins[current.signature]
	origin.IsPushed = current.isPushed && (origin.IsPushed || len(origin.Edits) == 0)
	for _, found := range current.effects {
		index := slices.IndexFunc(explanation.Edits, func(edit record.StyleEdit) bool { return edit.StyleChange == found.edit.StyleChange })
		if index < 0 {
			index = len(explanation.Edits)
			explanation.Edits = append(explanation.Edits, found.edit.StyleEdit)
		}
		// Equal moves have one cause, whichever edits pushed the later ones.
		if !slices.Contains(origin.Edits, index) && (!current.isPushed || len(origin.Edits) == 0) {
			origin.Edits = append(origin.Edits, index)
		}
	}
	explanation.Origins[current.signature] = origin
}

func (d *Diff) describeElement(current change, textChanges []record.TextChange) record.RegionElement {
	index := slices.IndexFunc(textChanges, func(text record.TextChange) bool { return text.Rect().Overlaps(current.after) })
	switch {
	case index >= 0 && len(current.effects) == 0:
		text := textChanges[index]
		return record.RegionElement{Selector: text.Selector, TextBefore: text.Before, TextAfter: text.After}
	case current.content != nil:
		return record.RegionElement{Selector: current.content.subject.formatLabel()}
	case len(current.effects) > 0 && !current.isPushed:
		return record.RegionElement{Selector: current.effects[0].target.formatLabel()}
	default:
		return record.RegionElement{Selector: d.capture.FormatLabel(d.findElement(current.after))}
	}
}

// findElement returns the index of the capture's element that fits rect best, or -1.
func (d *Diff) findElement(rect image.Rectangle) int {
	if found := findBestOverlap(d.matched, area{after: rect}, func(*node) bool { return true }); found != nil {
		return found.index
	}
	return -1
}
