// Package advisor is the optional model stage of a check: a second opinion on a change, and a shot's
// plain-English assertions.
package advisor

import (
	"sync"

	"redline/compare"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/secret"
	"redline/internal/shot"
	"redline/store"
)

// Options configure an Advisor.
type Options struct {
	Scope record.Scope
	// Session makes the model calls. With nil, the advisor repeats the queue's stored advice, which is
	// how refreshes and previews keep a model's verdicts at no cost.
	Session *Session
	// Supplied is advice that came with the captures. It is preferred to a call if it answers the question.
	Supplied map[shot.Name]record.ShotAdvice
	// StoresAdvice keeps each shot's advice with the queue of Scope.
	StoresAdvice bool
}

// Advisor adds a model's advice to results. Its methods may be called from any goroutine.
type Advisor struct {
	options  Options
	snapshot *project.Snapshot
	// These are loaded only once a shot needs advice.
	loadStored  func() map[shot.Name]record.ShotAdvice
	loadSecrets func() *secret.Set
}

// New returns an advisor for the results of one operation.
func New(snapshot *project.Snapshot, options Options) *Advisor {
	loadStored := func() (stored map[shot.Name]record.ShotAdvice) {
		// Comparing the images reports a database that cannot be read.
		_ = snapshot.Store.View(func(tx *store.Tx) { stored = tx.Queue(options.Scope).ListAdvice() })
		return stored
	}
	return &Advisor{
		options:     options,
		snapshot:    snapshot,
		loadStored:  sync.OnceValue(loadStored),
		loadSecrets: sync.OnceValue(func() *secret.Set { return secret.NewSet(snapshot.Config.SecretNames()) }),
	}
}

// AddAdvice returns a result with the model's opinion and assertions, and the verdict that they give.
func (a *Advisor) AddAdvice(result record.Result) record.Result {
	pixelVerdict := result.Verdict
	// A tool that failed a capture keeps failing it, whatever a model says.
	isDisputable := result.Status == compare.Changed && result.Verdict == compare.VerdictFail && !result.ToolFailed
	if isDisputable {
		result.Opinion = a.findOpinion(result)
	}
	opinionApplies := result.Opinion != nil && result.Rejection == nil
	if opinionApplies && result.Opinion.Verdict == record.ModelPass {
		result.Verdict = compare.VerdictPass
	}
	result.Assertions, result.AssertionCall = a.CheckAssertions(result)
	if result.AssertionCall != nil {
		result.Verdict = result.Verdict.MaxSeverity(result.AssertionVerdict())
	}
	if opinionApplies || !result.AssertionsPassed() || result.Verdict != pixelVerdict {
		result.PixelVerdict = &record.PixelVerdict{Verdict: pixelVerdict}
	}
	if a.options.StoresAdvice && (isDisputable || result.AssertionCall != nil) {
		a.storeAdvice(result.Shot, result.ShotAdvice())
	}
	return result
}

func (a *Advisor) storeAdvice(name shot.Name, advice record.ShotAdvice) {
	_, hadAdvice := a.loadStored()[name]
	if hadAdvice || advice.Opinion != nil || advice.AssertionCall != nil {
		a.snapshot.Writes.DeferWrite(func(tx *store.Tx) { tx.Queue(a.options.Scope).PutAdvice(name, advice) })
	}
}

// getEarlierAdvice returns the advice on a shot that needs no call.
func (a *Advisor) getEarlierAdvice(name shot.Name) record.ShotAdvice {
	if a.options.Session == nil {
		return a.loadStored()[name]
	}
	return a.options.Supplied[name]
}
