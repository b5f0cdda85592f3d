package review

import (
	"context"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/progress"
	"redline/internal/project"
	"redline/store"
)

// StorageService looks after the project's local files.
type StorageService struct{ project *project.Project }

// PlanPrune returns the disk usage of the local files, and what PruneRuns would free.
func (s StorageService) PlanPrune(retention store.Retention) (store.PruneResult, error) {
	settings, err := s.project.LoadConfig()
	if err != nil {
		return store.PruneResult{}, err
	}
	return s.project.Store.PlanPrune(retention, settings.Baselines)
}

// PruneRuns drops old runs, and the images that only they need. It calls onWait if other work must finish first.
func (s StorageService) PruneRuns(ctx context.Context, retention store.Retention, onWait func()) (store.PruneResult, error) {
	settings, err := s.project.LoadConfig()
	if err != nil {
		return store.PruneResult{}, err
	}
	return s.project.Store.Prune(ctx, retention, settings.Baselines, onWait)
}

// Verification is what VerifyProject read, and what it found.
type Verification struct {
	// Verdict is stale if the only faults are baselines that differ from their seals.
	Verdict       compare.Verdict `json:"verdict"`
	BaselineCount int             `json:"baselines"`
	store.VerifyReport
}

// VerifyProject reads the database, the stored images, and every baseline against its seal.
func (s StorageService) VerifyProject(ctx context.Context, reportProgress progress.Func) (Verification, error) {
	projectStore := s.project.Store
	quarantinedCount := len(projectStore.ListQuarantinedDatabases())
	return baseline.WithReadLock(ctx, s.project, nil, func(baselines *baseline.Set) (Verification, error) {
		records, err := projectStore.VerifyRecords(reportProgress)
		if err != nil {
			return Verification{}, err
		}
		if len(projectStore.ListQuarantinedDatabases()) > quarantinedCount {
			records.Faults = append(records.Faults, store.Fault{Path: store.DatabaseFile, Reason: "it was damaged, and has been set aside"})
		}
		files, err := baselines.VerifyBaselines()
		verification := Verification{Verdict: files.Verdict, BaselineCount: files.BaselineCount, VerifyReport: records}
		if len(records.Faults) > 0 {
			verification.Verdict = compare.VerdictError
		}
		verification.Faults = append(verification.Faults, files.Faults...)
		return verification, err
	})
}
