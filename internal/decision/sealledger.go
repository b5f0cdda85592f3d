package decision

import (
	"errors"
	"fmt"
	"slices"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/store"
)

// sealLedger writes decisions to the baselines and seals, which git shares with everyone.
type sealLedger struct{ *Planner }

func (l sealLedger) loadTargets(items []queue.Item) ([]target, error) {
	states, err := l.baselines.LoadStates(queue.ListShots(items))
	targets := make([]target, len(states))
	for i, state := range states {
		targets[i] = target{Item: items[i], state: state}
	}
	return targets, err
}

func (l sealLedger) loadObjections(items []queue.Item) ([]record.Objection, error) {
	var objections []record.Objection
	err := l.snapshot.Store.View(func(tx *store.Tx) { objections = tx.ListObjections() })
	if len(objections) == 0 {
		return nil, err
	}
	hasChange := map[compare.Signature]bool{}
	for i := range items {
		for _, signature := range slices.AppendSeq(items[i].ListChanges(nil), items[i].IterateSignatures()) {
			hasChange[signature] = true
		}
	}
	// Only an objection to a change of items is worth reading a seal for.
	return slices.DeleteFunc(objections, func(objection record.Objection) bool {
		return !slices.ContainsFunc(objection.Changes, func(signature compare.Signature) bool { return hasChange[signature] }) ||
			baseline.PeekSeal(l.snapshot.Store, objection.Shot).FindRejection(objection.Rejection.Pixels) == nil
	}), err
}

func (l sealLedger) loadEntry(item queue.Item) (entry record.QueueEntry, err error) {
	err = l.snapshot.Store.View(func(tx *store.Tx) { entry, _ = tx.Queue(item.Scope).GetEntry(item.Shot) })
	return entry, err
}

func (l sealLedger) loadAcceptedChanges(t target) ([]compare.Signature, error) {
	entry, err := l.loadEntry(t.Item)
	if err == nil && entry.Result != t.Key() {
		err = RefusalNewerResult
	}
	return entry.AcceptedChanges, err
}

func (l sealLedger) planAcceptance(t target, _ []compare.Signature) (record.Step, error) {
	return linkToResult(record.Step{Shot: t.Shot}, t.Item, false), nil
}

func (l sealLedger) planApproval(t target, options ApprovalOptions) ([]record.Step, error) {
	if err := l.checkFiles(t); err != nil {
		return nil, err
	}
	switch {
	case t.sealsCurrentBaseline():
		return l.planSealing(t, options.Note)
	case t.Status == compare.Removed:
		return []record.Step{linkToResult(t.state.PlanRemoval(), t.Item, true)}, nil
	case options.Rename && t.RenamedFrom != "":
		return l.planRename(t, options.Note)
	}

	image := t.Capture
	// A bulk approval does not rewrite a baseline over noise, unless the shot's own tool fails on that noise.
	passesAsMatch := t.Status == compare.Match && t.Verdict == compare.VerdictPass
	if t.state.Exists() && (t.Status == compare.Identical || options.Bulk && passesAsMatch) {
		if t.state.Seal.Approval != nil && t.Rejection == nil {
			return nil, l.explainNoChange(t)
		}
		image = t.state.Image
	} else if !t.isCaptureBaseline() {
		t.state.Seal = l.baselines.FollowSealMasks(t.state.Seal, t.Result)
	}
	step, err := l.planImageApproval(t, image, options.Note)
	return []record.Step{step}, err
}

// planImageApproval makes image the baseline, with an approval that records where the capture was taken.
func (l sealLedger) planImageApproval(t target, image record.Image, note string) (record.Step, error) {
	approval := l.newApproval(note)
	if image.Hash == t.Capture.Hash {
		approval.SecretsAbsent = t.SecretsAbsent
	}
	approval.Problems = t.Page.Problems
	t.state.Seal.Kind = t.CaptureKind()
	if t.run.ID != 0 {
		approval.Platform = t.run.Platform
	}
	step, err := l.baselines.PlanReplacement(t.state, image, approval)
	return linkToResult(step, t.Item, true), err
}

// planSealing accepts the baseline file as it is, which approves no capture.
func (l sealLedger) planSealing(t target, note string) ([]record.Step, error) {
	state := t.state
	isStale := state.Staleness != ""
	switch {
	case t.Status == compare.Stale && (state.Hash != t.Baseline.Hash || !isStale):
		return nil, RefusalBaselineChanged
	case state.IsAbsent():
		return nil, errors.New("it has no baseline, and no capture has been checked")
	case !isStale && state.Sealless:
		return nil, fmt.Errorf("no capture of it is waiting; run %s again", state.External.Tool)
	case !isStale && state.Seal.Approval != nil:
		return nil, RefusalAlreadyApproved
	case !state.Exists():
		return []record.Step{state.PlanReseal(state.Seal.WithoutImage())}, nil
	}
	return l.planReplacement(state, state.Image, l.newApproval(note))
}

func (l sealLedger) planRename(t target, note string) ([]record.Step, error) {
	old, err := l.baselines.LoadState(t.RenamedFrom)
	switch {
	case err != nil:
		return nil, err
	case old.CheckCurrent() != nil || !l.snapshot.Images.HaveSamePixels(old.Hash, t.Capture.Hash):
		return nil, fmt.Errorf("the baseline of %s no longer has its pixels", old.Shot)
	case old.Seal.FindRejection("") != nil:
		return nil, fmt.Errorf("the removal of %s was rejected", old.Shot)
	case !t.run.Imported && l.scanCaptures()[old.Shot] != nil:
		return nil, fmt.Errorf("%s has a capture again; run a check", old.Shot)
	}
	removed := queue.Item{Result: record.Result{Shot: old.Shot}, Scope: t.Scope}
	if removed.Entry, err = l.loadEntry(removed); err != nil {
		return nil, err
	}
	t.state.Seal = t.state.Seal.WithOwnMasks(old.Seal.OwnMasks())
	t.state.Seal.SharedMasks = old.Seal.SharedMasks
	step, err := l.planImageApproval(t, t.Capture, note)
	step.RenamedFrom = old.Shot
	return []record.Step{step, linkToResult(old.PlanRemoval(), removed, true)}, err
}

func (l sealLedger) planRejection(t target, options RejectionOptions) ([]record.Step, error) {
	if err := t.state.CheckResealable(); err != nil {
		return nil, err
	}
	rejection := options.NewRejection(t.Item, l.snapshot.NewAttribution())
	if t.Capture.Path != "" {
		var err error
		if rejection.Pixels, err = l.snapshot.Images.HashPixels(t.Capture); err != nil {
			return nil, err
		}
	}
	seal := t.state.Seal.WithoutRejection(rejection.Pixels)
	seal.Rejections = append(seal.Rejections, rejection)
	return []record.Step{linkToResult(t.state.PlanReseal(seal), t.Item, false)}, nil
}

func (l sealLedger) planWithdrawal(t target) ([]record.Step, error) {
	if err := t.state.CheckResealable(); err != nil {
		return nil, err
	}
	seal := t.state.Seal
	if t.Rejection != nil {
		seal = seal.WithoutRejection(t.Rejection.Pixels)
	} else {
		seal.Rejections = nil
	}
	if len(seal.Rejections) == len(t.state.Seal.Rejections) {
		return nil, RefusalNotRejected
	}
	return []record.Step{t.state.PlanReseal(seal)}, nil
}
