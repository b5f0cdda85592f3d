package check

import (
	"cmp"
	"fmt"
	"image"
	"image/png"
	"testing"

	"redline/capture/dom"
	"redline/compare"
	"redline/internal/advisor"
	"redline/internal/baseline"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/source"
	"redline/internal/testpage"
)

// label is a page with one element, whose text is drawn as a block.
type label struct {
	box  image.Rectangle
	text string
	// inkWidth is that of the block, and color its value.
	inkWidth int
	color    uint32
	tag      string
}

type labelFixture struct {
	*testing.T
	evaluator *Evaluator
}

func newLabelFixture(t *testing.T) labelFixture {
	opened, err := project.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	snapshot, err := opened.LoadSnapshot(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return labelFixture{t, NewEvaluator(snapshot, advisor.Options{})}
}

// storeLabel stores the image of page with its DOM snapshot.
func (f labelFixture) storeLabel(page label) record.Image {
	canvas := image.NewNRGBA(image.Rect(0, 0, 300, 200))
	textBox := page.box.Inset(4)
	testpage.FillRect(canvas, canvas.Rect, testpage.ColorFromHex(0xFFFFFF))
	testpage.FillRect(canvas, image.Rect(0, 150, 300, 160), testpage.ColorFromHex(0x008080))
	testpage.FillRect(canvas, page.box, testpage.ColorFromHex(0xCCCCCC))
	testpage.FillRect(canvas, image.Rect(0, 0, page.inkWidth, 8).Add(textBox.Min), testpage.ColorFromHex(page.color))
	stored, err := f.evaluator.snapshot.Store.PutVerifiedImage("label.png", testpage.EncodePNG(canvas, png.BestSpeed))
	if err == nil {
		err = f.evaluator.snapshot.Images.StoreDOMSnapshot(stored, dom.Snapshot{
			Properties: []string{"color"},
			Styles:     [][]string{{"black"}, {fmt.Sprintf("#%06x", page.color)}},
			Elements: []dom.Element{
				{Name: "html", Box: compare.BoxFromRect(canvas.Rect), Parent: -1},
				{Name: cmp.Or(page.tag, "b") + ".clock", Selector: ".clock", Box: compare.BoxFromRect(page.box), Style: 1},
			},
			Texts: []dom.TextRun{{Text: page.text, Box: compare.BoxFromRect(textBox), Element: 1}},
		})
	}
	if err != nil {
		f.Fatal(err)
	}
	return stored
}

func TestAMaskFollowsItsElement(t *testing.T) {
	f := newLabelFixture(t)
	original := label{box: image.Rect(20, 20, 100, 44), text: "10:00", inkWidth: 30}
	before := f.storeLabel(original)
	element, _ := baseline.LoadElementDiff(f.evaluator.snapshot.Store, before, before).FindInBaseline(image.Pt(30, 30))
	edited := label{box: original.box, text: "11:11", inkWidth: 50}
	moved := label{box: image.Rect(150, 60, 260, 90), text: "11:11", inkWidth: 50}
	recolored := label{box: original.box, text: "11:11", inkWidth: 50, color: 0xFF0000}
	for name, test := range map[string]struct {
		capture    label
		isTextOnly bool
		expected   compare.Status
	}{
		"the element moved and grew": {moved, false, compare.Match},
		"the element was recoloured": {recolored, false, compare.Match},
		"the text was edited":        {edited, true, compare.Match},
		"the text was recoloured":    {recolored, true, compare.Changed},
		"the text's element grew":    {label{box: image.Rect(20, 20, 140, 44), text: "10:00", inkWidth: 30}, true, compare.Changed},
	} {
		mask, err := baseline.NewElementMask(element.Before, test.isTextOnly)
		if err != nil {
			t.Fatal(err)
		}
		seal, err := baseline.ParseSeal(baseline.Seal{}.WithOwnMasks([]baseline.Mask{mask}).Text())
		if err != nil || !seal.HasIntactMasks() {
			t.Fatalf("%s: the seal %+v is not intact (error: %v)", name, seal, err)
		}
		reference := baseline.State{Shot: "label", Image: before, Seal: seal}
		reference.Settings.Settings = compare.DefaultSettings()
		reference.Settings.Ignore = seal.ResolveMasks(nil)
		result := f.evaluator.EvaluatePixels(source.NewPair(reference, record.Capture{Image: f.storeLabel(test.capture)}))
		if result.Status != test.expected || len(result.TextChanges) > 0 {
			t.Errorf("%s: got %s with %+v, expected %s", name, result.Status, result.TextChanges, test.expected)
		}
	}
}

func TestRedrawnTextMatchesOnlyWithEqualSnapshots(t *testing.T) {
	f := newLabelFixture(t)
	box := image.Rect(20, 20, 100, 44)
	for name, test := range map[string]struct {
		tag, text string
		color     uint32
		expected  compare.Status
	}{
		"equal":      {"b", "10:00", 0, compare.Match},
		"recoloured": {"b", "10:00", 0x010101, compare.Redrawn},
		"edited":     {"b", "10.00", 0, compare.Redrawn},
		"a canvas":   {"canvas", "10:00", 0, compare.Redrawn},
	} {
		result := record.Result{
			Baseline: f.storeLabel(label{box: box, text: "10:00", inkWidth: 30, tag: test.tag}),
			Capture:  f.storeLabel(label{box: box, text: test.text, inkWidth: 31, color: test.color, tag: test.tag}),
			Result:   compare.Result{Status: compare.Redrawn, Verdict: compare.VerdictWarn},
		}
		pair, _ := f.evaluator.loadSnapshots(result)
		if err := pair.acceptRedrawnText(&result); err != nil || result.Status != test.expected {
			t.Errorf("%s: got %s (error: %v), expected %s", name, result.Status, err, test.expected)
		}
	}
}
