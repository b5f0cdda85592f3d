package dialog

import (
	"fmt"

	"fyne.io/fyne/v2"

	"redline/internal/format"
	"redline/store"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

const storageWidth = 460

var retentionOptions = []struct {
	label     string
	retention store.Retention
}{
	{fmt.Sprintf("Last %d days or newest %d", store.DefaultRetention.Days, store.DefaultRetention.Runs), store.DefaultRetention},
	{"Newest 5", store.Retention{Runs: 5}},
	{"Only the newest", store.Retention{Runs: 1}},
}

// storageDialog displays the project's disk usage, and what pruning would free.
type storageDialog struct {
	host        *Host
	storage     *state.Storage
	modal       *widgets.Modal
	retention   store.Retention
	usage, plan *fyne.Container
	pruneButton *widgets.Button
}

// ShowStorage opens the storage dialog.
func ShowStorage(host *Host, storage *state.Storage) {
	const planHeight = 36
	const description = "Pruned runs cannot be brought back. The shots under review, every version of every baseline, and undo all stay."
	d := &storageDialog{
		host: host, storage: storage,
		usage: widgets.NewColumn(theme.SpaceSmall, buildUsageRows(store.DiskUsage{}, false)...),
		plan:  widgets.NewColumn(0),
	}
	d.pruneButton = host.newConfirmButton("Prune", func() { storage.PruneRuns(d.retention) })
	var labels []string
	for _, option := range retentionOptions {
		labels = append(labels, option.label)
	}
	body := widgets.NewColumn(theme.SpaceMedium,
		d.usage,
		widgets.NewSeparator(),
		widgets.WithLabel("Runs to keep", widgets.NewSegmentedControl(labels, 0, d.selectRetention)),
		widgets.WithMinSize(0, planHeight, d.plan),
		newDescription(description, storageWidth),
	)
	d.modal = host.showModal(modalSpec{title: "Storage", width: storageWidth, body: body, confirm: d.pruneButton})
	// Pruning cannot be undone, so Enter does not confirm it.
	d.modal.Confirm = nil
	d.selectRetention(0)
}

func (d *storageDialog) selectRetention(index int) {
	retention := retentionOptions[index].retention
	d.retention = retention
	d.pruneButton.SetEnabled(false)
	widgets.SetChildren(d.plan, newDescription("Measuring…", storageWidth))
	d.storage.PlanPrune(retention, func(plan store.PruneResult, err error) {
		if d.host.modal != d.modal || d.retention != retention {
			return
		}
		if err != nil {
			widgets.SetChildren(d.plan, newErrorNotice(err, storageWidth))
		} else {
			widgets.SetChildren(d.usage, buildUsageRows(plan.Before, true)...)
			widgets.SetChildren(d.plan, widgets.NewParagraph(format.PruneResult(plan, true), widgets.BodyText, storageWidth))
			d.pruneButton.SetEnabled(true)
		}
		d.modal.Relayout()
	})
}

// buildUsageRows returns rows of the same height whether or not isMeasured, so that the dialog does not resize.
func buildUsageRows(usage store.DiskUsage, isMeasured bool) []fyne.CanvasObject {
	const labelWidth, barWidth, barHeight = 180, 200, 6
	newRow := func(label string, style widgets.TextStyle, middle fyne.CanvasObject, byteCount int64) fyne.CanvasObject {
		size := "–"
		if isMeasured {
			size = format.Bytes(byteCount)
		}
		return widgets.NewRow(0, widgets.WithMinSize(labelWidth, 0, widgets.NewText(label, style)), middle, widgets.WithFlexGrow(), widgets.NewText(size, style))
	}
	runCount := ""
	if isMeasured {
		runCount = format.Count(usage.Runs, "run")
	}
	rows := []fyne.CanvasObject{newRow("On this computer", widgets.StrongText, widgets.NewText(runCount, widgets.MutedText), usage.Total())}
	for _, share := range format.DiskUsageRows(usage) {
		filledWidth := barWidth * float32(share.Bytes) / float32(max(usage.Total(), 1))
		filled := widgets.WithMinSize(filledWidth, barHeight, widgets.NewRectangle(theme.Muted, barHeight/2))
		bar := widgets.WithMinSize(barWidth, barHeight, widgets.WithBackground(theme.Selected, barHeight/2, widgets.NewRow(0, filled)))
		rows = append(rows, newRow(share.Label, widgets.BodyText, bar, share.Bytes))
	}
	return rows
}
