package format

import (
	"cmp"

	"redline/internal/baseline"
)

// CommitTarget names what a commit goes to: its branch, or the repository if HEAD is detached.
func CommitTarget(pending baseline.PendingCommit) string {
	return cmp.Or(pending.Branch, "this repository")
}
