package browser

import (
	"image"

	"github.com/mxschmitt/playwright-go"

	"redline/capture/dom"
)

// describeArea returns what the main frame, and then each other frame, shows in clip. target is the
// rectangle of the screenshot that shows clip.
func (t *tab) describeArea(clip cssRect, target image.Rectangle, maxElements int) ([]dom.Part, error) {
	description, err := t.describeFrame(t.page.MainFrame(), clip, maxElements)
	if err != nil {
		return nil, err
	}
	parts := []dom.Part{{Description: description, Target: target}}
	for _, frame := range t.listFrames()[1:] {
		box := t.measureFrame(frame)
		visible := box.intersectWith(clip)
		if visible.Width <= 0 || visible.Height <= 0 {
			continue
		}
		// A frame may be detached at any time.
		if description, err := t.describeFrame(frame, visible.toDocument(box), 0); err == nil {
			parts = append(parts, dom.Part{Description: description, Target: parts[0].Project(dom.Rect(visible))})
		}
	}
	return parts, nil
}

func (t *tab) describeFrame(frame playwright.Frame, area cssRect, maxElements int) (dom.Description, error) {
	options := struct {
		Area          cssRect           `json:"area"`
		MaxElements   int               `json:"maxElements"`
		ForeignSheets map[string]string `json:"foreignSheets"`
	}{Area: area, MaxElements: maxElements}
	if maxElements > 0 {
		options.ForeignSheets = styleLoader{t}.readForeignSheets()
	}
	return runCommand[dom.Description](t, frame, "describe", options)
}

// measureFrame returns the bounds of an iframe, which are empty if it is hidden or masked.
func (t *tab) measureFrame(frame playwright.Frame) cssRect {
	defer t.startWatchdog()()
	owner, err := frame.FrameElement()
	if err != nil {
		return cssRect{}
	}
	box, _ := owner.BoundingBox()
	if isShown, _ := owner.Evaluate("element => window.__redline?.shows(element)"); box == nil || isShown == false {
		return cssRect{}
	}
	return cssRect(*box)
}

// truncateRunes returns at most the first maxRunes runes of text.
func truncateRunes(text string, maxRunes int) string {
	for offset := range text {
		maxRunes--
		if maxRunes < 0 {
			return text[:offset]
		}
	}
	return text
}
