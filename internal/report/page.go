package report

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"image"
	"slices"
	"strings"
	"unicode/utf8"

	"redline/assets"
	"redline/compare"
	"redline/internal/format"
	"redline/internal/overview"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// pageData is what report.html's script draws. It reaches the page only as JSON, and the document only
// as text nodes.
type pageData struct {
	Title       string          `json:"title"`
	Verdict     compare.Verdict `json:"verdict"`
	VerdictText string          `json:"verdict_text"`
	Headline    string          `json:"headline"`
	Metadata    []string        `json:"metadata"`
	Caveats     []string        `json:"caveats"`
	Cards       []pageCard      `json:"cards"`
	Shots       []pageShot      `json:"shots"`
}

type pageShot struct {
	Name shot.Name `json:"name"`
	// ShortName is for a heading. A row of the list has RowTitle above Directory.
	ShortName string       `json:"short_name"`
	RowTitle  string       `json:"row_title"`
	Directory string       `json:"directory,omitempty"`
	Label     string       `json:"label"`
	Summary   string       `json:"summary"`
	Pixels    string       `json:"pixels,omitempty"`
	Sides     [2]string    `json:"sides"`
	Baseline  pageImage    `json:"baseline,omitzero"`
	Capture   pageImage    `json:"capture,omitzero"`
	Diff      pageImage    `json:"diff,omitzero"`
	Changes   []pageChange `json:"changes,omitempty"`
	// MainChange is the index of the most important of Changes.
	MainChange int             `json:"main_change,omitempty"`
	Assertions []pageAssertion `json:"assertions,omitempty"`
	// Evidence says what the assertions were checked against.
	Evidence string `json:"evidence,omitempty"`
}

type pageAssertion struct {
	record.Assertion
	Outcome string `json:"outcome"`
}

// pageImage has the size at which it was compared.
type pageImage struct {
	File   string `json:"file"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// pageChange is a region or, in a shot that has none, a move or a redrawn glyph.
type pageChange struct {
	compare.Box
	BaselineBox compare.Box    `json:"baseline_box"`
	Sentence    string         `json:"sentence"`
	Card        record.CauseID `json:"card"`
	Before      pageImage      `json:"before,omitzero"`
	After       pageImage      `json:"after,omitzero"`
}

func renderPage(subject overview.Subject, report queue.Report, cards overviewCards) ([]byte, error) {
	// json.Marshal escapes < and >, so no name can close the script element that holds the data.
	data, err := json.Marshal(newPageData(subject, report, cards))
	if err != nil {
		return nil, err
	}
	// A browser normalizes line endings before it hashes a script.
	script := strings.ReplaceAll(assets.ReportScript, "\r\n", "\n")
	scriptHash := sha256.Sum256([]byte(script))
	placeholders := strings.NewReplacer(
		"{{style}}", assets.ReportStyle,
		"{{script}}", script,
		"{{script-hash}}", base64.StdEncoding.EncodeToString(scriptHash[:]),
		"{{data}}", string(data),
	)
	return []byte(placeholders.Replace(assets.ReportPage)), nil
}

func newPageData(subject overview.Subject, report queue.Report, cards overviewCards) pageData {
	run := report.Run
	data := pageData{
		Title:       format.ReviewTitle(subject),
		Verdict:     report.Verdict,
		VerdictText: format.RunVerdict(run),
		Headline:    cards.formatHeadline(run),
		Metadata:    listMetadata(run),
		Caveats:     listCaveats(report),
		Cards:       cards.cards,
		Shots:       make([]pageShot, len(report.Results)),
	}
	if data.Title != subject.Project {
		data.Metadata = slices.Insert(data.Metadata, 0, subject.Project)
	}
	if !run.Shard.IsWhole() {
		data.Metadata = append(data.Metadata, "shard "+run.Shard.String())
	}
	for i, item := range report.Results {
		data.Shots[i] = newPageShot(item, cards)
	}
	return data
}

// maxRowTitleLength is about the number of characters that fit beside a row's badge.
const maxRowTitleLength = 24

func newPageShot(item queue.Item, cards overviewCards) pageShot {
	labels := cards.labels
	entry := pageShot{
		Name:      item.Shot,
		ShortName: labels.Label(item.Shot),
		RowTitle:  labels.Abbreviate(item.Shot, func(label string) bool { return utf8.RuneCountInString(label) <= maxRowTitleLength }),
		Directory: labels.DirectoryLabel(item.Shot.Directory()),
		Label:     formatLabel(item),
		Summary:   format.ResultSummary(item.Result),
		Sides:     format.SideLabels(item.Reference),
		Evidence:  format.AssertionEvidence(item.AssertionCall),
	}
	entry.Baseline, entry.Capture = newPageImages(item)
	if variant := item.Shot.Variant(); variant != "" {
		entry.RowTitle += "@" + string(variant)
	}
	if changed := format.ChangedPixels(item.Result.Result); !strings.Contains(entry.Summary, changed) {
		entry.Pixels = changed
	}
	for _, assertion := range item.Assertions {
		entry.Assertions = append(entry.Assertions, pageAssertion{Assertion: assertion, Outcome: format.Finding(assertion.Finding)})
	}
	if hasDiff(item) {
		entry.Diff = pageImage{File: getDiffDirectory(item.Shot) + "/" + compare.DiffFileName, Width: item.Width, Height: item.Height}
		entry.Changes = listPageChanges(item, cards)
	}
	if len(item.Regions) > 0 {
		mainBox := item.FindMainRegion().Box
		entry.MainChange = slices.IndexFunc(item.Regions, func(region compare.Region) bool { return region.Box == mainBox })
	}
	return entry
}

func listPageChanges(item queue.Item, cards overviewCards) []pageChange {
	var changes []pageChange
	addChange := func(box compare.Box, offset image.Point, sentence string, signature compare.Signature) {
		baselineBox := compare.BoxFromRect(box.Rect().Sub(offset))
		changes = append(changes, pageChange{Box: box, BaselineBox: baselineBox, Sentence: sentence, Card: cards.findCardID(item.Shot, signature)})
	}
	for _, region := range item.Regions {
		addChange(region.Box, findRegionOffset(item, region), region.Describe(), region.Signature)
	}
	for i := range listCroppedRegions(item) {
		changes[i].Before, changes[i].After = newCropImages(newRegionCrop(item, i))
	}
	if len(changes) > 0 {
		return changes
	}
	for _, glyph := range item.RedrawnGlyphs {
		addChange(glyph.Box, findContentOffset(item, glyph.Box), compare.RedrawnDescription, compare.RedrawnSignature)
	}
	for _, move := range item.Moves {
		addChange(move.Box, image.Pt(move.DX, move.DY), move.Describe(), move.Signature())
	}
	return changes
}

func newCropImages(crop cropPair) (before, after pageImage) {
	size := crop.area.Size()
	return pageImage{crop.beforePath(), size.X, size.Y}, pageImage{crop.afterPath(), size.X, size.Y}
}

func newPageImages(item queue.Item) (before, after pageImage) {
	baseline, capture := getIncludedImages(item)
	return newPageImage(item, baseline), newPageImage(item, capture)
}

func newPageImage(item queue.Item, stored record.Image) pageImage {
	if stored.Width == 0 {
		return pageImage{}
	}
	settings := item.EffectiveSettings()
	if (settings.Fit || settings.Size == compare.SizeScale) && item.Width > 0 {
		return pageImage{File: stored.ReportPath(), Width: item.Width, Height: stored.Height * item.Width / stored.Width}
	}
	return pageImage{File: stored.ReportPath(), Width: stored.Width, Height: stored.Height}
}
