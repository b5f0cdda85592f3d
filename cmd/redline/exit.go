package main

import (
	"errors"

	"redline/compare"
	"redline/internal/crash"
	"redline/internal/decision"
)

// The exit codes.
const (
	exitPass  = 0
	exitFail  = 1
	exitStale = 2
	exitError = crash.ExitCode
)

// exitStatus is the exit code of a command that returns no error.
type exitStatus struct {
	code int
	// strict is --strict, which makes a warning a failure.
	strict bool
}

func (s *exitStatus) setFromVerdict(verdict compare.Verdict) {
	switch {
	case verdict == compare.VerdictError:
		s.code = exitError
	case verdict == compare.VerdictStale:
		s.code = exitStale
	case verdict == compare.VerdictFail, verdict == compare.VerdictWarn && s.strict:
		s.code = exitFail
	default:
		s.code = exitPass
	}
}

// setFromOutcome fails a decision that skipped a shot which the user named, unless it is approved already.
func (s *exitStatus) setFromOutcome(outcome decision.Outcome) {
	for _, skip := range outcome.Skipped {
		if !errors.Is(skip.Err, decision.RefusalAlreadyApproved) {
			s.code = exitFail
		}
	}
}
