package git

import (
	"cmp"
	"strings"
)

// ListBranchChanges lists the files that head has changed since it left base, with paths from the top of the
// repository. As on a git host, a renamed file is listed once, as added.
func (r Repo) ListBranchChanges(base, head Revision) ([]Change, error) {
	records, err := r.withDownloads().readRecords("diff-tree", "-r", "-z", "--name-status", "--find-renames", "--merge-base", string(base), string(head), "--")
	kinds := map[byte]ChangeKind{'A': Added, 'R': Added, 'D': Deleted}
	var changes []Change
	for i := 0; i+1 < len(records); i += 2 {
		status := records[i]
		if strings.HasPrefix(status, "R") {
			i++ // the old path precedes the new one
		}
		changes = append(changes, Change{Path: records[i+1], Kind: cmp.Or(kinds[status[0]], Modified)})
	}
	return changes, err
}

// ReadURL returns the URL of the remote name, or "".
func (m Remotes) ReadURL(name string) string { return m.repo.readLine("remote", "get-url", "--", name) }
