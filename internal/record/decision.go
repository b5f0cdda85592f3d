package record

import (
	"cmp"
	"slices"

	"redline/compare"
	"redline/internal/shot"
)

// Action is a kind of decision.
type Action string

// The actions.
const (
	ActionApprove  Action = "approve"
	ActionUpdate   Action = "update"
	ActionAccept   Action = "accept"
	ActionRename   Action = "rename"
	ActionReset    Action = "reset"
	ActionReject   Action = "reject"
	ActionWithdraw Action = "withdraw"
	ActionMask     Action = "mask"
	ActionRestore  Action = "restore"
	ActionPromote  Action = "promote"
	ActionResolve  Action = "resolve"
	ActionSettings Action = "settings"
	ActionInit     Action = "init"
	ActionUndo     Action = "undo"
	ActionRedo     Action = "redo"
	// ActionComment adds or edits a comment.
	ActionComment       Action = "comment"
	ActionDeleteComment Action = "delete-comment"
	// ActionExport sets a design export. Its note is the file's path.
	ActionExport Action = "export"
	// ActionRevert rejects a branch's image and restores the old one.
	ActionRevert Action = "revert"
	// ActionFound marks a version of a baseline that came from outside Redline, such as from git.
	ActionFound Action = "found"
)

// ConcernsComment reports whether the action writes a comment, and so affects no verdict.
func (a Action) ConcernsComment() bool { return a == ActionComment || a == ActionDeleteComment }

// InitNote is the note of the approvals that ActionInit gives to existing baselines. Seals store it.
const InitNote = "sealed as found"

// DecisionID numbers a project's decisions from 1.
type DecisionID uint64

// Decision is one action by a person, on any number of shots.
type Decision struct {
	ID     DecisionID `json:"id"`
	Action Action     `json:"action"`
	Attribution
	Note string `json:"note,omitempty"`
	// Reverses is the decision that an undo or redo acts on, and Original the action that began that chain.
	Reverses DecisionID `json:"of,omitempty"`
	Original Action     `json:"original,omitempty"`
	// Shots names the shots that have a step.
	Shots []shot.Name `json:"shots"`
	// PartialCount counts the shots that had one change approved, and have more.
	PartialCount int `json:"unfinished,omitempty"`
	// Empty is set for an undo that moved past a decision without reversing it.
	Empty bool `json:"empty,omitempty"`
	// Steps are stored separately, so that listing decisions does not decode them.
	Steps []Step `json:"-"`
}

// OriginalAction returns the action that an undo or redo goes back to, or any other decision's own.
func (d Decision) OriginalAction() Action { return cmp.Or(d.Original, d.Action) }

// Step is the part of a decision that concerns one shot or, with an empty Shot, the project's shared
// files. It is applied, undone or skipped as a whole.
type Step struct {
	Shot    shot.Name    `json:"shot,omitempty"`
	Changes []FileChange `json:"changes,omitempty"`
	// Before and After are the baseline before and after the step.
	Before Image `json:"before,omitzero"`
	After  Image `json:"after,omitzero"`
	// Result is the result that was reviewed. The step approves all of it if ApprovesResult is set,
	// and otherwise only the changes that ListAcceptedChanges returns.
	Result          Key                 `json:"result,omitempty"`
	Run             RunID               `json:"run,omitempty"`
	RunVerdict      compare.Verdict     `json:"run_verdict,omitempty"`
	ApprovesResult  bool                `json:"settles,omitempty"`
	AcceptedChanges []compare.Signature `json:"accepted,omitempty"`
	// Region is the one accepted change of a step that format 1 stored.
	Region compare.Signature `json:"region,omitempty"`
	// Imported is set if Result is of another machine's capture. Run says so too, until it is pruned.
	Imported bool `json:"imported,omitempty"`
	// ExpectedBaseline is set for an outdated capture, to the baseline that it was first compared with.
	ExpectedBaseline *Hash `json:"predates,omitempty"`
	// Superseded is set if the shot was queued as approved before the step. Its undo restores that.
	Superseded *QueuedApproval `json:"superseded,omitempty"`
	// RenamedFrom is the shot whose history this one takes over.
	RenamedFrom shot.Name `json:"renamed_from,omitempty"`
	// Conflict is set for a step that resolves a merge conflict.
	Conflict *Conflict `json:"conflict,omitempty"`
}

// QueuedApproval is the part of a QueueEntry that says which result is approved.
type QueuedApproval struct {
	Result   Key        `json:"result"`
	Run      RunID      `json:"run"`
	Decision DecisionID `json:"decision"`
}

// ListAcceptedChanges returns the signatures that a step approves without approving its whole result.
func (s Step) ListAcceptedChanges() []compare.Signature {
	if s.Region != "" {
		return []compare.Signature{s.Region}
	}
	return s.AcceptedChanges
}

// Reversed returns the step that undoes this one.
func (s Step) Reversed() Step {
	s.Changes = ReverseChanges(s.Changes)
	s.Before, s.After = s.After, s.Before
	return s
}

// FindChange returns the step's change to the file at path, or the zero FileChange.
func (s Step) FindChange(path string) FileChange {
	index := slices.IndexFunc(s.Changes, func(change FileChange) bool { return change.Path == path })
	if index < 0 {
		return FileChange{}
	}
	return s.Changes[index]
}

// Conflict lists the files that a resolution stages in git.
type Conflict struct {
	// Head is the commit that was checked out.
	Head  string   `json:"head"`
	Files []string `json:"files"`
}

// FileChange is what a decision does to one file of the project.
type FileChange struct {
	Path   string      `json:"path"`
	Before FileContent `json:"before,omitzero"`
	After  FileContent `json:"after,omitzero"`
}

// ReverseChanges returns the changes that undo changes.
func ReverseChanges(changes []FileChange) []FileChange {
	reversed := slices.Clone(changes)
	for i, change := range changes {
		reversed[i].Before, reversed[i].After = change.After, change.Before
	}
	return reversed
}

// FileContent is a stored image or a text. The zero value means that the file does not exist.
type FileContent struct {
	Image Hash   `json:"image,omitempty"`
	Text  []byte `json:"text,omitzero"`
}

// IsAbsent reports whether the file does not exist.
func (c FileContent) IsAbsent() bool { return c.Image == "" && c.Text == nil }
