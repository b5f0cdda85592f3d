package format

import (
	"fmt"

	"redline/internal/record"
	"redline/internal/shot"
)

// actionLabels holds the past-tense verb and the noun for each action.
var actionLabels = map[record.Action]struct{ verb, noun string }{
	record.ActionApprove:  {"Approved", "approval"},
	record.ActionUpdate:   {"Updated", "update"},
	record.ActionAccept:   {"Saved, unreviewed,", "first baseline"},
	record.ActionRename:   {"Renamed", "rename"},
	record.ActionReset:    {"Reset", "reset"},
	record.ActionReject:   {"Rejected", "rejection"},
	record.ActionWithdraw: {"Withdrew the rejection of", "withdrawal"},
	record.ActionMask:     {"", "ignore region change"},
	record.ActionRestore:  {"Restored", "restore"},
	record.ActionRevert:   {"Rejected and restored", "rejection and restore"},
	record.ActionPromote:  {"Promoted", "promotion"},
	record.ActionResolve:  {"Resolved", "resolution"},
	record.ActionExport:   {"Saved the design export", "design export"},
	record.ActionSettings: {"Changed the settings", "settings change"},
	record.ActionInit:     {"Set up the project and sealed", "set-up"},

	record.ActionComment:       {"Saved the comment", "comment"},
	record.ActionDeleteComment: {"Deleted the comment", "deletion of a comment"},
}

// ActionNoun returns the noun for a decision's original action, as in "Undo approval".
func ActionNoun(decision record.Decision) string { return actionLabels[decision.OriginalAction()].noun }

func formatShots(shots []shot.Name) string {
	if len(shots) == 1 {
		return string(shots[0])
	}
	return Count(len(shots), "shot")
}

// Decision describes what a decision did.
func Decision(decision record.Decision) string {
	shots := formatShots(decision.Shots)
	ofShots := " of " + shots
	if len(decision.Shots) == 0 {
		ofShots = ""
	}
	switch {
	case decision.ID == 0:
		return "Nothing was changed"
	case decision.Empty:
		return "Skipped the " + ActionNoun(decision) + ", and changed nothing"
	case decision.Action == record.ActionUndo:
		return "Undid the " + ActionNoun(decision) + ofShots
	case decision.Action == record.ActionRedo:
		return "Redid the " + ActionNoun(decision) + ofShots
	case decision.Action == record.ActionMask:
		return "Ignore regions" + ofShots + ": " + decision.Note
	case decision.Action == record.ActionExport || decision.Action == record.ActionSettings, decision.Action.ConcernsComment():
		return actionLabels[decision.Action].verb
	case decision.PartialCount == len(decision.Shots) && decision.PartialCount > 0:
		return "Approved one change on " + shots + ", with more to review"
	case decision.PartialCount > 0:
		return "Approved one change on " + shots + ", with more to review on " + Number(decision.PartialCount)
	case decision.Action == record.ActionRename && len(decision.Shots) == 2:
		return fmt.Sprintf("Renamed %s to %s", decision.Shots[1], decision.Shots[0])
	}
	return actionLabels[decision.Action].verb + " " + shots
}

// BaselineDeletion describes a reset of shots by its effect.
func BaselineDeletion(shots []shot.Name) string {
	if len(shots) == 1 {
		return "Deleted the baseline of " + string(shots[0])
	}
	return "Deleted " + Count(len(shots), "baseline")
}

// ApprovalNote returns the note of an approval, with that of a project's set-up in plain words.
func ApprovalNote(note string) string {
	if note == record.InitNote {
		return "already there when the project was set up"
	}
	return note
}
