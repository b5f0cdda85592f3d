package redact

import (
	"image"
	"slices"
	"testing"

	"redline/capture/site"
	"redline/compare"
	"redline/compare/align"
	"redline/internal/record"
)

func newResult(t *testing.T, maskText string, captureWidth int) record.Result {
	t.Helper()
	mask, err := compare.ParseMask(maskText)
	if err != nil {
		t.Fatal(err)
	}
	return record.Result{
		Baseline: record.Image{Width: 100, Height: 100},
		Capture:  record.Image{Width: captureWidth, Height: 100},
		Settings: &compare.Settings{Ignore: []compare.Mask{mask}},
	}
}

func TestAFullWidthMaskCoversAWiderCapture(t *testing.T) {
	result := newResult(t, "0,0,100%,10", 150)
	result.Columns = align.NewIdentityLayout(result.Baseline.Size(), result.Capture.Size())
	if actual := FindInCapture(result).Rects; !slices.Equal(actual, []image.Rectangle{image.Rect(0, 0, 150, 10)}) {
		t.Errorf("the ignored areas are %v", actual)
	}
}

func TestAMaskOutsideTheBaselineAppliesToTheCapture(t *testing.T) {
	actual := FindInCapture(newResult(t, "120,0,20,10", 150)).Rects
	if !slices.Equal(actual, []image.Rectangle{image.Rect(120, 0, 140, 10)}) {
		t.Errorf("the ignored areas are %v", actual)
	}
}

func TestTextWithoutLineBoxesIsWithheldOnlyIfSomethingIsIgnored(t *testing.T) {
	content := site.Content{Text: "first\nsecond"}
	if actual := (Areas{}).FilterText(content); actual != content.Text {
		t.Errorf("with no ignored area, the text is %q", actual)
	}
	if actual := FindInCapture(newResult(t, "0,0,5,5", 100)).FilterText(content); actual != "" {
		t.Errorf("with an ignored area, the text is %q", actual)
	}
}
