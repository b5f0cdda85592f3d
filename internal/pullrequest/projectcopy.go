package pullrequest

import (
	"context"
	"fmt"
	"strings"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/decision"
	"redline/internal/format"
	"redline/internal/git"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/internal/source"
	"redline/store"
)

// projectCopy is the project as a commit has it, in a temporary directory. Importing and approving there
// follow the same rules, and write the same files, as in a checkout.
type projectCopy struct {
	*git.CommitCopy
	reviews *review.Service
}

// copyProject returns a copy that the caller must remove.
func (s *Service) copyProject(ctx context.Context, commit git.Revision) (projectCopy, error) {
	copied, err := s.openGit(ctx).CopyCommit(commit, isCopiedFile)
	if err != nil {
		return projectCopy{}, err
	}
	reviews, err := review.Open(copied.Dir)
	if err != nil {
		copied.Remove()
	}
	return projectCopy{CommitCopy: copied, reviews: reviews}, err
}

// isCopiedFile accepts the settings, the seals and the images. A commit must not supply the local store.
func isCopiedFile(path string) bool {
	if strings.HasPrefix(strings.ToLower(path), store.Dir+"/") {
		return strings.HasPrefix(path, store.SealsDir+"/")
	}
	return path == config.FileName || shot.IsImage(path)
}

// approveCaptures imports the reports at paths, approves the captures of approved, and returns what that changes.
func (c projectCopy) approveCaptures(ctx context.Context, paths []string, approved []queue.Item, branch string) (baseline.PendingCommit, error) {
	if _, err := c.reviews.Runs.CheckSource(ctx, source.Import{Paths: paths}, review.RunOptions{}); err != nil {
		return baseline.PendingCommit{}, err
	}
	// The first approval of a stale shot seals its baseline, and only then is its capture compared.
	const maxRoundCount = 2
	var steps []record.Step
	for range maxRoundCount {
		items, err := c.selectOpenItems(ctx, approved)
		if err != nil {
			return baseline.PendingCommit{}, err
		}
		if len(items) == 0 {
			break
		}
		outcome, err := c.reviews.Decisions.ApproveItems(ctx, items, decision.ApprovalOptions{Confirmed: true})
		if err == nil && len(outcome.Skipped) > 0 {
			err = fmt.Errorf("the baseline of %s cannot be committed: %s", outcome.Skipped[0].Shot, format.SkipReason(outcome.Skipped[0]))
		}
		if err != nil {
			return baseline.PendingCommit{}, err
		}
		steps = append(steps, outcome.Decision.Steps...)
	}
	baselines, err := baseline.OpenSet(ctx, c.reviews.Project, nil)
	if err != nil {
		return baseline.PendingCommit{}, err
	}
	return baselines.NewPendingCommit(steps, branch), nil
}

// selectOpenItems returns the copy's items for those of approved that do not pass yet. It fails if a
// capture is not the one that the user saw.
func (c projectCopy) selectOpenItems(ctx context.Context, approved []queue.Item) ([]queue.Item, error) {
	queued, err := c.reviews.Queue.LoadItems(ctx)
	if err != nil {
		return nil, err
	}
	itemsByShot := map[shot.Name]queue.Item{}
	for _, item := range queued {
		itemsByShot[item.Shot] = item
	}
	var items []queue.Item
	for _, reviewed := range approved {
		item, found := itemsByShot[reviewed.Shot]
		if item.Capture.Hash != reviewed.Capture.Hash {
			return nil, fmt.Errorf("CI has captured %s again since you approved it; open the pull request again", reviewed.Shot)
		}
		if found && !item.Approved && item.Verdict != compare.VerdictPass {
			items = append(items, item)
		}
	}
	return items, nil
}

func (c projectCopy) findBaselinePaths(ctx context.Context, names []shot.Name) (map[shot.Name]string, error) {
	baselines, err := baseline.OpenSet(ctx, c.reviews.Project, nil)
	if err != nil {
		return nil, err
	}
	states, err := baselines.LoadStates(names)
	paths := map[shot.Name]string{}
	for _, state := range states {
		paths[state.Shot] = state.Path
	}
	return paths, err
}
