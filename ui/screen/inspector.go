package screen

import (
	"fyne.io/fyne/v2"

	"redline/internal/shot"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// inspector describes the current shot. Its decision buttons are in a fixed header, so that they stay
// under the pointer from one shot to the next.
type inspector struct {
	sidePanel
	app    *state.App
	screen *Screen

	builder   *inspectorBuilder
	changes   *changesSection
	results   resultSections
	baselines baselineSections

	composer      *composer
	displayedShot shot.Name
	rebuildQueued bool
}

func newInspector(options Options, screen *Screen) *inspector {
	app, actions := options.App, options.Actions
	builder := &inspectorBuilder{
		controls: options.Controls, comparison: &app.Comparison, wideButtons: map[*widgets.Action]wideButton{},
		header: widgets.NewColumn(10), body: widgets.NewColumn(theme.SpaceLarge - 2),
	}
	i := &inspector{app: app, screen: screen, builder: builder, composer: newComposer(options, state.PageShot)}
	i.changes = &changesSection{app: app, actions: actions, builder: builder, viewer: screen.Viewer}
	i.results = resultSections{
		app: app, actions: actions, builder: builder, changes: i.changes, remarks: newRemarkList(options),
		advice:  adviceSections{advisor: &app.Advisor, llmSettings: &app.LLMSettings, actions: actions, builder: builder},
		masks:   masksSection{masks: &app.Masks, comparison: &app.Comparison, actions: actions, builder: builder},
		designs: designSections{app: app, actions: actions, builder: builder, changes: i.changes},
	}
	i.baselines = baselineSections{history: &app.History, baselines: &app.Baselines, actions: actions, builder: builder, changes: i.changes}
	i.sidePanel = newSidePanel(builder.header, builder.body, i.composer.root)
	return i
}

func (i *inspector) applyChange(change state.Change) {
	if change.HasAny(state.ChangeDraft | state.ChangeShot) {
		// The composer takes the focus at once, before the next key arrives.
		wasVisible := i.composer.root.Visible()
		i.composer.updateFromDraft()
		widgets.Relayout(i.root)
		if wasVisible != i.composer.root.Visible() {
			i.scheduleRebuild()
		}
	}
	if change.HasAny(state.ChangeShot) {
		i.scheduleRebuild()
	}
}

// scheduleRebuild merges all the changes that one event causes into one rebuild.
func (i *inspector) scheduleRebuild() {
	if !i.rebuildQueued {
		i.rebuildQueued = true
		fyne.Do(i.rebuildContent)
	}
}

func (i *inspector) rebuildContent() {
	if i.screen.closed {
		return
	}
	i.rebuildQueued = false
	i.builder.clearContent()
	i.builder.isComposing = i.composer.root.Visible()
	list := &i.app.List
	item, hasItem := list.CurrentItem()
	baseline, hasBaseline := list.CurrentBaseline()
	switch {
	case list.HasSelection():
		i.results.addSelection(list.TargetItems())
	case i.app.Designs.ShowsPair():
		i.results.designs.addPair()
	case hasItem && item.Reference.IsRevision():
		i.results.addRevisionItem(item)
	case hasItem:
		i.results.addItem(item)
	case hasBaseline:
		i.baselines.addBaseline(baseline)
	}
	if i.displayedShot != list.Current {
		i.displayedShot = list.Current
		i.scroll.Offset = fyne.Position{}
	}
	i.relayout()
}
