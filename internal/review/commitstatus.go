package review

import "context"

// CommitStatus says whether a project has anything to commit.
type CommitStatus struct {
	HasChanges bool
	// changedPath is one of the files to commit, or "".
	changedPath string
}

// LoadCommitStatus is a cheaper LoadPendingCommit for polling. While a file that previous found is still
// uncommitted, git need not examine the others.
func (s RepositoryService) LoadCommitStatus(ctx context.Context, previous CommitStatus) (CommitStatus, error) {
	if previous.changedPath != "" {
		if changes, err := s.project.OpenGit(ctx).ListChanges(previous.changedPath); err == nil && len(changes) > 0 {
			return previous, nil
		}
	}
	pending, err := s.LoadPendingCommit(ctx)
	status := CommitStatus{HasChanges: !pending.IsEmpty()}
	if len(pending.Changes) > 0 {
		status.changedPath = pending.Changes[0].Path
	}
	return status, err
}
