package state

import (
	"context"
	"errors"
	"image"
	"slices"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/check"
	"redline/internal/decision"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/ui/scene"
)

// maskMargin is the padding, in pixels, of a suggested mask. It allows for a wider digit in a later capture.
const maskMargin = 6

// Masks edits the ignore regions in Comparison.Masks.
type Masks struct {
	session    *Session
	queue      *Queue
	list       *ShotList
	comparison *Comparison
	decisions  *Decisions

	// unused holds those masks of usageKey that have covered no change lately.
	unused   []baseline.Mask
	usageKey record.Key
}

// CanEdit reports whether the viewer displays an unapproved result that is under review, against its own reference.
func (m *Masks) CanEdit() bool {
	item, found := m.list.CurrentItem()
	if !found || item.Approved || item.Status == compare.Stale {
		return false
	}
	return m.queue.IsCurrent() && m.comparison.HasScene() && !m.comparison.ShowsExport
}

// SelectMask selects the mask at index, or none for NoIndex.
func (m *Masks) SelectMask(index int) {
	m.comparison.MaskIndex = index
	m.session.emitChange(ChangeShot | ChangeView)
}

// SetMaskBox moves the mask at index to box, in baseline pixels, or adds a mask for NoIndex.
func (m *Masks) SetMaskBox(index int, box image.Rectangle) {
	if box.Empty() {
		m.session.toasts.ShowError(errors.New("an ignore region must cover part of the baseline, and this area is only in the capture"))
		m.session.emitChange(ChangeView)
		return
	}
	edit := baseline.MaskEdit{Shot: m.list.Current, Add: new(baseline.NewOwnMask(compare.MaskFromRect(box)))}
	if index != NoIndex {
		original := m.comparison.Masks[index]
		if original.IsExact() {
			m.session.toasts.ShowError(errors.New("an exact change cannot be moved or resized; delete it and ignore the change again"))
			m.session.emitChange(ChangeView)
			return
		}
		edit.Remove = new(original)
		edit.Add = new(original)
		edit.Add.Box = original.Box.WithRect(box, m.comparison.Scene.MaskSize())
		if edit.Add.Box != original.Box {
			edit.Add.Element = baseline.MaskElement{}
		}
	}
	m.ApplyEdit(edit)
}

// SuggestBox returns the box of the baseline that covers captureArea, padded by maskMargin.
func (m *Masks) SuggestBox(captureArea image.Rectangle) image.Rectangle {
	box := m.toBaseline(captureArea)
	if box.Empty() {
		return box
	}
	return box.Inset(-maskMargin).Intersect(image.Rectangle{Max: m.comparison.Scene.MaskSize()})
}

func (m *Masks) toBaseline(captureArea image.Rectangle) image.Rectangle {
	frame := m.comparison.Scene.Frame(true)
	return m.comparison.Scene.MaskFromView(frame, scene.After, frame.ToView(scene.After, captureArea))
}

// CanIgnoreExactly reports whether the selected region has a counterpart in the baseline.
func (m *Masks) CanIgnoreExactly() bool {
	region, found := m.comparison.CurrentRegion()
	item, _ := m.list.CurrentItem()
	return found && m.CanEdit() && region.Measurement.Type != compare.MeasurementBlock && !baseline.IsScaled(item.Result)
}

// IgnoreExactly ignores the selected region only as it looks now. Any other change there still counts.
func (m *Masks) IgnoreExactly() {
	region, _ := m.comparison.CurrentRegion()
	item, _ := m.list.CurrentItem()
	box := compare.MaskFromRect(m.toBaseline(region.Rect()))
	baselines := m.session.service.Baselines
	m.decisions.submitDecision(func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
		mask, err := baselines.NewExactMask(item.Result, box)
		if err != nil {
			return decision.Outcome{}, err
		}
		return service.EditMask(ctx, baseline.MaskEdit{Shot: item.Shot, Add: &mask})
	})
}

// IsUnused reports whether mask, one of Comparison.Masks, has covered no change lately. It is false
// until the runs have been read, which it starts.
func (m *Masks) IsUnused(mask baseline.Mask) bool {
	if len(m.queue.StoredRuns) < baseline.UnusedRunCount {
		return false
	}
	request := usageRequest{Shot: m.list.Current, Masks: m.comparison.Masks, NewestRun: m.queue.StoredRuns[0].ID}
	if key := record.ComputeKey(request); key != m.usageKey {
		m.usageKey = key
		m.unused = nil
		m.loadUsage(request)
	}
	return slices.ContainsFunc(m.unused, mask.Equal)
}

type usageRequest struct {
	Shot      shot.Name
	Masks     []baseline.Mask
	NewestRun record.RunID
}

func (m *Masks) loadUsage(request usageRequest) {
	baselines, key := m.session.service.Baselines, m.usageKey
	runTask(m.session, func(context.Context) ([]baseline.Mask, error) {
		history, err := baselines.LoadMaskHistory()
		isUsed := func(mask baseline.Mask) bool { return !history.IsUnused(request.Shot, mask) }
		return slices.DeleteFunc(slices.Clone(request.Masks), isUsed), err
	}, func(unused []baseline.Mask) {
		if key == m.usageKey && len(unused) > 0 {
			m.unused = unused
			m.session.emitChange(ChangeShot)
		}
	})
}

// IgnoreArea adds a mask over captureArea.
func (m *Masks) IgnoreArea(captureArea compare.Box) {
	m.SetMaskBox(NoIndex, m.SuggestBox(captureArea.Rect()))
}

// IgnoreCurrentRegion adds a mask over the selected region, or over the flaky area that contains it.
func (m *Masks) IgnoreCurrentRegion() {
	region, _ := m.comparison.CurrentRegion()
	item, _ := m.list.CurrentItem()
	area := region.Box
	if index := slices.IndexFunc(item.Flaky, func(flaky compare.Box) bool { return region.Rect().In(flaky.Rect()) }); index >= 0 {
		area = item.Flaky[index]
	}
	m.IgnoreArea(area)
}

// DeleteSelectedMask requires a selected mask.
func (m *Masks) DeleteSelectedMask() {
	m.ApplyEdit(baseline.MaskEdit{Shot: m.list.Current, Remove: new(m.comparison.Masks[m.comparison.MaskIndex])})
}

// ApplyEdit submits edit, and displays its effect before it is written.
func (m *Masks) ApplyEdit(edit baseline.MaskEdit) {
	if edit.IsRename() && edit.Add.Name == edit.Remove.Name {
		m.session.emitChange(ChangeView)
		return
	}
	m.decisions.submitDecision(func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
		return service.EditMask(ctx, edit)
	})
	masks := slices.Clone(m.comparison.Masks)
	selectedIndex := NoIndex
	if edit.Remove != nil {
		masks = slices.DeleteFunc(masks, edit.Remove.Equal)
	}
	if edit.Add != nil && edit.Shot == m.list.Current {
		selectedIndex = len(masks)
		masks = append(masks, *edit.Add)
	}
	m.comparison.Masks = masks
	m.SelectMask(selectedIndex)
}

// AffectedItems returns the item of name, followed by the others that a shared mask in masks covers.
// An element of masks may be nil.
func (m *Masks) AffectedItems(name shot.Name, masks ...*baseline.Mask) []queue.Item {
	items := []queue.Item{m.queue.ItemByName(name)}
	for _, item := range m.queue.Items {
		coversItem := func(mask *baseline.Mask) bool { return mask != nil && mask.Shared && mask.AppliesTo(item.Shot) }
		if item.Shot != name && slices.ContainsFunc(masks, coversItem) {
			items = append(items, item)
		}
	}
	return items
}

// PreviewEdit computes the results that edit would change, and writes nothing.
func (m *Masks) PreviewEdit(edit baseline.MaskEdit, onDone PreviewCallback) context.CancelFunc {
	service := m.session.service
	items := m.AffectedItems(edit.Shot, edit.Add, edit.Remove)
	return startPreview(m.session, func(ctx context.Context) ([]check.Effect, error) {
		return service.Runs.PreviewEdit(ctx, items, check.Edit{Mask: edit})
	}, onDone)
}
