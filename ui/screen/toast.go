package screen

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

const (
	toastMaxWidth = 420
	toastTimeout  = 4 * time.Second
	// toastBottomMargin keeps the toast above the viewer's toolbar.
	toastBottomMargin = 48
)

// toastPane displays the current toast near the bottom of the window.
type toastPane struct {
	toasts     *state.Toasts
	controls   *widgets.Controls
	undoAction *widgets.Action
	root, slot *fyne.Container
	timer      *time.Timer
}

func newToastPane(options Options) *toastPane {
	p := &toastPane{toasts: &options.App.Toasts, controls: options.Controls, undoAction: options.Actions.Undo, slot: container.NewStack()}
	p.root = widgets.NewColumn(0, widgets.WithFlexGrow(), widgets.NewRow(0, widgets.WithFlexGrow(), p.slot, widgets.WithFlexGrow()), widgets.WithMinSize(1, toastBottomMargin))
	return p
}

func (p *toastPane) applyChange(change state.Change) {
	if !change.HasAny(state.ChangeToast) {
		return
	}
	if p.timer != nil {
		p.timer.Stop()
	}
	p.slot.Objects = nil
	if toast := p.toasts.Current; p.toasts.IsVisible() {
		p.slot.Objects = []fyne.CanvasObject{p.buildCard(toast)}
		if !toast.IsError {
			p.scheduleDismissal(toast)
		}
	}
	widgets.SetChildren(p.root, p.root.Objects...)
}

func (p *toastPane) scheduleDismissal(toast state.Toast) {
	p.timer = time.AfterFunc(toastTimeout, func() {
		fyne.Do(func() {
			if p.toasts.Current == toast {
				p.toasts.DismissToast()
			}
		})
	})
}

func (p *toastPane) buildCard(toast state.Toast) fyne.CanvasObject {
	message := widgets.FormatSentence(toast.Text)
	var text fyne.CanvasObject = widgets.NewText(message, widgets.BodyText)
	if text.MinSize().Width > toastMaxWidth {
		text = widgets.NewParagraph(message, widgets.BodyText, toastMaxWidth)
	}
	// Only a recorded decision gets a check mark. Other messages may report a cancellation or a wait.
	icon := widgets.NewIconView(theme.IconInfo, theme.Muted)
	row := widgets.NewRow(theme.SpaceSmall, icon.Image, widgets.WithPadding(0, 6, text))
	if toast.Undoable {
		icon.SetIcon(theme.IconCheck, theme.Green)
		row.Add(p.controls.NewActionButton(p.undoAction, widgets.ButtonProps{Label: "Undo", Emphasis: widgets.Normal}))
	}
	if toast.IsError {
		icon.SetIcon(theme.IconAlert, theme.Problem)
		dismissButton := widgets.NewButton(widgets.ButtonProps{Icon: theme.IconCross}, p.toasts.DismissToast)
		dismissButton.Name = "Dismiss"
		row.Add(dismissButton)
	}
	return widgets.NewCard(10, widgets.WithPadding(10, 6, row))
}
