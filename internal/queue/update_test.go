package queue

import (
	"context"
	"errors"
	"testing"

	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/testpage"
)

func TestStoreRunStoresNothingIfCancelledWhileReadingGit(t *testing.T) {
	directory := testpage.NewProject(t)
	directory.InitRepository()
	p, err := project.Open(directory.Dir)
	directory.RequireNoError(err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	snapshot, err := p.LoadSnapshot(ctx, nil)
	directory.RequireNoError(err)
	update := Update{Run: snapshot.NewRun(record.SourceCheck), Results: []record.Result{{Shot: "home"}}, ModTimes: []int64{1}}

	cancel()
	if _, err := StoreRun(ctx, snapshot, update); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, expected %v", err, context.Canceled)
	}
	if _, err := LoadReport(p.Store, 1); !errors.Is(err, ErrNoRun) {
		t.Errorf("got %v, expected %v", err, ErrNoRun)
	}
}
