package source

import (
	"fmt"
	"image"
	"slices"

	"redline/capture/site"
	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/redact"
	"redline/store"
)

// checkRepeatable captures a failing shot once more, and returns how the two captures differ, if they do.
func (v siteVisitor) checkRepeatable(result record.Result, screenshot site.Shot) (record.Reason, error) {
	second, err := v.storeScreenshot(screenshot.Retake())
	if err != nil {
		return record.Reason{}, err
	}
	if second.Width == 0 {
		return record.Reason{Code: record.ReasonRecaptureFailed, Detail: fmt.Sprint(second.Err)}, nil
	}
	settings := result.EffectiveSettings()
	settings.Ignore = baseline.FollowMasks(settings.Ignore, result)
	if settings.Size == compare.SizeStrict && second.Size() != result.Capture.Size() {
		return record.Reason{Code: record.ReasonSizesDiffer}, nil
	}
	captures := record.Result{Baseline: result.Capture, Capture: second.Image}
	captures.Result, err = v.snapshot.Images.CompareImages(captures.Baseline, captures.Capture, settings)
	if err != nil || !captures.NeedsReview() {
		return record.Reason{}, err
	}
	return explainDifference(v.snapshot.Store, captures), nil
}

// checkSettled compares the last frames of a page that kept changing, under the settings of its result.
// If one differs from the shot, it returns that frame and the reason that the shot is unstable.
func (v siteVisitor) checkSettled(result record.Result, screenshot site.Shot) (record.Capture, record.Reason, error) {
	if len(screenshot.EarlierFrames) == 0 || result.Status == compare.Errored {
		return record.Capture{}, record.Reason{}, nil
	}
	settings := result.EffectiveSettings()
	settings.Ignore = nil
	for _, rect := range redact.FindInCapture(result).Rects {
		settings.Ignore = append(settings.Ignore, compare.MaskFromRect(rect))
	}
	for _, encoded := range screenshot.EarlierFrames {
		screenshot.PNG = encoded
		frame, err := v.storeScreenshot(screenshot)
		if err != nil {
			return record.Capture{}, record.Reason{}, err
		}
		frames := record.Result{Baseline: frame.Image, Capture: result.Capture}
		frames.Result, err = v.snapshot.Images.CompareImages(frames.Baseline, frames.Capture, settings)
		// An error, such as two sizes under size: strict, is no evidence that they agree.
		framesAgree := err == nil && !frames.NeedsReview()
		if !framesAgree {
			reason := explainDifference(v.snapshot.Store, frames)
			reason.Code = record.ReasonNeverSettled
			return frame, reason, nil
		}
	}
	return record.Capture{}, record.Reason{}, nil
}

// explainDifference returns the reason for a result whose images are two captures of one build.
func explainDifference(projectStore *store.Store, result record.Result) record.Reason {
	if result.Baseline.Path == "" || result.Capture.Path == "" {
		return record.Reason{Code: record.ReasonCapturedOnce}
	}
	reason := record.Reason{Code: record.ReasonCapturesDiffer}
	for _, element := range findChangedElements(projectStore, result) {
		reason.Elements = append(reason.Elements, record.UnstableElement{Selector: element.Selector, Resized: element.resized})
	}
	return reason
}

// changedElement is a page element that differs between two captures.
type changedElement struct {
	site.Element
	resized bool
}

// findChangedElements returns, once each, the elements that account for a result's regions.
func findChangedElements(projectStore *store.Store, result record.Result) []changedElement {
	firstPage, _ := project.LoadPageContent(projectStore, result.Baseline)
	secondPage, _ := project.LoadPageContent(projectStore, result.Capture)
	firstBoxes := map[string]image.Rectangle{}
	for _, element := range firstPage.Elements {
		firstBoxes[element.Selector] = element.Box.Rect()
	}
	var elements []changedElement
	for _, region := range result.Regions {
		var changed changedElement
		changed.Element, _ = secondPage.FindElement(region.Box)
		// An element is listed after its ancestors, which only grow with it, so the last match is the cause.
		for _, element := range secondPage.Elements {
			box := element.Box.Rect()
			firstBox, existed := firstBoxes[element.Selector]
			bothExtents := box.Union(firstBox.Add(box.Min.Sub(firstBox.Min)))
			if existed && firstBox.Size() != box.Size() && bothExtents.Overlaps(region.Rect()) {
				changed = changedElement{Element: element, resized: true}
			}
		}
		if changed.Selector != "" && !slices.Contains(elements, changed) {
			elements = append(elements, changed)
		}
	}
	return elements
}

// maxMaskedFraction keeps a proposed mask from hiding regressions on much of a page.
const maxMaskedFraction = 1.0 / 3

// ProposeSelectors returns the selectors to mask, and those to hide, for a self-check's unstable items.
func ProposeSelectors(projectStore *store.Store, items []queue.Item) (mask, hide []string) {
	for _, item := range items {
		if item.Status != compare.Unstable {
			continue
		}
		for _, element := range findChangedElements(projectStore, item.Result) {
			switch {
			case float64(element.Box.Width*element.Box.Height) > maxMaskedFraction*float64(item.Width*item.Height):
			case element.resized:
				hide = append(hide, element.Selector)
			default:
				mask = append(mask, element.Selector)
			}
		}
	}
	slices.Sort(mask)
	slices.Sort(hide)
	return slices.Compact(mask), slices.Compact(hide)
}
