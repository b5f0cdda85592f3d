package queue

import (
	"slices"
	"time"

	"redline/compare"
	"redline/internal/git"
	"redline/internal/record"
	"redline/store"
)

// MarkOtherCheckouts sets OtherCheckout on the items that were captured before git replaced the
// working tree's code. It calls readHistory only if an item needs it.
func MarkOtherCheckouts(projectStore *store.Store, readHistory func() git.HeadHistory, items []Item) error {
	if !slices.ContainsFunc(items, needsCurrentCapture) {
		return nil
	}
	history := readHistory()
	if history.Current == (git.TreeState{}) {
		return nil
	}
	return projectStore.View(func(tx *store.Tx) {
		runs := map[record.RunID]record.Run{}
		for i, item := range items {
			if !needsCurrentCapture(item) {
				continue
			}
			if _, isLoaded := runs[item.RunID()]; !isLoaded {
				runs[item.RunID()], _ = tx.GetRun(item.RunID())
			}
			items[i].OtherCheckout = isFromOtherCheckout(history, item.Entry.Origin, runs[item.RunID()])
		}
	})
}

// needsCurrentCapture reports whether approving an item would change a baseline to match its capture.
func needsCurrentCapture(item Item) bool {
	switch item.Status {
	case compare.Changed, compare.Moved, compare.Redrawn, compare.Match, compare.New, compare.Removed:
		return !item.Approved && item.Scope.HasBaselines()
	}
	return false
}

func isFromOtherCheckout(history git.HeadHistory, origin record.Origin, run record.Run) bool {
	continuesRun := func() bool { return history.Continues(git.TreeState{Branch: run.Branch, Commit: run.Commit}, run.At) }
	if origin == (record.Origin{}) {
		return !run.Imported && !continuesRun()
	}
	originState := git.TreeState{Branch: origin.Branch, Commit: origin.Commit, Merging: origin.Merging}
	if history.Continues(originState, time.Unix(0, origin.At)) {
		return false
	}
	if !run.Imported {
		return true
	}
	// After an import, the user may check out the branch or pull the commit that CI captured.
	switchedToRun := run.Branch != "" && run.Branch == history.Current.Branch && run.Branch != origin.Branch
	pulledRun := run.Commit != "" && continuesRun()
	return !switchedToRun && !pulledRun
}
