package report

import (
	"bytes"
	"fmt"
	"image"
	"regexp"
	"slices"

	"redline/compare"
	"redline/compare/raster"
	"redline/internal/queue"
	"redline/internal/record"
)

const (
	// maxCrops keeps a redesigned page, with hundreds of regions, from filling the directory.
	maxCrops = 50
	// cropMargin is the context around a change, in pixels.
	cropMargin = 10
)

var (
	// minCropSize leaves enough around a tiny change to recognize its place.
	minCropSize = image.Pt(56, 40)
	// maxExampleSize keeps a large change legible on its card.
	maxExampleSize = image.Pt(640, 480)

	cropFileNamePattern = regexp.MustCompile(`^(region-[1-9]\d*|cause-[0-9a-f]+)-(before|after)\.png$`)
)

// listCroppedRegions returns the regions that get crops.
func listCroppedRegions(item queue.Item) []compare.Region {
	if !hasDiff(item) {
		return nil
	}
	return item.Regions[:min(len(item.Regions), maxCrops)]
}

// cropPair is two files of one size, which show a change before and after.
type cropPair struct {
	pathPrefix string
	// area is in the capture, and offset leads from the same content in the baseline to it.
	area   image.Rectangle
	offset image.Point
}

func (c cropPair) beforePath() string { return c.pathPrefix + "-before.png" }
func (c cropPair) afterPath() string  { return c.pathPrefix + "-after.png" }

// newCropPair crops box of the item's capture, with a margin.
func newCropPair(item queue.Item, name string, box image.Rectangle, offset image.Point) cropPair {
	area := box.Inset(-cropMargin)
	padding := image.Pt(max(minCropSize.X-area.Dx(), 0), max(minCropSize.Y-area.Dy(), 0)).Div(2)
	area = image.Rectangle{Min: area.Min.Sub(padding), Max: area.Max.Add(padding)}
	// A removed block may lie beyond the edge of the capture.
	bounds := image.Rect(0, 0, item.Width, item.Height).Union(box)
	return cropPair{pathPrefix: getDiffDirectory(item.Shot) + "/" + name, area: area.Intersect(bounds), offset: offset}
}

func newRegionCrop(item queue.Item, index int) cropPair {
	region := item.Regions[index]
	box, offset := region.Rect(), findRegionOffset(item, region)
	if isRemovedBlock(region) {
		box = region.Measurement.Block.Rect().Add(offset)
	}
	return newCropPair(item, fmt.Sprintf("region-%d", index+1), box, offset)
}

func isRemovedBlock(region compare.Region) bool {
	return region.Kind == compare.KindRemoved && region.Measurement.Type == compare.MeasurementBlock
}

// findRegionOffset returns the region's position in the capture minus its position in the baseline.
func findRegionOffset(item queue.Item, region compare.Region) image.Point {
	if isRemovedBlock(region) {
		return region.Rect().Min.Sub(region.Measurement.Block.Rect().Min)
	}
	return findContentOffset(item, region.Box)
}

// findContentOffset is findRegionOffset for any box of the capture.
func findContentOffset(item queue.Item, box compare.Box) image.Point {
	if len(item.Columns) == 0 {
		return image.Point{}
	}
	return item.Columns.OffsetAt(box.Rect().Min)
}

// newExampleCrop crops the example of change, which is on item.
func newExampleCrop(item queue.Item, change record.Cause) cropPair {
	// A move is cropped at one position in both images, where it shows.
	crop := newCropPair(item, "", change.Example.Box.Rect(), image.Point{})
	if index := findExampleRegion(item, change); index >= 0 {
		crop = newRegionCrop(item, index)
	}
	crop.pathPrefix = getDiffDirectory(item.Shot) + "/cause-" + string(change.ID)
	crop.area = crop.area.Intersect(image.Rectangle{Max: maxExampleSize}.Add(crop.area.Min))
	return crop
}

// findExampleRegion returns the index of the example of change among the item's regions, or -1.
func findExampleRegion(item queue.Item, change record.Cause) int {
	return slices.IndexFunc(item.Regions, func(region compare.Region) bool {
		return region.Signature == change.Example.Signature && region.Box == change.Example.Box
	})
}

func (d *Directory) writeCropPair(comparison *compare.Comparison, crop cropPair) error {
	if err := d.writeCrop(crop.beforePath(), comparison.Baseline, crop.area.Sub(crop.offset)); err != nil {
		return err
	}
	return d.writeCrop(crop.afterPath(), comparison.Capture, crop.area)
}

func (d *Directory) writeCrop(file string, source *raster.Image, area image.Rectangle) error {
	var data bytes.Buffer
	if err := compare.EncodePNG(&data, source.Crop(area)); err != nil {
		return err
	}
	return d.createFile(file, data.Bytes())
}
