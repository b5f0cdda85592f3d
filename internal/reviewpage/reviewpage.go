// Package reviewpage renders a finished review as HTML. It is apart from package report so that the
// command line does not link html/template.
package reviewpage

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"html/template"
	"image"
	"strings"

	"redline/assets"
	"redline/compare"
	"redline/compare/raster"
	"redline/internal/format"
	"redline/internal/overview"
	"redline/internal/parallel"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// These size the crop of a remark, in image pixels.
var (
	minCropSize = image.Pt(440, 200)
	maxCropSize = image.Pt(2880, 2400)
)

const cropMargin = 32

// reviewPage is the data of assets.ReviewPage.
type reviewPage struct {
	Title, Details, Verdict, Counts string
	HasObjections                   bool
	Sections                        []remarkSection
	Approvals                       []approvalRow
	Undecided                       string
}

type remarkSection struct {
	Heading string
	Remarks []remarkCard
}

type remarkCard struct {
	overview.Remark
	Title, ShotList string
	Crops           []crop
}

type approvalRow struct{ Title, ShotList string }

// crop is one side of a remark. Source is empty if the shot has no such image.
type crop struct {
	Label  string
	Source template.URL
	Size   image.Point
	// Outline is the remark's box within the crop.
	Outline image.Rectangle
}

// RenderPage returns a finished review as one HTML file, with its crops embedded and no script.
func RenderPage(ctx context.Context, projectStore *store.Store, summary overview.Summary) ([]byte, error) {
	page := reviewPage{
		Title:         format.ReviewTitle(summary.Subject),
		Details:       strings.Join(format.ListReviewDetails(summary.Subject), " · "),
		Verdict:       format.ReviewVerdict(summary),
		Counts:        format.ReviewCounts(summary),
		HasObjections: len(summary.Objections) > 0,
		Undecided:     formatPlainShotList(summary.UndecidedShots),
	}
	objections, objectionsErr := newRemarkCards(ctx, projectStore, summary.Objections)
	comments, commentsErr := newRemarkCards(ctx, projectStore, summary.Comments)
	layout, parseErr := template.New("review").Parse(assets.ReviewPage)
	if err := errors.Join(objectionsErr, commentsErr, parseErr); err != nil {
		return nil, err
	}
	page.Sections = []remarkSection{{"Objections", objections}, {"Comments", comments}}
	for _, approval := range summary.Approvals {
		page.Approvals = append(page.Approvals, approvalRow{format.DescribeEntry(approval.Entry), formatPlainShotList(approval.Shots)})
	}
	var out bytes.Buffer
	err := layout.Execute(&out, page)
	return out.Bytes(), err
}

func formatPlainShotList(names []shot.Name) string {
	return format.ShotList(names, func(name string) string { return name })
}

func newRemarkCards(ctx context.Context, projectStore *store.Store, remarks []overview.Remark) ([]remarkCard, error) {
	cards := make([]remarkCard, len(remarks))
	errs := make([]error, len(remarks))
	parallel.For(len(remarks), func(i int) {
		if ctx.Err() != nil {
			return
		}
		remark := remarks[i]
		var crops []crop
		crops, errs[i] = newCrops(projectStore, remark)
		cards[i] = remarkCard{
			Remark: remark, Title: format.DescribeRemark(remark), ShotList: formatPlainShotList(remark.Shots),
			Crops: crops,
		}
	})
	return cards, errors.Join(append(errs, ctx.Err())...)
}

func newCrops(projectStore *store.Store, remark overview.Remark) ([]crop, error) {
	decodeImage := func(stored record.Image) (*raster.Image, error) {
		if stored.Width == 0 {
			return nil, nil
		}
		return projectStore.DecodeImage(stored)
	}
	baseline, baselineErr := decodeImage(remark.Baseline)
	capture, captureErr := decodeImage(remark.Capture)
	err := errors.Join(baselineErr, captureErr)
	if err == nil && baseline != nil && capture != nil {
		baseline, capture, err = compare.ScalePair(baseline, capture, remark.Settings)
	}
	if err != nil {
		return nil, err
	}
	before, beforeErr := newCrop("Before", baseline, remark.Example.BaselineBox)
	after, afterErr := newCrop("After", capture, remark.Example.Box)
	return []crop{before, after}, errors.Join(beforeErr, afterErr)
}

// newCrop cuts out the part of decoded, which may be nil, around box or, for a zero box, at its top.
func newCrop(label string, decoded *raster.Image, box compare.Box) (crop, error) {
	if decoded == nil {
		return crop{Label: label}, nil
	}
	area := selectCropArea(box.Rect(), decoded.Bounds())
	var png bytes.Buffer
	err := compare.EncodePNG(&png, decoded.Crop(area))
	source := template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png.Bytes()))
	result := crop{Label: label, Source: source, Size: area.Size()}
	if box != (compare.Box{}) {
		const outlineMargin = 6
		result.Outline = box.Rect().Inset(-outlineMargin).Sub(area.Min)
	}
	return result, err
}

// selectCropArea returns an area of bounds that is never empty, even if box lies outside it.
func selectCropArea(box, bounds image.Rectangle) image.Rectangle {
	if box == (image.Rectangle{}) {
		return bounds.Intersect(image.Rectangle{Max: maxCropSize})
	}
	box = box.Inset(-cropMargin)
	size := image.Pt(
		min(max(box.Dx(), minCropSize.X), maxCropSize.X, bounds.Dx()),
		min(max(box.Dy(), minCropSize.Y), maxCropSize.Y, bounds.Dy()),
	)
	origin := box.Min.Add(box.Max).Sub(size).Div(2)
	origin.X = max(min(origin.X, bounds.Dx()-size.X), 0)
	origin.Y = max(min(origin.Y, bounds.Dy()-size.Y), 0)
	return image.Rectangle{Max: size}.Add(origin)
}
