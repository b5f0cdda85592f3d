package advisor

import (
	"cmp"
	"context"
	"slices"

	"redline/compare"
	"redline/internal/llm"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/redact"
)

// opinionRevision is part of an opinion's cache key. It does not follow compare.Version: an answer about
// two images was paid for, and stays valid when the engine outlines their differences in another way.
const opinionRevision = 1

// findOpinion returns the second opinion on a failing change, or nil if it gets none.
func (a *Advisor) findOpinion(result record.Result) *record.Opinion {
	if result.Rejection != nil {
		return reuseOpinion(result, a.loadStored()[result.Shot]) // it applies again if the rejection is withdrawn
	}
	if result.Reference.IsRevision() && queue.LoadPairReview(a.snapshot.Store, result).Rejection != nil {
		return nil
	}
	earlier := reuseOpinion(result, a.getEarlierAdvice(result.Shot))
	session := a.options.Session
	if !session.HasModel() || !session.model.Info().Opinions || earlier != nil && earlier.Verdict.IsDecided() {
		return earlier
	}
	return a.RequestOpinion(result)
}

// reuseOpinion returns the opinion in earlier advice, if that covers a result. A mask that hides one
// of the changes keeps the opinion valid, and one that reveals another change does not.
func reuseOpinion(result record.Result, earlier record.ShotAdvice) *record.Opinion {
	hasNewRegion := slices.ContainsFunc(result.Regions, func(region compare.Region) bool {
		return !slices.ContainsFunc(earlier.Regions, func(known compare.Region) bool { return region.Rect().In(known.Rect()) })
	})
	if hasNewRegion || earlier.Baseline != result.Baseline.Hash || earlier.Capture != result.Capture.Hash {
		return nil
	}
	return earlier.Opinion
}

// RequestOpinion asks the session's model whether a result's change matters.
func (a *Advisor) RequestOpinion(result record.Result) *record.Opinion {
	session := a.options.Session
	opinion := &record.Opinion{}
	opinion.Verdict = record.ModelNotChecked
	opinion.Model = session.model.Info().Model
	approval := cmp.Or(result.Approval, &record.Approval{})
	opinion.Withheld = cmp.Or(
		a.explainWithholding(result.Shot, result.Capture, result.SecretsAbsent),
		a.explainWithholding(result.Shot, result.Baseline, approval.SecretsAbsent),
	)
	// Text alone does not show how a page looks, so it cannot overrule the pixels.
	if opinion.Withheld != "" {
		return opinion
	}
	change := llm.Change{
		Open:            func() (*compare.Comparison, error) { return project.OpenComparison(a.snapshot.Store, result) },
		BaselineIgnored: redact.FindInBaseline(result),
		CaptureIgnored:  redact.FindInCapture(result),
	}
	q := question{Baseline: result.Baseline.Hash, Capture: result.Capture.Hash, Settings: result.Settings, Revision: opinionRevision}
	reply := session.askQuestion(q, a.loadSecrets(), func(ctx context.Context) llm.Reply {
		return session.model.RequestOpinion(ctx, change)
	})
	opinion.ImageSent = reply.Sent
	if reply.Problem != nil {
		opinion.Problem = reply.Problem.Error()
	} else {
		opinion.Finding = reply.Findings[0]
	}
	return opinion
}
