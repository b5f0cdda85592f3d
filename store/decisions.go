package store

import (
	"slices"

	"redline/compare"
	"redline/internal/record"
	"redline/internal/shot"
)

var (
	decisions = table[record.Decision]("decisions")
	// The stacks are keyed by decision ID, which is the order in which entries were pushed.
	undoStack = table[record.DecisionID]("undo")
	redoStack = table[record.DecisionID]("redo")
)

// ListDecisions returns up to limit decisions without their steps, newest first; all if limit is 0.
func (tx *Tx) ListDecisions(limit int) []record.Decision { return decisions.listNewest(tx, limit) }

// GetDecision returns a decision without its steps.
func (tx *Tx) GetDecision(id record.DecisionID) record.Decision {
	decision, _ := decisions.get(tx, encodeID(id))
	return decision
}

// PeekUndo returns, without its steps, the decision that an undo would reverse. Its ID is 0 if there is none.
func (tx *Tx) PeekUndo() record.Decision { return tx.peekStack(undoStack) }

// PeekRedo returns, without its steps, the undo that a redo would reverse. Its ID is 0 if there is none.
func (tx *Tx) PeekRedo() record.Decision { return tx.peekStack(redoStack) }

func (tx *Tx) peekStack(stack table[record.DecisionID]) record.Decision {
	top := stack.listNewest(tx, 1)
	if len(top) == 0 {
		return record.Decision{}
	}
	return tx.GetDecision(top[0])
}

// addDecision stores a decision whose files are written, and sets its ID, shots and counts.
func (tx *Tx) addDecision(decision *record.Decision) {
	decision.ID = record.DecisionID(decisions.nextSequence(tx))
	decision.Shots = []shot.Name{}
	decision.PartialCount = 0
	decision.Empty = len(decision.Steps) == 0
	for i, step := range decision.Steps {
		if len(step.ListAcceptedChanges()) > 0 {
			decision.PartialCount++
		}
		if step.Shot != "" {
			decision.Shots = append(decision.Shots, step.Shot)
			tx.addStepVersions(decision, step)
			if decision.Action != record.ActionUndo {
				decision.Steps[i].Superseded = tx.findQueuedApproval(step.Shot)
			}
			tx.updateQueues(decision, step)
		}
	}
	decisions.put(tx, encodeID(decision.ID), *decision)
	tx.putSteps(decision.ID, decision.Steps)
	tx.updateStacks(decision)
}

func (tx *Tx) updateStacks(decision *record.Decision) {
	target := undoStack
	switch decision.Action {
	case record.ActionUndo:
		undoStack.remove(tx, encodeID(decision.Reverses))
		target = redoStack
	case record.ActionRedo:
		redoStack.remove(tx, encodeID(decision.Reverses))
	default:
		for _, id := range redoStack.listNewest(tx, 0) {
			redoStack.remove(tx, encodeID(id))
		}
	}
	if !decision.Empty {
		target.put(tx, encodeID(decision.ID), decision.ID)
	}
}

func (tx *Tx) addStepVersions(decision *record.Decision, step record.Step) {
	if step.RenamedFrom != "" && len(tx.ListVersions(step.Shot)) == 0 {
		versions.put(tx, string(step.Shot), tx.ListVersions(step.RenamedFrom))
	}
	if step.Before.Hash != "" && step.Before.Hash != step.After.Hash {
		tx.AddVersion(step.Shot, record.BaselineVersion{
			Image:       step.Before,
			Attribution: record.Attribution{At: decision.At},
			Action:      record.ActionFound,
		})
	}
	if step.Before.Hash != "" || step.After.Hash != "" {
		tx.AddVersion(step.Shot, record.BaselineVersion{
			Image:       step.After,
			Attribution: decision.Attribution,
			Action:      decision.Action,
			Note:        decision.Note,
		})
	}
}

// updateQueues records a step in its run, and in every queue that lists its shot.
func (tx *Tx) updateQueues(decision *record.Decision, step record.Step) {
	approval := decision.ID
	if decision.Action == record.ActionUndo {
		approval = 0
	}
	if step.ApprovesResult {
		tx.setRunApproval(step, approval)
	}
	for _, scope := range record.BaselineScopes {
		queue := tx.Queue(scope)
		entry, queued := queue.GetEntry(step.Shot)
		if !queued && approval == 0 && tx.canRequeue(step, scope) {
			// A later run dropped the shot because of the approval that is now undone.
			entry = record.QueueEntry{Result: step.Result, Run: step.Run, RunVerdict: step.RunVerdict}
		} else if !queued {
			continue
		}
		queue.PutEntry(step.Shot, applyStep(entry, step, approval, decision.OriginalAction()))
	}
	if decision.Action == record.ActionUndo && step.Superseded != nil {
		tx.restoreQueuedApproval(step.Shot, *step.Superseded)
	}
}

// findQueuedApproval returns nil if no queue lists the shot name as approved.
func (tx *Tx) findQueuedApproval(name shot.Name) *record.QueuedApproval {
	for _, scope := range record.BaselineScopes {
		if entry, _ := tx.Queue(scope).GetEntry(name); entry.Approval != 0 {
			return &record.QueuedApproval{Result: entry.Result, Run: entry.Run, Decision: entry.Approval}
		}
	}
	return nil
}

// restoreQueuedApproval does nothing if a later run has checked the shot name again.
func (tx *Tx) restoreQueuedApproval(name shot.Name, approval record.QueuedApproval) {
	for _, scope := range record.BaselineScopes {
		entry, isQueued := tx.Queue(scope).GetEntry(name)
		if isQueued && entry.Run == approval.Run && tx.hasResult(approval.Result) {
			entry.Result = approval.Result
			entry.Approval = approval.Decision
			tx.Queue(scope).PutEntry(name, entry)
		}
	}
}

// canRequeue reports whether undoing a step puts its result back in the queue of scope.
func (tx *Tx) canRequeue(step record.Step, scope record.Scope) bool {
	if !step.ApprovesResult || !tx.hasResult(step.Result) || tx.GetResult(step.Result).Reference.IsRevision() {
		return false
	}
	run, hasRun := tx.GetRun(step.Run)
	if step.Imported && !hasRun {
		return false // only its run has the branch and platform that an approval checks
	}
	return run.Scope() == scope
}

// applyStep returns a queue entry as it is after a step. approval is 0 if the step is part of an undo.
func applyStep(entry record.QueueEntry, step record.Step, approval record.DecisionID, action record.Action) record.QueueEntry {
	switch {
	case approval == 0 && step.ExpectedBaseline != nil:
		entry.ExpectedBaseline = *step.ExpectedBaseline
		entry.CaptureOutdated = true
	case action == record.ActionResolve:
		// A resolution brings in another branch's baseline, so the capture still predates it.
	case step.Before.Hash == step.After.Hash:
	case approval != 0 && step.ApprovesResult && entry.Result != step.Result:
		// Another result was approved, from another scope or run. Approving this one would revert that.
		entry.CaptureOutdated = true
	default:
		entry.ExpectedBaseline = step.After.Hash
		entry.CaptureOutdated = false
	}
	if entry.Result != step.Result {
		return entry
	}
	if step.ApprovesResult {
		entry.Approval = approval
	}
	accepted := step.ListAcceptedChanges()
	entry.AcceptedChanges = slices.DeleteFunc(entry.AcceptedChanges, func(signature compare.Signature) bool {
		return slices.Contains(accepted, signature)
	})
	if approval != 0 {
		entry.AcceptedChanges = append(entry.AcceptedChanges, accepted...)
	}
	return entry
}
