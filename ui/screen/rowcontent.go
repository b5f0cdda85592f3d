package screen

import (
	"image"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/format"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// rowContent is what a row of the sidebar displays.
type rowContent struct {
	title, detail string
	// fullTitle is the name that title is short for. If isBaseLabel is set, title may be abbreviated further.
	fullTitle   string
	isBaseLabel bool
	titleStyle  widgets.TextStyle
	leadingIcon theme.Icon
	indicator   theme.Indicator
	thumbnail   record.Image
	// thumbnailBox is the area of thumbnail to center on, or empty for its top.
	thumbnailBox image.Rectangle
}

func describeRow(app *state.App, row state.Row) rowContent {
	labels := app.Session.Labels
	switch {
	case row.Kind == state.RowHeading:
		return rowContent{title: row.Title, titleStyle: widgets.HeadingText}
	case row.Kind == state.RowDirectory:
		return describeDirectoryRow(row, labels)
	case app.Session.IsBaselinesScreen():
		return describeBaselineRow(app.Baselines.Items[row.Index], labels)
	}
	return describeItemRow(app.Queue.Items[row.Index], labels)
}

func describeDirectoryRow(row state.Row, labels shot.Labels) rowContent {
	content := rowContent{title: labels.DirectoryLabel(row.Title), fullTitle: row.Title, titleStyle: widgets.StrongText, leadingIcon: theme.IconDown}
	if row.Collapsed {
		content.title += labelSeparator + format.Number(len(row.Shots))
		content.leadingIcon = theme.IconRight
		content.indicator = theme.VerdictIndicator(row.Verdict)
	}
	return content
}

func describeBaselineRow(info baseline.Info, labels shot.Labels) rowContent {
	content := rowContent{
		title: labels.Label(info.Shot.WithVariant("")), fullTitle: string(info.Shot),
		titleStyle: widgets.BodyText, thumbnail: info.Image,
	}
	if info.Status == baseline.StatusApproved {
		content.detail = formatAttribution(info.Approval.Attribution)
	} else {
		content.indicator = baselineIndicators[info.Status]
		content.detail = content.indicator.Label
	}
	return content
}

func describeItemRow(item queue.Item, labels shot.Labels) rowContent {
	indicator := itemIndicator(item)
	content := rowContent{
		title: labels.BaseLabel(item.Shot), fullTitle: string(item.Shot), isBaseLabel: true,
		titleStyle: widgets.BodyText, detail: indicator.Label,
		indicator: indicator, thumbnail: item.Capture,
	}
	if item.IsUndecided() {
		content.titleStyle = widgets.StrongText
	}
	if len(item.Flaky) > 0 && item.IsUndecided() {
		content.detail = "Flaky"
	} else if item.IsUnreviewed() && item.Verdict == compare.VerdictPass {
		content.detail += ", unreviewed"
	}
	// The row is too narrow for both the variant and the region count.
	if variant := item.Shot.Variant(); variant != "" {
		content.detail = string(variant) + labelSeparator + content.detail
	} else if len(item.Regions) > 0 && item.IsUndecided() {
		content.detail += labelSeparator + format.Count(len(item.Regions), "change")
	}
	if item.Capture.Width == 0 {
		content.thumbnail = item.Baseline
	} else if len(item.Regions) > 0 {
		content.thumbnailBox = item.FindMainRegion().Rect()
	}
	return content
}
