package browser

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"redline/capture/dom"
	"redline/capture/site"
	"redline/internal/record"
)

const (
	// maxImageSide limits a screenshot's width and height, in device pixels.
	maxImageSide = 60_000
	// maxFrames is how many frames are taken to find two equal ones in a row.
	maxFrames = 6
	// earlierFrameCount is how many frames before the last are returned for a page that never settled.
	earlierFrameCount = 2
)

// cssRect is a rectangle in CSS pixels, from the corner of the viewport.
type cssRect dom.Rect

func (a cssRect) intersectWith(to cssRect) cssRect {
	x, y := max(a.X, to.X), max(a.Y, to.Y)
	return cssRect{x, y, min(a.X+a.Width, to.X+to.Width) - x, min(a.Y+a.Height, to.Y+to.Height) - y}
}

func (a cssRect) unionWith(other cssRect) cssRect {
	x, y := min(a.X, other.X), min(a.Y, other.Y)
	return cssRect{x, y, max(a.X+a.Width, other.X+other.Width) - x, max(a.Y+a.Height, other.Y+other.Height) - y}
}

// toDocument returns the rectangle relative to the corner of page.
func (a cssRect) toDocument(page cssRect) cssRect {
	return cssRect{a.X - page.X, a.Y - page.Y, a.Width, a.Height}
}

// screenshot is a page's state at one time.
type screenshot struct {
	// frames has one PNG, or several if the page never settled.
	frames   [][]byte
	snapshot dom.Snapshot
	problems []record.PageProblem
}

// freezeOptions is the argument of the freeze command.
type freezeOptions struct {
	FullPage       bool `json:"fullPage"`
	CropsToContent bool `json:"cropsToContent"`
}

// frozenDocument is the reply of the freeze command.
type frozenDocument struct {
	// Clip is the part of Page to show. It is nil if that is outside the page.
	Page cssRect
	Clip *cssRect
	// FrameOverflow is the height by which an iframe must grow to show the whole document.
	FrameOverflow int
	documentProblems
}

// takeScreenshot captures the page's current state. With isStory, a full page is cropped to its content.
func (t *tab) takeScreenshot(framing site.Framing, isStory bool) (screenshot, error) {
	defer func() {
		for _, frame := range t.listFrames() {
			_, _ = runCommand[struct{}](t, frame, "unfreeze", nil) // the next step reports the same error
		}
	}()
	if framing.Element != "" {
		if err := t.selectElement(framing.Element); err != nil {
			return screenshot{}, fmt.Errorf("the element %q cannot be shown: %w", framing.Element, err)
		}
	}
	if err := t.applyFraming(framing); err != nil {
		return screenshot{}, err
	}
	fullPage := framing.ExceedsViewport()
	document, err := t.freezePage(freezeOptions{FullPage: fullPage, CropsToContent: isStory && fullPage})
	if err != nil {
		return screenshot{}, t.simplifyError(err)
	}
	clip := *document.Clip
	if side := max(clip.Width, clip.Height) * t.variant.device.DeviceScaleFactor; side > maxImageSide {
		return screenshot{}, fmt.Errorf("the screenshot would be %.0f px long, and the limit is %d; capture the viewport or an element instead",
			side, maxImageSide)
	}
	frames, err := t.captureFrames(buildScreenshotOptions(fullPage, document.Page, clip))
	if err != nil {
		return screenshot{}, err
	}
	size, err := png.DecodeConfig(bytes.NewReader(frames[len(frames)-1]))
	if err != nil {
		return screenshot{}, err
	}
	composed := composition{frames: frames, bounds: image.Rect(0, 0, size.Width, size.Height)}
	composed.parts, err = t.describeArea(clip, composed.bounds, dom.MaxElements)
	if err == nil && fullPage {
		err = t.addTiles(&composed, framing, clip.toDocument(document.Page))
	}
	if err != nil {
		return screenshot{}, t.simplifyError(err)
	}
	snapshot, err := dom.Build(composed.parts, t.secrets)
	snapshot.AddRules(composed.parts[0].Description, t.newStyleLocator(), t.secrets)
	snapshot.CoversFrames = true
	snapshot.ShowsSecret = snapshot.ShowsSecret || composed.hasSecretInPatch
	return screenshot{frames: composed.frames, snapshot: snapshot, problems: t.listProblems(document.documentProblems)}, err
}

// buildScreenshotOptions returns the options that capture the part clip of page.
func buildScreenshotOptions(fullPage bool, page, clip cssRect) playwright.PageScreenshotOptions {
	options := playwright.PageScreenshotOptions{Caret: playwright.ScreenshotCaretInitial, FullPage: &fullPage}
	if clip != page {
		options.Clip = new(playwright.Rect(clip.toDocument(page)))
	}
	return options
}

// captureFrames returns the first frame that is seen twice in a row, or else the last few.
func (t *tab) captureFrames(options playwright.PageScreenshotOptions) ([][]byte, error) {
	var frames [][]byte
	for i := range maxFrames {
		frame, err := t.page.Screenshot(options)
		if err != nil {
			return nil, fmt.Errorf("the screenshot failed: %w", t.simplifyError(err))
		}
		if i > 0 && bytes.Equal(frames[i-1], frame) {
			return [][]byte{frame}, nil
		}
		if i == 1 {
			_ = t.stopClosedRootMotion() // the remaining frames show whether the page has settled
		}
		frames = append(frames, frame)
	}
	return frames[len(frames)-earlierFrameCount-1:], nil
}

// selectElement scrolls the first visible match of selector into view, and makes it the subject of the screenshot.
func (t *tab) selectElement(selector string) error {
	selector, err := t.replies.Fill(selector)
	if err != nil {
		return err
	}
	element, err := t.waitForVisible(selector)
	if err != nil {
		return err
	}
	if err := element.ScrollIntoViewIfNeeded(); err != nil {
		return t.simplifyError(err)
	}
	if err := t.settlePage(0); err != nil {
		return err
	}
	_, err = element.Evaluate("element => __redline.setTarget(element)", nil)
	return t.simplifyError(err)
}

// applyFraming hides and masks the elements that framing selects.
func (t *tab) applyFraming(framing site.Framing) error {
	if err := t.applySelectors("hide", framing.Hide); err != nil {
		return err
	}
	return t.applySelectors("mask", framing.Mask)
}

// applySelectors runs command, which is "mask" or "hide", on the matches of selectors in every frame.
func (t *tab) applySelectors(command string, selectors []string) error {
	defer t.startWatchdog()()
	for _, selector := range selectors {
		filled, err := t.replies.Fill(selector)
		if err != nil {
			return err
		}
		for i, frame := range t.listFrames() {
			_, err := frame.Locator(filled).EvaluateAll("elements => __redline." + command + "(elements)")
			if err != nil && i == 0 {
				return fmt.Errorf("the %s selector %q cannot be used: %w", command, selector, t.simplifyError(err))
			}
		}
	}
	return nil
}

// freezePage stops the page's motion, and lays it out for the screenshot.
func (t *tab) freezePage(options freezeOptions) (frozenDocument, error) {
	var frameErrors []string
	hasGrownFrame := false
	// A frame is laid out before its parent, which needs its height. It may be detached at any time.
	for _, frame := range slices.Backward(t.listFrames()[1:]) {
		document, _ := runCommand[frozenDocument](t, frame, "freeze", freezeOptions{FullPage: options.FullPage})
		if document.FrameOverflow > 0 {
			t.setFrameOverflow(frame, document.FrameOverflow)
			hasGrownFrame = true
		}
		if strings.HasPrefix(frame.URL(), formatOrigin(t.base)+"/") {
			frameErrors = append(frameErrors, document.Errors...)
		}
	}
	document, err := runCommand[frozenDocument](t, t.page.MainFrame(), "freeze", options)
	if err == nil && document.Clip == nil {
		err = errors.New("the element to show is outside the page")
	}
	if viewport := t.variant.device.Viewport; err == nil && hasGrownFrame {
		t.waitForFramePaint(cssRect{Width: float64(viewport.Width), Height: float64(viewport.Height)})
	}
	document.Errors = append(document.Errors, frameErrors...)
	return document, err
}

func (t *tab) setFrameOverflow(frame playwright.Frame, overflow int) {
	defer t.startWatchdog()()
	if owner, err := frame.FrameElement(); err == nil {
		_, _ = owner.Evaluate("(element, overflow) => window.__redline?.setFrameOverflow(element, overflow)", overflow)
	}
}
