package git

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"redline/internal/parallel"
)

// Candidate is a branch or a commit that changes some of the files asked for.
type Candidate struct {
	// Head.FullName is the commit itself unless the candidate is a branch.
	Head Ref
	// Base is a branch's merge base, or a commit's first parent.
	Base Revision
	// Title, Author and At describe the commit of Head.
	Title, Author string
	At            time.Time
	// FileCount counts a file that was only renamed once.
	FileCount int
}

// maxScannedCommits limits how much history ListCommitCandidates reads.
const maxScannedCommits = 300

// ListBranchCandidates returns, newest first, the local and remote branches that have changed a file
// that include accepts since they left base. Of a local and a remote branch with one name and commit,
// it lists the remote one. It downloads nothing.
func (r Repo) ListBranchCandidates(base Revision, include func(path string) bool) ([]Candidate, error) {
	branches, err := r.listBranches()
	if err != nil {
		return nil, err
	}
	if err := r.setMergeBases(branches, base); err != nil {
		return nil, err
	}
	return r.countChangedFiles(branches, include)
}

// ListCommitCandidates returns, newest first, those of the recent first-parent ancestors of tips that
// change a file that include accepts. It downloads nothing.
func (r Repo) ListCommitCandidates(tips []Revision, include func(path string) bool) ([]Candidate, error) {
	args := []string{"rev-list", "--first-parent", "--max-count=" + strconv.Itoa(maxScannedCommits), "--encoding=UTF-8",
		"--format=%P%x00%H%x00%at%x00%an%x00%s"}
	for _, tip := range tips {
		args = append(args, string(tip))
	}
	output, err := r.runCommand("", append(args, "--")...)
	if err != nil {
		return nil, err
	}
	var commits []Candidate
	for line := range strings.Lines(string(output)) {
		if parents, commit, isValid := parseCandidate(line); isValid {
			firstParent, _, _ := strings.Cut(parents, " ")
			commit.Base = Revision(firstParent)
			commits = append(commits, commit)
		}
	}
	return r.countChangedFiles(commits, include)
}

// parseCandidate reads a line of five fields that NUL separates: any text, which it returns, and then
// the commit, its time, its author and its subject.
func parseCandidate(line string) (firstField string, candidate Candidate, isValid bool) {
	const fieldCount = 5
	fields := strings.SplitN(strings.TrimSuffix(line, "\n"), "\x00", fieldCount)
	if len(fields) < fieldCount {
		return "", Candidate{}, false
	}
	seconds, _ := strconv.ParseInt(fields[2], 10, 64) // a damaged date is displayed as 1970
	head := Ref{FullName: fields[1], Commit: Revision(fields[1])}
	return fields[0], Candidate{Head: head, At: time.Unix(seconds, 0), Author: fields[3], Title: fields[4]}, true
}

func (r Repo) listBranches() ([]Candidate, error) {
	output, err := r.runCommand("", "for-each-ref", "--sort=-committerdate",
		"--format=%(refname)%00%(objectname)%00%(committerdate:unix)%00%(authorname)%00%(subject)", localRefPrefix, remoteRefPrefix)
	var branches []Candidate
	hasRemoteCopy := map[Ref]bool{}
	for line := range strings.Lines(string(output)) {
		fullName, branch, isValid := parseCandidate(line)
		remoteName, isRemote := strings.CutPrefix(fullName, remoteRefPrefix)
		_, name, _ := strings.Cut(remoteName, "/")
		if !isValid || isRemote && name == "HEAD" {
			continue
		}
		branch.Head.FullName = fullName
		branches = append(branches, branch)
		if isRemote {
			hasRemoteCopy[Ref{FullName: localRefPrefix + name, Commit: branch.Head.Commit}] = true
		}
	}
	return slices.DeleteFunc(branches, func(branch Candidate) bool { return hasRemoteCopy[branch.Head] }), err
}

// setMergeBases sets the Base of each branch that has commits which base lacks, and shares history with it.
// One process finds the merge base of every branch that meets base's history at a single commit.
func (r Repo) setMergeBases(branches []Candidate, base Revision) error {
	const severalCommits Revision = "several"
	var input strings.Builder
	for _, branch := range branches {
		input.WriteString(string(branch.Head.Commit) + "\n")
	}
	input.WriteString("^" + string(base) + "\n")
	output, err := r.runCommand(input.String(), "rev-list", "--parents", "--topo-order", "--reverse", "--stdin")
	// boundaries maps each commit that base lacks to the commit at which its history meets base's.
	boundaries := map[Revision]Revision{}
	for line := range strings.Lines(string(output)) {
		ids := strings.Fields(line)
		var boundary Revision
		for _, parent := range ids[1:] {
			parentBoundary, isUnmerged := boundaries[Revision(parent)]
			if !isUnmerged {
				parentBoundary = Revision(parent)
			}
			if boundary != "" && parentBoundary != "" && parentBoundary != boundary {
				parentBoundary = severalCommits
			}
			boundary = cmp.Or(parentBoundary, boundary)
		}
		boundaries[Revision(ids[0])] = boundary
	}
	parallel.For(len(branches), func(i int) {
		branch := &branches[i]
		branch.Base = boundaries[branch.Head.Commit]
		if branch.Base == severalCommits {
			branch.Base = r.readMergeBase(branch.Head.Commit, base)
		}
	})
	return err
}

// countChangedFiles sets FileCount, and returns the candidates that have a Base and a changed file.
func (r Repo) countChangedFiles(candidates []Candidate, include func(path string) bool) ([]Candidate, error) {
	candidates = slices.DeleteFunc(candidates, func(candidate Candidate) bool { return candidate.Base == "" })
	var input strings.Builder
	for _, candidate := range candidates {
		input.WriteString(string(candidate.Head.Commit) + " " + string(candidate.Base) + "\n")
	}
	output, err := r.runCommand(input.String(), slices.Concat(diffTreeCommand, []string{"--stdin", "--always"})...)
	if err != nil {
		return nil, err
	}
	// Each candidate has a record with its commit, and then two for each change.
	records := splitRecords(output)
	for i := 0; i < len(candidates) && len(records) > 0; i++ {
		end := 1
		for end+1 < len(records) && strings.HasPrefix(records[end], ":") {
			end += 2
		}
		candidates[i].FileCount = countFiles(parseRawChanges(records[1:end]), include)
		records = records[end:]
	}
	return slices.DeleteFunc(candidates, func(candidate Candidate) bool { return candidate.FileCount == 0 }), nil
}

// countFiles counts the changes to the content of regular files that include accepts.
func countFiles(changes []rawChange, include func(path string) bool) int {
	count := 0
	deletedCounts, addedCounts := map[string]int{}, map[string]int{}
	for _, change := range changes {
		wasFile, isFile := isRegularFile(change.oldMode), isRegularFile(change.newMode)
		switch {
		case change.oldID == change.newID || !include(change.path):
		case wasFile && isFile:
			count++
		case wasFile:
			deletedCounts[change.oldID]++
		case isFile:
			addedCounts[change.newID]++
			count++
		}
	}
	for id, deletedCount := range deletedCounts {
		count += max(deletedCount-addedCounts[id], 0)
	}
	return count
}
