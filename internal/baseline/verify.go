package baseline

import (
	"cmp"

	"redline/compare"
	"redline/store"
)

// Verification is the outcome of reading every baseline against its seal.
type Verification struct {
	// Verdict is stale if the only faults are baselines that differ from their seals.
	Verdict       compare.Verdict
	BaselineCount int
	Faults        []store.Fault
}

// VerifyBaselines reads every baseline file, whatever its size and time, so that it also finds what a
// failing disk has changed.
func (s *Set) VerifyBaselines() (Verification, error) {
	s.bypassStatCache = true
	states, err := s.LoadAllStates()
	verification := Verification{Verdict: compare.VerdictPass, BaselineCount: len(states)}
	nameChecker := s.NewNameChecker(nil)
	for _, state := range states {
		if state.Exists() && state.Err == nil {
			state.Err = nameChecker.CheckName(state.Shot, state.Path)
		}
		problem := state.CheckCurrent()
		if problem == nil {
			continue
		}
		verification.Verdict = verification.Verdict.MaxSeverity(compare.VerdictStale)
		if state.Err != nil {
			verification.Verdict = compare.VerdictError
		}
		fault := store.Fault{Path: cmp.Or(state.Path, SealPath(state.Shot)), Reason: problem.Error()}
		verification.Faults = append(verification.Faults, fault)
	}
	return verification, cmp.Or(err, s.Snapshot.Writes.FlushWrites())
}
