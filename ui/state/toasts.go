package state

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"redline/internal/decision"
	"redline/internal/format"
	"redline/internal/record"
	"redline/internal/shot"
)

// Toast is a transient message.
type Toast struct {
	Text string
	// IsError keeps the toast visible until it is dismissed.
	IsError bool
	// Undoable adds an Undo button.
	Undoable bool
}

// Toasts holds the displayed toast.
type Toasts struct {
	// Current is the zero Toast when none is displayed.
	Current Toast

	session    *Session
	emitChange func(Change)
}

// IsVisible reports whether a toast is displayed.
func (t *Toasts) IsVisible() bool { return t.Current != Toast{} }

// ShowMessage displays text briefly.
func (t *Toasts) ShowMessage(text string) { t.setToast(Toast{Text: text}) }

// ShowError displays err until it is dismissed.
func (t *Toasts) ShowError(err error) { t.setToast(Toast{Text: t.formatError(err), IsError: true}) }

// DismissToast hides the toast.
func (t *Toasts) DismissToast() { t.setToast(Toast{}) }

func (t *Toasts) showOutcome(outcome decision.Outcome) {
	recorded, skipped := outcome.Decision, outcome.Skipped
	toast := Toast{
		Undoable: recorded.ID != 0 && recorded.Reverses == 0,
		IsError:  len(skipped) > 0 || len(outcome.SharedMasksMoved) > 0 || len(outcome.MasksDropped) > 0,
	}
	if recorded.ID != 0 || len(skipped) == 0 {
		toast.Text = t.formatDecision(recorded) + "."
	}
	if len(skipped) > 0 {
		toast.Text += fmt.Sprintf(" Left %s alone: %s.", t.session.Labels.Label(skipped[0].Shot), format.SkipReason(skipped[0]))
	}
	if len(skipped) > 1 {
		toast.Text += fmt.Sprintf(" Also left %s.", format.Count(len(skipped)-1, "other"))
	}
	if len(outcome.SharedMasksMoved) > 0 {
		toast.Text += " " + format.SharedMasksMoved(t.shortenNames(outcome.SharedMasksMoved))
	}
	if len(outcome.MasksDropped) > 0 {
		toast.Text += " " + format.MasksDropped(t.shortenNames(outcome.MasksDropped))
	}
	t.setToast(toast)
}

// formatError names a file relative to the project or, if it is outside the project, without its directory.
func (t *Toasts) formatError(err error) string {
	text := err.Error()
	if t.session.HasProject() {
		text = strings.ReplaceAll(text, t.session.ProjectRoot()+string(filepath.Separator), "")
	}
	if pathErr, isPathErr := errors.AsType[*fs.PathError](err); isPathErr && filepath.IsAbs(pathErr.Path) {
		text = strings.ReplaceAll(text, pathErr.Path, filepath.Base(pathErr.Path))
	}
	return text
}

func (t *Toasts) formatDecision(recorded record.Decision) string {
	recorded.Shots = t.shortenNames(recorded.Shots)
	if recorded.Action == record.ActionReset && recorded.ID != 0 {
		return format.BaselineDeletion(recorded.Shots)
	}
	return format.Decision(recorded)
}

func (t *Toasts) shortenNames(names []shot.Name) []shot.Name {
	shortened := make([]shot.Name, len(names))
	for i, name := range names {
		shortened[i] = shot.Name(t.session.Labels.Label(name))
	}
	return shortened
}

func (t *Toasts) setToast(toast Toast) {
	t.Current = toast
	t.emitChange(ChangeToast)
}
