package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"redline/internal/baseline"
	"redline/ui/dialog"
	"redline/ui/scene"
	"redline/ui/screen"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/viewer"
	"redline/ui/widgets"
)

type action = widgets.Action

// actionTarget is what actions need from the window besides the models and the dialogs.
type actionTarget interface {
	// currentViewer returns nil on a screen that has no viewer.
	currentViewer() *viewer.Viewer
	// currentGrid returns nil on a page that has no tiles.
	currentGrid() *widgets.Grid
	focusSearchField()
	currentAppearance() appearance
	setAppearance(appearance)
}

// actionTable declares every action once. The menus, shortcuts, buttons and help are derived from it.
type actionTable struct {
	groups []widgets.ActionGroup
	// named holds the actions that panes refer to.
	named screen.Actions

	app       *state.App
	dialogs   *dialog.Host
	target    actionTarget
	clipboard fyne.Clipboard
}

func newActionTable(app *state.App, dialogs *dialog.Host, target actionTarget, clipboard fyne.Clipboard) *actionTable {
	t := &actionTable{app: app, dialogs: dialogs, target: target, clipboard: clipboard}
	t.groups = []widgets.ActionGroup{
		{Title: "File", Actions: t.declareFileActions()},
		{Title: "Edit", Actions: t.declareEditActions()},
		{Title: "Branch", Actions: slices.Concat(t.declareBranchActions(), t.declarePullRequestActions())},
		{Title: "Review", Actions: t.declareReviewActions()},
		{Title: "Causes", Actions: t.declareCauseActions()},
		{Title: "Go", Actions: t.declareGoActions()},
		{Title: "View", Actions: t.declareViewActions()},
		{Title: "Tools", Actions: t.declareToolActions()},
		{Title: "Design", Actions: t.declareDesignActions()},
		{Title: "Baselines", Actions: t.declareBaselineActions()},
		{Title: "Help", Actions: t.declareHelpActions()},
	}
	return t
}

func (t *actionTable) allActions() []*action {
	var actions []*action
	for _, group := range t.groups {
		actions = append(actions, group.Actions...)
	}
	return slices.DeleteFunc(actions, func(entry *action) bool { return entry == separator })
}

// separator divides a menu.
var separator *action

// bindAction stores declared in field, and returns it.
func bindAction(field **action, declared *action) *action {
	*field = declared
	return declared
}

func (t *actionTable) declareFileActions() []*action {
	app, named, session := t.app, &t.named, &t.app.Session
	return []*action{
		bindAction(&named.OpenProject, &action{
			Name: "Open folder…", Keys: commandKey(fyne.KeyO),
			Run: func() { t.dialogs.ChooseDirectory(func(path string) { app.OpenProject(path, "") }) },
		}),
		bindAction(&named.OpenDemo, &action{Name: "Try the demo", Keys: commandKey(fyne.KeyD), Run: app.OpenDemo}),
		bindAction(&named.CloseProject, &action{
			Name: "Close project", Keys: commandKey(fyne.KeyW),
			Enabled: func() bool { return session.Screen != state.ScreenWelcome }, Run: app.CloseProject,
		}),
		separator,
		bindAction(&named.CheckAll, &action{
			Name: "Check all captures now", Keys: commandKey(fyne.KeyR),
			Enabled: session.IsProjectScreen, Run: app.Checks.CheckAll,
		}),
		bindAction(&named.Capture, &action{
			Name: "Capture a site…", Keys: commandKey(fyne.KeyT), Icon: theme.IconCamera,
			Enabled: func() bool { return session.HasProject() && !app.Capture.IsRunning() }, Run: t.showCapture,
		}),
		bindAction(&named.CancelCapture, &action{
			// Cocoa may consume Cmd+period, so it is only the second key.
			Name: "Cancel the capture", Keys: append(commandShiftKey(fyne.KeyT), commandKey(fyne.KeyPeriod)...),
			Enabled: app.Capture.IsRunning, Run: app.Capture.CancelCapture,
		}),
		{
			Name: "Import a report from CI…", Keys: commandKey(fyne.KeyI), Enabled: session.IsProjectScreen,
			Run: func() { t.dialogs.ChooseReport(func(path string) { app.Checks.ImportReports([]string{path}) }) },
		},
		bindAction(&named.Settings, &action{
			Name: "Settings…", Keys: commandKey(fyne.KeyComma), Icon: theme.IconSettings,
			Enabled: session.IsProjectScreen, Run: t.showSettings,
		}),
		bindAction(&named.LLMSettings, &action{
			Name: "Model…", Keys: commandShiftKey(fyne.KeyM),
			Enabled: session.IsProjectScreen, Run: t.showLLMSettings,
		}),
		{
			Name: "Storage…", Keys: commandKey(fyne.KeyU),
			Enabled: session.IsProjectScreen, Run: func() { dialog.ShowStorage(t.dialogs, &app.Storage) },
		},
		bindAction(&named.Commit, &action{
			Name: "Commit…", Keys: commandKey(fyne.KeyK), Enabled: session.IsProjectScreen,
			Run: func() { dialog.ShowCommit(t.dialogs, &app.Repository, session.ProjectName()) },
		}),
		separator,
		bindAction(&named.FinishReview, &action{
			Name: "Finish review", Keys: commandKey(fyne.KeyReturn),
			Enabled: session.IsProjectScreen, Run: func() { app.ShowPage(state.PageFinish) },
		}),
		bindAction(&named.CopyMarkdown, &action{
			Name: "Copy the review as Markdown", Keys: commandKey(fyne.KeyL),
			Enabled: session.IsReviewScreen, Run: func() { app.Export.CopyMarkdown(t.clipboard.SetContent) },
		}),
		bindAction(&named.SaveReview, &action{
			Name: "Save the review as HTML…", Keys: commandKey(fyne.KeyS), Enabled: session.IsReviewScreen, Run: t.chooseReviewPath,
		}),
	}
}

func (t *actionTable) chooseReviewPath() {
	export := &t.app.Export
	request := dialog.PickerRequest{Kind: dialog.PickSavePath, Title: "Save the review", Extensions: []string{".html"}, FileName: export.SuggestFileName()}
	t.dialogs.ChoosePath(request, export.SavePage)
}

func (t *actionTable) showCapture() {
	t.app.SkipSetup()
	dialog.ShowCapture(t.dialogs, &t.app.Settings, &t.app.Capture)
}

func (t *actionTable) showSettings() {
	dialog.ShowSettings(t.dialogs, &t.app.Settings, dialog.SettingsOptions{
		CurrentShot:       t.app.List.Current,
		IsUntrusted:       len(t.app.Trust.Ungranted) > 0,
		OnShowTrust:       t.showTrust,
		OnShowLLMSettings: t.showLLMSettings,
	})
}

func (t *actionTable) showTrust() {
	dialog.ShowTrust(t.dialogs, &t.app.Trust, t.app.Session.ProjectName())
}

func (t *actionTable) showLLMSettings() { dialog.ShowLLMSettings(t.dialogs, &t.app.LLMSettings) }

func (t *actionTable) declareEditActions() []*action {
	app, named := t.app, &t.named
	return []*action{
		bindAction(&named.Undo, &action{
			Name: "Undo", Keys: commandKey(fyne.KeyZ), Icon: theme.IconUndo,
			Enabled: app.Decisions.CanUndo, Run: app.Decisions.UndoDecision,
		}),
		bindAction(&named.Redo, &action{
			Name: "Redo", Keys: append(commandShiftKey(fyne.KeyZ), commandKey(fyne.KeyY)...), Icon: theme.IconRedo,
			Enabled: app.Decisions.CanRedo, Run: app.Decisions.RedoDecision,
		}),
		separator,
		bindAction(&named.CopyCrop, &action{
			Name: "Copy the change as a picture", Keys: charKeys("c"), Icon: theme.IconCopy,
			Enabled: app.Comparison.HasCurrentRegion, Run: func() { app.Crops.CopyCrop(copyImageToClipboard) },
		}),
		bindAction(&named.SaveCrop, &action{
			Name: "Save the change as a picture", Keys: charKeys("C"), Icon: theme.IconSave,
			Enabled: app.Comparison.HasCurrentRegion, Run: app.Crops.SaveCrop,
		}),
		bindAction(&named.CopyReadout, &action{
			Name: "Copy position and colours", Keys: commandKey(fyne.KeyC), Icon: theme.IconCopy,
			Enabled: func() bool { return t.hasImage() && t.target.currentViewer().Readout().HasPixel() }, Run: t.copyReadout,
		}),
		separator,
		{
			Name: "Select or deselect this shot", Keys: charKeys("x"),
			Enabled: func() bool { return app.Session.IsOnPage(state.PageShot) && app.List.Current != "" },
			Run:     func() { app.List.ToggleSelected(app.List.Current) },
		},
		{Name: "Deselect", Keys: namedKeys(fyne.KeyEscape), Enabled: t.canDeselect, Run: t.deselectInnermost},
	}
}

func (t *actionTable) copyReadout() {
	text := t.target.currentViewer().Readout().String()
	t.clipboard.SetContent(text)
	t.app.Toasts.ShowMessage("Copied " + text)
}

func (t *actionTable) hasToolOrMask() bool {
	return t.app.Comparison.MaskIndex != state.NoIndex || t.app.Comparison.Options.Tool != scene.Pan
}

// canDeselect is false while Escape stops an operation instead.
func (t *actionTable) canDeselect() bool {
	if t.app.Operation.IsRunning() {
		return false
	}
	return t.hasToolOrMask() || t.app.List.HasSelection() || t.app.List.Filter.IsActive() || t.app.Toasts.IsVisible() ||
		t.app.Pages.CanGoBack()
}

// deselectInnermost clears the first that applies of: an empty draft, the tool and mask, the selection,
// the filter, an error, the page, the toast.
func (t *actionTable) deselectInnermost() {
	app := t.app
	switch {
	case app.Comments.Draft != nil && !app.Comments.HasUnsavedText():
		app.Comments.CloseDraft()
	case t.hasToolOrMask():
		app.Comparison.UpdateOptions(func(options *scene.Options) { options.Tool = scene.Pan })
		app.Masks.SelectMask(state.NoIndex)
	case app.List.HasSelection():
		app.List.ClearSelection()
	case app.List.Filter.IsActive() && !app.Session.IsOnPage(state.PageCause, state.PageFinish):
		app.List.UpdateFilter(func(filter *state.Filter) { *filter = state.Filter{} })
	case app.Pages.CanGoBack() && !app.Toasts.Current.IsError:
		app.Pages.GoBack()
	default:
		app.Toasts.DismissToast()
	}
}

func (t *actionTable) declareReviewActions() []*action {
	app, named := t.app, &t.named
	approvals, decisions := &app.Approvals, &app.Decisions
	newBulkAction := func(name string, keys []widgets.Key, scope state.BulkScope) *action {
		return &action{
			Name: name, Keys: keys,
			Enabled: func() bool { return approvals.CanApproveBulk(scope) },
			Run:     func() { approvals.ApproveBulk(scope) },
		}
	}
	newResolveAction := func(name, keys string, side baseline.Side) *action {
		return &action{Name: name, Keys: charKeys(keys), Enabled: decisions.CanResolveConflict, Run: func() { decisions.ResolveConflict(side) }}
	}
	return []*action{
		bindAction(&named.Approve, &action{
			Name: "Approve or update", Keys: charKeys("a"),
			Enabled: approvals.CanApprove, Run: approvals.ApproveTargets,
		}),
		bindAction(&named.ApproveCause, &action{
			Name: "Approve this change wherever it is", Keys: charKeys("g"),
			Enabled: app.ShotCauses.CanApproveSelected, Run: app.ShotCauses.ApproveSelected,
		}),
		bindAction(&named.ApproveAsNew, &action{
			Name: "Approve as new, not as a rename", Keys: charKeys("e"),
			Enabled: approvals.CanApproveAsNew, Run: approvals.ApproveAsNew,
		}),
		bindAction(&named.ApproveDirectory, newBulkAction("Approve this folder", charKeys("d"), state.BulkDirectory)),
		bindAction(&named.ApproveChanged, newBulkAction("Approve all that changed", charKeys("A"), state.BulkChanged)),
		bindAction(&named.ApproveAll, newBulkAction("Approve the whole run", commandShiftKey(fyne.KeyA), state.BulkAll)),
		separator,
		bindAction(&named.Reject, &action{
			Name: "Reject…", Keys: charKeys("r"),
			Enabled: app.Comments.CanStartRejection, Run: app.Comments.StartRejection,
		}),
		bindAction(&named.Comment, &action{
			Name: "Comment", Keys: charKeys(";"), Icon: theme.IconComment,
			Enabled: app.Comments.CanComment, Run: app.Comments.StartComment,
		}),
		bindAction(&named.Withdraw, &action{
			Name: "Withdraw the rejection", Keys: charKeys("w"),
			Enabled: decisions.CanWithdraw, Run: decisions.WithdrawRejection,
		}),
		bindAction(&named.Reset, &action{
			Name: "Delete the baseline", Keys: charKeys("R"),
			Enabled: decisions.CanReset, Run: decisions.ResetBaselines,
		}),
		separator,
		bindAction(&named.Explain, &action{
			Name: "Explain the change", Keys: charKeys("X"),
			Enabled: app.Advisor.CanExplain, Run: t.explainOrConfigure,
		}),
		bindAction(&named.EditAssertions, &action{
			Name: "Assertions…", Keys: charKeys("T"), Icon: theme.IconEdit, Enabled: app.Advisor.CanEditAssertions,
			Run: func() {
				dialog.ShowAssertions(t.dialogs, &app.Settings, &app.Advisor, &app.LLMSettings, app.List.Current)
			},
		}),
		separator,
		bindAction(&named.RestoreSealed, &action{
			Name: "Restore the approved baseline", Keys: charKeys("S"),
			Enabled: decisions.CanRestoreSealed, Run: decisions.RestoreSealed,
		}),
		bindAction(&named.KeepOurs, newResolveAction("Keep ours", "o", baseline.Ours)),
		bindAction(&named.KeepTheirs, newResolveAction("Keep theirs", "t", baseline.Theirs)),
	}
}

func (t *actionTable) explainOrConfigure() {
	if t.app.LLMSettings.IsEnabled() {
		t.app.Advisor.ExplainCurrentShot()
	} else {
		t.showLLMSettings()
	}
}

func (t *actionTable) declareGoActions() []*action {
	app, named := t.app, &t.named
	session, list := &app.Session, &app.List
	newStepShotAction := func(name string, keys []widgets.Key, direction int) *action {
		return &action{Name: name, Keys: keys, AutoRepeat: true, Enabled: session.ShowsShotList, Run: func() { list.StepShot(direction) }}
	}
	newStepChangeAction := func(name, keys string, icon theme.Icon, direction int) *action {
		return &action{
			Name: name, Keys: charKeys(keys), Icon: icon, AutoRepeat: true,
			Enabled: func() bool { return t.hasBothImages() && app.Comparison.ChangeIndex != state.NoIndex },
			Run: func() {
				app.Comparison.StepChange(direction)
				t.target.currentViewer().FrameCurrentChange()
			},
		}
	}
	isOnShotPage := func() bool { return session.IsOnPage(state.PageShot) }
	isUnderGrid := func() bool {
		return session.IsOnPage(state.PageGrid) || isOnShotPage() && app.Pages.ParentPage() == state.PageGrid
	}
	return []*action{
		newStepShotAction("Next shot", append(charKeys("j"), namedKeys(fyne.KeyDown)...), 1),
		newStepShotAction("Previous shot", append(charKeys("k"), namedKeys(fyne.KeyUp)...), -1),
		{Name: "Next undecided shot", Keys: charKeys("u"), AutoRepeat: true, Enabled: isOnShotPage, Run: list.OpenNextUndecided},
		bindAction(&named.NextChange, newStepChangeAction("Next change", "n", theme.IconDown, 1)),
		bindAction(&named.PreviousChange, newStepChangeAction("Previous change", "p", theme.IconUp, -1)),
		separator,
		{Name: "Search", Keys: charKeys("/"), Enabled: session.IsProjectScreen, Run: t.target.focusSearchField},
		{Name: "Next status filter", Keys: charKeys("s"), Enabled: isOnShotPage, Run: list.CycleStatusFilter},
		{Name: "Next variant filter", Keys: charKeys("V"), Enabled: session.ShowsShotList, Run: list.CycleVariantFilter},
		{
			Name: "Fold or unfold this folder", Keys: charKeys("D"),
			Enabled: func() bool {
				_, found := list.CurrentDirectoryRow()
				return found && session.ShowsShotList()
			},
			Run: func() {
				row, _ := list.CurrentDirectoryRow()
				list.ToggleCollapsed(row)
			},
		},
		separator,
		{Name: "Older run", Keys: charKeys("["), Enabled: session.IsReviewScreen, Run: func() { app.Runs.StepRun(1) }},
		{Name: "Newer run", Keys: charKeys("]"), Enabled: session.IsReviewScreen, Run: func() { app.Runs.StepRun(-1) }},
		separator,
		// Deselect is declared earlier with the same key, and goes back once it has nothing to clear.
		bindAction(&named.GoBack, &action{Name: "Back", Keys: namedKeys(fyne.KeyEscape), Enabled: app.Pages.CanGoBack, Run: app.Pages.GoBack}),
		bindAction(&named.ShowOverview, &action{
			Name: "Overview", Keys: charKeys("q"), Enabled: session.IsProjectScreen,
			Checked: func() bool {
				return session.IsReviewScreen() && !isUnderGrid() && !session.IsOnPage(state.PageFinish, state.PageBranches, state.PageInbox)
			},
			Run: func() { app.ShowPage(state.PageOverview) },
		}),
		bindAction(&named.ShowGrid, &action{
			Name: "All shots", Keys: namedKeys(fyne.KeySpace), Enabled: session.IsProjectScreen,
			Checked: isUnderGrid, Run: func() { app.ShowPage(state.PageGrid) },
		}),
		bindAction(&named.ShowBaselines, &action{
			Name: "Baselines", Keys: charKeys("b"), Enabled: session.IsProjectScreen,
			Checked: session.IsBaselinesScreen, Run: func() { app.ShowScreen(state.ScreenBaselines) },
		}),
	}
}

func (t *actionTable) hasImage() bool {
	return t.app.Comparison.HasScene() && t.target.currentViewer() != nil
}

func (t *actionTable) hasBothImages() bool { return t.hasImage() && t.app.Comparison.HasBothImages() }

func (t *actionTable) newViewerAction(name string, keys []widgets.Key, icon theme.Icon, run func(*viewer.Viewer)) *action {
	return &action{Name: name, Keys: keys, Icon: icon, AutoRepeat: true, Enabled: t.hasImage, Run: func() { run(t.target.currentViewer()) }}
}

// newOptionsEdit returns a function that applies edit to the view options.
func (t *actionTable) newOptionsEdit(edit func(*scene.Options)) func() {
	return func() { t.app.Comparison.UpdateOptions(edit) }
}

var viewModeNames = map[scene.Mode]string{
	scene.Swipe:      "Swipe",
	scene.SideBySide: "Side by side",
	scene.Diff:       "Diff",
	scene.Onion:      "Onion skin",
	scene.Blink:      "Blink",
}

func (t *actionTable) declareViewActions() []*action {
	named, comparison := &t.named, &t.app.Comparison
	for i, mode := range scene.Modes {
		named.ViewModes = append(named.ViewModes, &action{
			Name: viewModeNames[mode], Keys: []widgets.Key{{Char: rune('1' + i)}}, Enabled: t.hasBothImages,
			Checked: func() bool { return comparison.Options.Mode == mode },
			Run:     t.newOptionsEdit(func(options *scene.Options) { options.ChooseMode(mode) }),
		})
	}
	isNoiseVisible := func() bool { return comparison.Options.ShowNoise && comparison.Options.Mode == scene.Diff }
	return slices.Concat(named.ViewModes, []*action{
		separator,
		bindAction(&named.ToggleAlignment, &action{
			Name: "Align the images", Keys: charKeys("l"), Icon: theme.IconAlign, Enabled: t.hasBothImages,
			Checked: func() bool { return !comparison.Options.Unaligned },
			Run:     t.newOptionsEdit(func(options *scene.Options) { options.Unaligned = !options.Unaligned }),
		}),
		bindAction(&named.ToggleNoise, &action{
			Name: "Show forgiven noise", Keys: charKeys("z"), Icon: theme.IconNoise, Enabled: t.hasBothImages,
			Checked: isNoiseVisible,
			Run: t.newOptionsEdit(func(options *scene.Options) {
				options.ShowNoise = !isNoiseVisible()
				options.ChooseMode(scene.Diff) // the only mode that displays noise
			}),
		}),
		bindAction(&named.ToggleOutlines, &action{
			Name: "Show outlines", Keys: charKeys("h"), Icon: theme.IconOutline, Enabled: t.hasImage,
			Checked: func() bool { return !comparison.Options.HideOutlines },
			Run:     t.newOptionsEdit(func(options *scene.Options) { options.HideOutlines = !options.HideOutlines }),
		}),
		bindAction(&named.ToggleExport, &action{
			Name: "Compare with the design export", Keys: charKeys("E"), Icon: theme.IconExport,
			Enabled: func() bool { return comparison.DesignExport.Width > 0 },
			Checked: func() bool { return comparison.ShowsExport },
			Run:     comparison.ToggleExport,
		}),
		separator,
		bindAction(&named.ZoomIn, t.newViewerAction("Zoom in", charKeys("+="), theme.IconPlus, func(v *viewer.Viewer) { v.StepZoom(1) })),
		bindAction(&named.ZoomOut, t.newViewerAction("Zoom out", charKeys("-"), theme.IconMinus, func(v *viewer.Viewer) { v.StepZoom(-1) })),
		bindAction(&named.ZoomToFit, t.newViewerAction("Fit", charKeys("f"), "", (*viewer.Viewer).ZoomToFit)),
		bindAction(&named.ZoomToWidth, t.newViewerAction("Fit width", charKeys("F"), "", (*viewer.Viewer).ZoomToFitWidth)),
		bindAction(&named.ZoomToActualSize, t.newViewerAction("Zoom to 100%", charKeys("0"), "", func(v *viewer.Viewer) { v.ZoomTo(1) })),
		separator,
		{Name: "Switch light and dark", Keys: commandShiftKey(fyne.KeyL), Run: t.toggleAppearance},
		{
			Name: "Follow the system's theme", Keys: commandShiftKey(fyne.KeyY),
			Checked: func() bool { return t.target.currentAppearance() == appearanceSystem },
			Run:     func() { t.target.setAppearance(appearanceSystem) },
		},
	})
}

func (t *actionTable) toggleAppearance() {
	if theme.IsDark() {
		t.target.setAppearance(appearanceLight)
	} else {
		t.target.setAppearance(appearanceDark)
	}
}

func (t *actionTable) declareToolActions() []*action {
	// These are fractions of the blend's range and of the viewport.
	const blendStep, verticalPanStep, horizontalPanStep = 0.05, 0.6, 0.4
	named, comparison, masks := &t.named, &t.app.Comparison, &t.app.Masks
	newToolAction := func(name, keys string, icon theme.Icon, tool scene.Tool, enabled func() bool) *action {
		return &action{
			Name: name, Keys: charKeys(keys), Icon: icon, Enabled: enabled,
			Checked: func() bool { return comparison.Options.Tool == tool },
			Run:     t.newOptionsEdit(func(options *scene.Options) { options.Tool = tool }),
		}
	}
	newBlendAction := func(name string, key fyne.KeyName, delta float64) *action {
		return t.newViewerAction(name, namedKeys(key), "", func(v *viewer.Viewer) { v.AdjustBlend(delta) })
	}
	newPanAction := func(name string, keys []widgets.Key, dx, dy float64) *action {
		return t.newViewerAction(name, keys, "", func(v *viewer.Viewer) { v.PanByViewport(dx, dy) })
	}
	hasSelectedMask := func() bool { return masks.CanEdit() && comparison.MaskIndex != state.NoIndex }
	showMask := func(index int) { dialog.ShowMask(t.dialogs, t.app, index, t.target.currentViewer().Scale()) }
	return []*action{
		bindAction(&named.PanTool, newToolAction("Pan", "v", theme.IconPointer, scene.Pan, t.hasImage)),
		bindAction(&named.MaskTool, newToolAction("Draw an ignore region", "m", theme.IconMask, scene.Mask, masks.CanEdit)),
		bindAction(&named.RulerTool, newToolAction("Ruler", "y", theme.IconRuler, scene.Ruler, t.hasImage)),
		separator,
		bindAction(&named.IgnoreRegion, &action{
			Name: "Ignore this change", Keys: charKeys("i"), Icon: theme.IconMask,
			Enabled: func() bool { return masks.CanEdit() && comparison.HasCurrentRegion() }, Run: masks.IgnoreCurrentRegion,
		}),
		bindAction(&named.IgnoreExactly, &action{
			Name: "Ignore only this exact change", Keys: charKeys("I"),
			Enabled: func() bool { return t.hasImage() && masks.CanIgnoreExactly() }, Run: masks.IgnoreExactly,
		}),
		bindAction(&named.IgnoreOnlyText, &action{
			Name: "Ignore only the element's text", Keys: charKeys("O"),
			Enabled: masks.CanIgnoreOnlyText, Checked: masks.IgnoresOnlyText, Run: masks.ToggleOnlyText,
		}),
		bindAction(&named.AddMask, &action{
			Name: "Type an ignore region…", Keys: charKeys("M"), Icon: theme.IconPlus,
			Enabled: masks.CanEdit, Run: func() { showMask(state.NoIndex) },
		}),
		{
			Name: "Next ignore region", Keys: charKeys("N"),
			Enabled: func() bool { return masks.CanEdit() && len(comparison.Masks) > 0 },
			Run:     func() { masks.SelectMask((comparison.MaskIndex + 1) % len(comparison.Masks)) },
		},
		bindAction(&named.EditMask, &action{
			Name: "Edit the ignore region…", Keys: namedKeys(fyne.KeyReturn), Icon: theme.IconEdit,
			Enabled: hasSelectedMask, Run: func() { showMask(comparison.MaskIndex) },
		}),
		bindAction(&named.DeleteMask, &action{
			Name: "Delete the ignore region", Keys: namedKeys(fyne.KeyDelete, fyne.KeyBackspace), Icon: theme.IconTrash,
			Enabled: hasSelectedMask, Run: masks.DeleteSelectedMask,
		}),
		separator,
		newBlendAction("Swipe or fade left", fyne.KeyLeft, -blendStep),
		newBlendAction("Swipe or fade right", fyne.KeyRight, blendStep),
		newPanAction("Pan up", append(namedKeys(fyne.KeyPageUp), shiftKey(fyne.KeyUp)...), 0, -verticalPanStep),
		newPanAction("Pan down", append(namedKeys(fyne.KeyPageDown), shiftKey(fyne.KeyDown)...), 0, verticalPanStep),
		newPanAction("Pan left", shiftKey(fyne.KeyLeft), -horizontalPanStep, 0),
		newPanAction("Pan right", shiftKey(fyne.KeyRight), horizontalPanStep, 0),
	}
}

func (t *actionTable) declareBaselineActions() []*action {
	app, named := t.app, &t.named
	history, decisions := &app.History, &app.Decisions
	newStepVersionAction := func(name, keys string, side scene.Side, direction int) *action {
		return &action{
			Name: name, Keys: charKeys(keys),
			Enabled: func() bool { return decisions.HasCurrentBaseline() && len(history.Versions) > 1 },
			Run:     func() { history.CompareVersion(side, history.ComparedIndexes[side]+direction) },
		}
	}
	return []*action{
		newStepVersionAction("Older version on the left", ",", scene.Before, 1),
		newStepVersionAction("Newer version on the left", ".", scene.Before, -1),
		newStepVersionAction("Older version on the right", "<", scene.After, 1),
		newStepVersionAction("Newer version on the right", ">", scene.After, -1),
		bindAction(&named.RestoreVersion, &action{
			Name: "Restore this version", Keys: charKeys("S"),
			Enabled: history.CanRestore, Run: history.RestoreVersion,
		}),
		bindAction(&named.SealBaseline, &action{
			Name: "Approve the baseline as it stands", Keys: charKeys("a"),
			Enabled: app.Approvals.CanSealBaseline, Run: app.Approvals.SealBaseline,
		}),
		separator,
		bindAction(&named.PromoteVariant, &action{
			Name: "Promote this variant…", Keys: charKeys("P"),
			Enabled: decisions.HasCurrentBaseline, Run: func() { dialog.ShowPromote(t.dialogs, &app.List, decisions) },
		}),
		bindAction(&named.ClearVariant, &action{
			Name: "Delete every baseline of this variant…", Keys: commandShiftKey(fyne.KeyR),
			Enabled: decisions.HasCurrentBaseline, Run: func() { dialog.ShowVariantDeletion(t.dialogs, app) },
		}),
	}
}

func (t *actionTable) declareHelpActions() []*action {
	return []*action{
		bindAction(&t.named.Help, &action{
			Name: "Keyboard shortcuts", Keys: charKeys("?"), Icon: theme.IconHelp,
			Run: func() { dialog.ShowHelp(t.dialogs, t.groups) },
		}),
	}
}
