package screen

import (
	"fmt"
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"redline/internal/format"
	"redline/ui/scene"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/viewer"
	"redline/ui/widgets"
)

// messageWidth is the width available to a message in the viewer pane at the window's minimum size.
const messageWidth = 440

// viewerPane is the viewer, with the view modes above it and the tools below.
type viewerPane struct {
	app      *state.App
	actions  *Actions
	controls *widgets.Controls
	toolbar  *widgets.Toolbar
	viewer   *viewer.Viewer

	root, footer             *fyne.Container
	notices                  *pageNotices
	title                    *widgets.HoverText
	toolHint                 *widgets.Text
	zoomButton, exportButton *widgets.Button
	readout                  *readoutBar
}

func newViewerPane(options Options) *viewerPane {
	const headerHeight, footerHeight = 44, 36
	p := &viewerPane{
		app: options.App, actions: options.Actions, controls: options.Controls, toolbar: options.Controls.NewToolbar(),

		title:    widgets.NewHoverText(widgets.TitleText, options.Controls.Tooltip),
		toolHint: widgets.NewText("", widgets.CaptionText),
		notices:  newPageNotices(),
	}
	p.viewer = viewer.New(p)
	var modeButtons []fyne.CanvasObject
	for _, action := range p.actions.ViewModes {
		modeButtons = append(modeButtons, p.toolbar.AddButton(action, action.Name))
	}
	header := widgets.NewRow(theme.SpaceSmall, widgets.WithFlexGrow(p.title), widgets.ButtonGroup(modeButtons...))
	p.footer = p.buildFooter()
	p.root = widgets.NewColumn(0,
		widgets.WithMinSize(0, headerHeight, widgets.WithPadding(theme.SpaceMedium, 0, header)),
		widgets.NewSeparator(),
		p.notices.errorSlot,
		widgets.WithFlexGrow(widgets.NewRectangle(theme.Background, 0), p.viewer, p.notices.placeholderSlot),
		widgets.NewSeparator(),
		widgets.WithMinSize(0, footerHeight, widgets.WithPadding(theme.SpaceSmall, 0, p.footer)),
	)
	return p
}

func (p *viewerPane) buildFooter() *fyne.Container {
	actions := p.actions
	addIconButton := func(action *widgets.Action) *widgets.Button { return p.toolbar.AddButton(action, "") }
	p.zoomButton = p.controls.NewMenuButton("Zoom", widgets.ButtonProps{}, p.buildZoomMenu)
	p.exportButton = addIconButton(actions.ToggleExport)
	p.readout = newReadoutBar(addIconButton(actions.CopyReadout))
	// A clip has no minimum height of its own.
	status := widgets.WithMinSize(0, theme.ControlHeight, container.NewClip(container.NewStack(p.toolHint, p.readout.root)))
	return widgets.NewRow(2,
		addIconButton(actions.PanTool), addIconButton(actions.MaskTool), addIconButton(actions.RulerTool),
		widgets.WithPadding(theme.SpaceTiny, 0, widgets.NewDivider()),
		addIconButton(actions.ToggleAlignment), addIconButton(actions.ToggleOutlines), addIconButton(actions.ToggleNoise),
		p.exportButton,
		widgets.WithFlexGrow(widgets.WithPadding(theme.SpaceSmall, 0, status)),
		addIconButton(actions.ZoomOut), widgets.WithMinSize(78, 0, p.zoomButton), addIconButton(actions.ZoomIn),
	)
}

func (p *viewerPane) applyChange(change state.Change) {
	if !change.HasAny(state.ChangeShot | state.ChangeView | state.ChangeStatus | state.ChangeDraft) {
		return
	}
	comparison := &p.app.Comparison
	title := p.app.Session.Labels.Label(p.app.List.Current)
	if p.app.Session.Screen == state.ScreenPair && comparison.HasScene() {
		title = comparison.Scene.Labels[scene.Before] + " and " + comparison.Scene.Labels[scene.After]
	}
	p.title.SetTexts(title, string(p.app.List.Current))
	p.toolbar.SyncButtons()
	widgets.SetVisible(p.exportButton, p.actions.ToggleExport.IsEnabled())
	p.notices.updateNotices(p.app.Session.Err, choosePlaceholder(p.app))
	widgets.Relayout(p.root)
	if change.HasAny(state.ChangeShot | state.ChangeView | state.ChangeDraft) {
		p.viewer.SetContent(p.buildViewerContent(), comparison.PrefetchedScenes)
	}
}

func (p *viewerPane) buildViewerContent() viewer.Content {
	comparison := &p.app.Comparison
	content := viewer.Content{
		Scene:         comparison.Scene,
		SubjectKey:    comparison.SubjectKey,
		Options:       comparison.Options,
		ChangeIndex:   comparison.ChangeIndex,
		MaskIndex:     comparison.MaskIndex,
		MasksEditable: p.app.Masks.CanEdit(),
		Pins:          listPins(p.app),
		FindElement:   p.findViewerElement,
	}
	for _, mask := range comparison.Masks {
		content.Masks = append(content.Masks, mask.Box)
	}
	item, _ := p.app.List.CurrentItem()
	for _, region := range comparison.Scene.Regions() {
		content.ApprovedChanges = append(content.ApprovedChanges, item.IsAccepted(region))
	}
	return content
}

// placeholder explains why the viewer is empty. The zero value displays nothing.
type placeholder struct{ title, hint string }

func choosePlaceholder(app *state.App) placeholder {
	session := &app.Session
	run, comparesRevisions := app.Queue.DisplayedRun()
	switch {
	case app.Comparison.HasScene() || session.Screen == state.ScreenPair:
		return placeholder{}
	case app.Comparison.LoadErr != nil:
		return placeholder{"This shot cannot be shown", widgets.FormatSentence(app.Comparison.LoadErr.Error())}
	case app.List.Current != "" && !session.Loading:
		return placeholder{}
	case app.Capture.IsRunning():
		return placeholder{"Capturing the site…", "Its shots appear here when the last one is taken."}
	case session.Loading || session.Progress.Total > 0:
		return placeholder{title: "Reading the project…"}
	case app.List.Filter.IsActive():
		return placeholder{"No shot matches", "Press Esc to clear the search and the filters."}
	case session.IsBaselinesScreen():
		return placeholder{"No baselines yet", "Approve a capture under Review, and it becomes the first."}
	case comparesRevisions:
		return placeholder{"Nothing to review", format.EmptyRun(run)}
	case len(app.Queue.StoredRuns) > 0:
		return placeholder{"Nothing to review", "No failed screenshot is waiting. New ones appear here as they arrive, or when you press Capture."}
	}
	const hint = "Run your screenshot tests, or save images into %s/ in %s. They appear here as they arrive.\n" +
		"Or press Capture, and Redline takes them of a site."
	return placeholder{"Waiting for screenshots", fmt.Sprintf(hint, app.Runs.CaptureDirectory, session.ProjectRoot())}
}

func (p *viewerPane) buildZoomMenu() []*fyne.MenuItem {
	actions := p.actions
	items := []*fyne.MenuItem{
		p.controls.NewMenuItem(actions.ZoomToFit, actions.ZoomToFit.Name),
		p.controls.NewMenuItem(actions.ZoomToWidth, actions.ZoomToWidth.Name),
		p.controls.NewMenuItem(actions.ZoomToActualSize, formatZoom(1)),
	}
	for _, zoom := range []float64{2, 4, 8, scene.MaxZoom} {
		items = append(items, fyne.NewMenuItem(formatZoom(zoom), func() { p.viewer.ZoomTo(zoom) }))
	}
	return items
}

func formatZoom(zoom float64) string { return fmt.Sprintf("%.0f%%", 100*zoom) }

// OnChangeSelected implements viewer.Listener.
func (p *viewerPane) OnChangeSelected(index int) { p.app.Comparison.SelectChange(index) }

// OnMaskSelected implements viewer.Listener.
func (p *viewerPane) OnMaskSelected(index int) { p.app.Masks.SelectMask(index) }

// OnMaskDrawn implements viewer.Listener.
func (p *viewerPane) OnMaskDrawn(index int, box image.Rectangle) { p.app.Masks.SetMaskBox(index, box) }

var toolHints = map[scene.Tool]string{
	scene.Mask:  "Drag to draw an ignore region, or drag one to move it",
	scene.Ruler: "Drag to measure",
	scene.Pin:   "Click a point, or drag over an area",
}

// OnViewChanged implements viewer.Listener.
func (p *viewerPane) OnViewChanged() {
	comparison := &p.app.Comparison
	zoom := 1.0
	if comparison.HasScene() {
		zoom = p.viewer.Zoom()
	}
	p.zoomButton.SetProps(widgets.ButtonProps{Label: formatZoom(zoom), HasMenu: true, Disabled: !comparison.HasScene()})
	readout := p.viewer.Readout()
	p.readout.setReadout(readout)
	p.toolHint.SetText(toolHints[comparison.Options.Tool])
	widgets.SetVisible(p.toolHint, !readout.HasPixel())
	widgets.Relayout(p.footer)
}
