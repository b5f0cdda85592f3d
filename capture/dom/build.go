package dom

import (
	"cmp"
	_ "embed" // for the scripts
	"image"
	"math"
	"slices"
	"strings"

	"redline/capture/stylesheet"
	"redline/compare"
	"redline/compare/decode"
	"redline/compare/raster"
	"redline/internal/secret"
)

var (
	//go:embed snapshot.js
	snapshotScript string
	//go:embed rules.js
	rulesScript string
)

// BuildScript returns JavaScript that defines the function describeDocument, which returns a Description.
func BuildScript() string { return snapshotScript + rulesScript }

// Rect is in CSS pixels, from the corner of a document's viewport.
type Rect struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Description is the visible part of one document's Area. It may hold secrets.
type Description struct {
	Area     Rect
	Elements []struct {
		Selector, Name, Digest string
		Box                    Rect
		Parent, Style          int
		Clipped                bool
		Rules                  []int
	}
	Texts []struct {
		// FullText is set if Text is only the visible part of a node.
		Text, FullText, Separator string
		Box                       Rect
		Element                   int
	}
	Properties []string
	Styles     [][]string
	Rules      []RuleDescription
	Sheets     []stylesheet.Sheet
}

// Part is a description, and the rectangle of the image that shows its Area.
type Part struct {
	Description
	Target image.Rectangle
}

// Project returns the pixels of the image that show box.
func (p Part) Project(box Rect) image.Rectangle {
	scale := float64(p.Target.Dx()) / p.Area.Width
	toPoint := func(x, y float64) image.Point {
		return image.Pt(int(math.Round((x-p.Area.X)*scale)), int(math.Round((y-p.Area.Y)*scale))).Add(p.Target.Min)
	}
	return image.Rectangle{Min: toPoint(box.X, box.Y), Max: toPoint(box.X+box.Width, box.Y+box.Height)}.Intersect(p.Target)
}

// Build returns the snapshot of parts, without the values of secrets. Only the first part's elements are recorded.
func Build(parts []Part, secrets *secret.Set) (Snapshot, error) {
	main := parts[0]
	snapshot := Snapshot{Properties: main.Properties}
	for _, row := range main.Styles {
		masked := make([]string, len(row))
		for i, value := range row {
			masked[i] = secrets.Mask(value)
		}
		snapshot.Styles = append(snapshot.Styles, masked)
	}
	for _, described := range main.Elements {
		element := Element{
			Name:    secrets.Mask(described.Name),
			Digest:  described.Digest,
			Box:     compare.BoxFromRect(main.Project(described.Box)),
			Clipped: described.Clipped,
			Parent:  described.Parent,
			Style:   described.Style,
		}
		if !secrets.FoundIn(described.Selector) {
			element.Selector = described.Selector
		}
		snapshot.Elements = append(snapshot.Elements, element)
	}
	for partIndex, part := range parts {
		for i, described := range part.Texts {
			run := TextRun{
				Text:      described.Text,
				Separator: described.Separator,
				Box:       compare.BoxFromRect(part.Project(described.Box)),
				Element:   described.Element,
				Clipped:   described.FullText != "",
			}
			if i == 0 {
				run.Separator = "\n"
			}
			if partIndex > 0 {
				run.Element = noElement
			}
			// The visible part of a secret could not be masked.
			if run.Clipped && secrets.FoundIn(described.FullText) {
				snapshot.ShowsSecret = true
				run.Text = ""
			}
			snapshot.Texts = append(snapshot.Texts, run)
		}
	}
	snapshot.removeTexts(func(run TextRun) bool { return run.Text == "" })
	snapshot.maskTexts(secrets)
	snapshot.truncateTexts()
	return snapshot, snapshot.validateIndexes()
}

// SplitLines returns the runs of each line of text.
func (s Snapshot) SplitLines() (lines [][]TextRun) {
	for i, run := range s.Texts {
		if i == 0 || run.Separator == "\n" {
			lines = append(lines, nil)
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], run)
	}
	return lines
}

// JoinRuns returns one run with the text and the bounds of runs, which must not be empty.
func JoinRuns(runs []TextRun) TextRun {
	joined := runs[0]
	var text strings.Builder
	text.WriteString(joined.Text)
	for _, run := range runs[1:] {
		text.WriteString(run.Separator + run.Text)
		joined.Box = compare.BoxFromRect(joined.Box.Rect().Union(run.Box.Rect()))
		joined.Clipped = joined.Clipped || run.Clipped
	}
	joined.Text = text.String()
	return joined
}

// maskTexts joins the runs of a line that has a secret, since that may span several. If one spans lines, it joins all.
func (s *Snapshot) maskTexts(secrets *secret.Set) {
	if len(s.Texts) == 0 || !secrets.FoundIn(JoinRuns(s.Texts).Text) {
		return
	}
	s.ShowsSecret = true
	maskRuns := func(runs []TextRun) []TextRun {
		joined := JoinRuns(runs)
		if !secrets.FoundIn(joined.Text) {
			return runs
		}
		joined.Text = secrets.Mask(joined.Text)
		return []TextRun{joined}
	}
	var masked []TextRun
	for _, line := range s.SplitLines() {
		masked = append(masked, maskRuns(line)...)
	}
	s.Texts = maskRuns(masked)
}

func (s *Snapshot) truncateTexts() {
	remaining := maxTextLength
	for i, run := range s.Texts {
		characters := []rune(run.Text)
		if len(characters) > remaining || i == maxTextRuns-1 {
			s.Texts[i].Text = string(characters[:min(len(characters), remaining)])
			s.Texts[i].Clipped = true
			s.Texts = s.Texts[:i+1]
			s.Truncated = true
			return
		}
		remaining -= len(characters)
	}
}

// removeTexts keeps a removed run's line break or space.
func (s *Snapshot) removeTexts(shouldRemove func(TextRun) bool) {
	var kept []TextRun
	separator := ""
	for _, run := range s.Texts {
		if run.Separator == "\n" {
			separator = run.Separator
		}
		separator = cmp.Or(separator, run.Separator)
		if !shouldRemove(run) {
			run.Separator = separator
			separator = ""
			kept = append(kept, run)
		}
	}
	s.Texts = kept
}

// BindToImage names img as the snapshot's image, and removes the text that it does not show because
// that is covered, or has its background's colour.
func (s *Snapshot) BindToImage(img *raster.Image, pixels decode.PixelHash) {
	s.Pixels = pixels
	s.removeTexts(func(run TextRun) bool { return isUniform(img, run.Box.Rect().Intersect(img.Bounds())) })
}

func isUniform(img *raster.Image, area image.Rectangle) bool {
	if area.Empty() {
		return true
	}
	first := img.Pixel(area.Min.X, area.Min.Y)
	row := make([]raster.Pixel, area.Dx())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		img.ReadRow(row, area.Min.X, y)
		if slices.ContainsFunc(row, func(pixel raster.Pixel) bool { return pixel != first }) {
			return false
		}
	}
	return true
}
