package git

import (
	"cmp"
	"fmt"
	"strings"
)

const (
	localRefPrefix  = "refs/heads/"
	remoteRefPrefix = "refs/remotes/"
	defaultRemote   = "origin"
)

// Ref is a commit and its unambiguous name.
type Ref struct {
	// FullName starts with "refs/", or else is Commit.
	FullName string
	Commit   Revision
}

// BranchName returns a name such as "main" or "origin/main", or "" if the ref is not a branch.
func (r Ref) BranchName() string {
	for _, prefix := range []string{localRefPrefix, remoteRefPrefix} {
		if name, isBranch := strings.CutPrefix(r.FullName, prefix); isBranch {
			return name
		}
	}
	return ""
}

// ShortName returns BranchName, or else an abbreviation of the commit.
func (r Ref) ShortName() string { return cmp.Or(r.BranchName(), fmt.Sprintf("%.7s", r.Commit)) }

// LookUpRef is ResolveRef that also finds the full name.
func (r Repo) LookUpRef(text string) (Ref, error) {
	commit, err := r.ResolveRef(text)
	if err != nil {
		return Ref{}, err
	}
	fullName := r.readLine("rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", text)
	if !strings.HasPrefix(fullName, "refs/") {
		fullName = string(commit)
	}
	return Ref{FullName: fullName, Commit: commit}, nil
}
