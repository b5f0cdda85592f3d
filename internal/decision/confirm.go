package decision

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"redline/compare"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// MismatchKind is the way in which a capture's origin differs from its baseline's.
type MismatchKind int

// The kinds of mismatch.
const (
	MismatchBranch MismatchKind = iota
	MismatchPlatform
)

// OriginMismatch is a reason to ask before approving a run's captures.
type OriginMismatch struct {
	Run  record.RunID
	Kind MismatchKind
	// Captured is where the captures were taken. Target is this checkout, or the baselines' system.
	Captured, Target Location
}

// Location is a branch or else a commit for MismatchBranch, and an operating system for MismatchPlatform.
type Location struct{ Branch, Commit, System string }

// Objection is a rejection, on another shot, of a change that an approval would accept.
type Objection struct {
	Shot     shot.Name
	By, Note string
}

func (o Objection) Error() string { return fmt.Sprintf("the same change was rejected on %s", o.Shot) }

// UnconfirmedError is returned by an approval that changed nothing, because it needs ApprovalOptions.Confirmed.
type UnconfirmedError struct {
	Mismatches []OriginMismatch
	Objections []Objection
	// Shots are those that need confirmation, in name order.
	Shots []shot.Name
}

func (e *UnconfirmedError) Error() string {
	return fmt.Sprintf("nothing was approved: %s needs confirmation", e.Shots[0])
}

// IsCoveredBy reports whether every mismatch and objection is in one of the confirmed errors.
func (e *UnconfirmedError) IsCoveredBy(confirmed []*UnconfirmedError) bool {
	mismatches, objections := slices.Clone(e.Mismatches), slices.Clone(e.Objections)
	for _, earlier := range confirmed {
		mismatches = slices.DeleteFunc(mismatches, func(m OriginMismatch) bool { return slices.Contains(earlier.Mismatches, m) })
		objections = slices.DeleteFunc(objections, func(o Objection) bool { return slices.Contains(earlier.Objections, o) })
	}
	return len(mismatches)+len(objections) == 0
}

// pendingConfirmation collects an UnconfirmedError from several goroutines.
type pendingConfirmation struct {
	mutex sync.Mutex
	UnconfirmedError
}

func (c *pendingConfirmation) addShot(name shot.Name, mismatches []OriginMismatch, objections []Objection) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.Shots = append(c.Shots, name)
	c.Mismatches = appendMissing(c.Mismatches, mismatches)
	c.Objections = appendMissing(c.Objections, objections)
}

func appendMissing[T comparable](list, values []T) []T {
	for _, value := range values {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}

// checkEmpty returns the collected error, or nil if no shot was added.
func (c *pendingConfirmation) checkEmpty() error {
	if len(c.Shots) == 0 {
		return nil
	}
	slices.Sort(c.Shots)
	slices.SortFunc(c.Mismatches, func(a, b OriginMismatch) int {
		return cmp.Or(cmp.Compare(a.Run, b.Run), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Target.System, b.Target.System))
	})
	slices.SortFunc(c.Objections, func(a, b Objection) int { return cmp.Compare(a.Shot, b.Shot) })
	return &c.UnconfirmedError
}

// confirmer finds the steps of one approval that need confirmation.
type confirmer struct {
	options ApprovalOptions
	// onlyChanges is nil for the approval of whole shots.
	onlyChanges record.ChangeSet
	snapshot    *project.Snapshot
	objections  []record.Objection
	pending     *pendingConfirmation
}

// checkStep adds a target that needs confirmation to c.pending. In a bulk approval it returns an
// Objection instead, so that one rejected change does not hold up unrelated shots.
func (c confirmer) checkStep(t target, step record.Step) error {
	objections, err := c.findUnseenRejection(t)
	switch {
	case err != nil:
		return err
	case len(objections) > 0 && c.options.Bulk:
		return objections[0]
	case c.options.Confirmed:
		return nil
	}
	objections = append(objections, c.findObjections(t.Item)...)
	if len(objections) > 0 && c.options.Bulk && c.onlyChanges == nil {
		return objections[0]
	}
	if mismatches := c.findMismatches(t, step); len(mismatches)+len(objections) > 0 {
		c.pending.addShot(t.Shot, mismatches, objections)
	}
	return nil
}

// findUnseenRejection returns a rejection of the target's own capture that its seal has and its result
// lacks, because it was made or pulled after that run.
func (c confirmer) findUnseenRejection(t target) ([]Objection, error) {
	if t.Rejection != nil || t.sealsCurrentBaseline() {
		return nil, nil
	}
	rejection, err := t.state.Seal.FindCaptureRejection(c.snapshot.Images, t.Capture)
	if rejection == nil {
		return nil, err
	}
	return []Objection{{Shot: t.Shot, By: rejection.By, Note: rejection.Note}}, nil
}

func (c confirmer) findObjections(item queue.Item) []Objection {
	if len(c.objections) == 0 {
		return nil
	}
	approved := c.onlyChanges[item.Shot]
	if c.onlyChanges == nil {
		approved = item.ListChanges(nil)
	}
	var found []Objection
	for _, objection := range c.objections {
		isShared := slices.ContainsFunc(objection.Changes, func(change compare.Signature) bool { return slices.Contains(approved, change) })
		if isShared && objection.Shot != item.Shot {
			found = append(found, Objection{Shot: objection.Shot, By: objection.Rejection.By, Note: objection.Rejection.Note})
		}
	}
	return found
}

func (c confirmer) findMismatches(t target, step record.Step) []OriginMismatch {
	if t.Status == compare.Stale {
		return nil // the baseline is sealed as it is, and nothing from the run is used
	}
	var mismatches []OriginMismatch
	addMismatch := func(kind MismatchKind, captured, target Location) {
		if captured != (Location{}) && target != (Location{}) && captured != target {
			mismatches = append(mismatches, OriginMismatch{Run: t.run.ID, Kind: kind, Captured: captured, Target: target})
		}
	}
	if t.run.Imported {
		commit, branch := c.snapshot.Head()
		// CI often checks out a commit without its branch, and then only the commits can be compared.
		isSameCommit := (t.run.Branch == "" || branch == "") && t.run.Commit == commit
		if !isSameCommit {
			addMismatch(MismatchBranch, locateCheckout(t.run.Commit, t.run.Branch), locateCheckout(commit, branch))
		}
	}
	replacesBaseline := t.state.Exists() && step.After.Hash != "" && step.After.Hash != t.state.Hash
	if approval := t.state.Seal.Approval; replacesBaseline && approval != nil {
		addMismatch(MismatchPlatform, locateSystem(t.run.Platform), locateSystem(approval.Platform))
	}
	return mismatches
}

func locateCheckout(commit, branch string) Location {
	if branch != "" {
		return Location{Branch: branch}
	}
	return Location{Commit: commit}
}

// locateSystem drops a platform's architecture: the operating system decides how text is drawn.
func locateSystem(platform string) Location {
	system, _, _ := strings.Cut(platform, "/")
	return Location{System: system}
}
