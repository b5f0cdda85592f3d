package notify

import (
	"crypto/rand"
	"time"

	"redline/compare"
	"redline/internal/config"
	"redline/internal/format"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

const (
	messageFormat = 1
	// maxListedResults is how many results a run's message lists. Its totals count them all.
	maxListedResults = 100
)

// message is the body of a JSON webhook. It has either a result or a run.
type message struct {
	Format int `json:"format"`
	// ID is the same in every attempt, so that a receiver can discard duplicates.
	ID       string         `json:"id"`
	Event    config.Event   `json:"event"`
	At       time.Time      `json:"at"`
	Project  string         `json:"project"`
	Branch   string         `json:"branch,omitempty"`
	Commit   string         `json:"commit,omitempty"`
	Platform string         `json:"platform"`
	Result   *resultPayload `json:"result,omitempty"`
	Run      *runPayload    `json:"run,omitempty"`
}

type resultPayload struct {
	Shot          shot.Name            `json:"shot"`
	Status        compare.Status       `json:"status"`
	Verdict       compare.Verdict      `json:"verdict"`
	Reference     record.ReferenceKind `json:"reference"`
	Summary       string               `json:"summary"`
	ChangedPixels int                  `json:"changed_pixels"`
	ChangedPct    float64              `json:"changed_pct"`
	RegionCount   int                  `json:"region_count"`
}

type runPayload struct {
	ID              record.RunID                 `json:"id"`
	Verdict         compare.Verdict              `json:"verdict"`
	Partial         bool                         `json:"partial"`
	Counts          map[compare.Status]int       `json:"counts"`
	RegressionCount int                          `json:"regressions"`
	References      map[record.ReferenceKind]int `json:"references"`
	Causes          []causePayload               `json:"causes"`
	Results         []resultPayload              `json:"results"`
}

type causePayload struct {
	ID        record.CauseID `json:"id"`
	Aspect    compare.Aspect `json:"aspect"`
	Summary   string         `json:"summary"`
	ShotCount int            `json:"shot_count"`
}

// newCausePayloads returns the widest causes of results.
func newCausePayloads(scope record.Scope, results []record.Result) []causePayload {
	items := make([]queue.Item, len(results))
	for i, result := range results {
		items[i] = queue.NewItem(scope, result, record.QueueEntry{})
	}
	payloads := []causePayload{}
	for _, change := range format.NewCauseList(items).Causes {
		payloads = append(payloads, causePayload{change.ID, change.Aspect, format.DescribeCause(change), len(change.Shots)})
	}
	return payloads
}

func newMessage(event config.Event, project string, run record.Run) message {
	return message{
		Format:   messageFormat,
		ID:       rand.Text(),
		Event:    event,
		At:       time.Now().UTC().Truncate(time.Second),
		Project:  project,
		Branch:   run.Branch,
		Commit:   run.Commit,
		Platform: run.Platform,
	}
}

func newResultPayload(result record.Result) resultPayload {
	return resultPayload{
		Shot:          result.Shot,
		Status:        result.Status,
		Verdict:       result.Verdict,
		Reference:     result.Reference,
		Summary:       format.ResultSummary(result),
		ChangedPixels: result.ChangedPixels,
		ChangedPct:    result.ChangedPct,
		RegionCount:   len(result.Regions),
	}
}

func newShotMessage(project string, run record.Run, result record.Result) message {
	event := config.EventDetected
	if result.Verdict == compare.VerdictWarn {
		event = config.EventWarning
	}
	shotMessage := newMessage(event, project, run)
	shotMessage.Result = new(newResultPayload(result))
	return shotMessage
}

func newRunMessage(project string, run record.Run, regressions []record.Result) message {
	payload := &runPayload{
		ID:              run.ID,
		Verdict:         run.Verdict,
		Partial:         run.Partial,
		Counts:          run.Counts,
		Causes:          newCausePayloads(run.Scope(), regressions),
		RegressionCount: len(regressions),
		References:      map[record.ReferenceKind]int{record.ReferenceBaseline: 0, record.ReferenceDesignExport: 0},
	}
	for i, result := range regressions {
		payload.References[result.Reference]++
		if i < maxListedResults {
			payload.Results = append(payload.Results, newResultPayload(result))
		}
	}
	runMessage := newMessage(config.EventCompleted, project, run)
	runMessage.Run = payload
	return runMessage
}
