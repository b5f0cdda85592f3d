package git

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// FindTopLevel returns the top-level directory of the repository.
func (r Repo) FindTopLevel() (string, error) {
	out, err := r.runCommand("", "rev-parse", "--show-toplevel")
	return strings.TrimSuffix(string(out), "\n"), err
}

// resolveCommit returns the commit ID of ref, or "". ref may be user input, so only the ID is passed to other commands.
func (r Repo) resolveCommit(ref string) string {
	if strings.HasPrefix(ref, "-") || strings.HasPrefix(ref, "^") {
		return ""
	}
	return r.readLine("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
}

// FindMainBranch returns the branch that work is probably merged into, or "".
func (r Repo) FindMainBranch() string {
	remoteDefault := r.readLine("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
	for _, name := range []string{remoteDefault, "main", "master", "origin/main", "origin/master"} {
		if name != "" && r.resolveCommit(name) != "" {
			return name
		}
	}
	return ""
}

// ResolveRef returns the commit of a branch, tag or commit that a user typed.
func (r Repo) ResolveRef(ref string) (Revision, error) {
	if _, err := r.FindTopLevel(); err != nil {
		return "", err
	}
	switch commit := r.resolveCommit(ref); {
	case ref == "":
		return "", errors.New("name the branch to compare with, such as main")
	case commit != "":
		return Revision(commit), nil
	case r.resolveCommit("origin/"+ref) != "":
		return "", fmt.Errorf("there is no branch, tag or commit %q here, but there is %q", ref, "origin/"+ref)
	case r.resolveCommit("HEAD") == "":
		return "", errNoCommits
	}
	return "", fmt.Errorf("there is no branch, tag or commit %q here; check the name, or fetch it", ref)
}

// FindMergeBase returns the best common ancestor of HEAD and ref.
func (r Repo) FindMergeBase(ref string) (Revision, error) {
	resolved, err := r.ResolveRange(ref, "HEAD")
	return resolved.MergeBase, err
}

// Range is what Head has changed since it left Base.
type Range struct {
	Base, Head Ref
	MergeBase  Revision
}

// ResolveRange resolves two refs that a user typed, and finds their best common ancestor.
func (r Repo) ResolveRange(baseRef, headRef string) (Range, error) {
	if headRef == "" {
		return Range{}, errors.New("name the branch to review")
	}
	base, err := r.LookUpRef(baseRef)
	if err != nil {
		return Range{}, err
	}
	head, err := r.LookUpRef(headRef)
	if err != nil {
		return Range{}, err
	}
	switch mergeBase := r.readMergeBase(head.Commit, base.Commit); {
	case mergeBase != "":
		return Range{Base: base, Head: head, MergeBase: mergeBase}, nil
	case r.readLine("rev-parse", "--is-shallow-repository") == "true":
		return Range{}, fmt.Errorf("this clone is too shallow to show where the branch left %q; run `git fetch --unshallow`", baseRef)
	}
	return Range{}, cmp.Or(r.ctx.Err(), fmt.Errorf("this branch shares no history with %q", baseRef))
}

// readMergeBase returns "" if the commits have no common ancestor.
func (r Repo) readMergeBase(first, second Revision) Revision {
	return Revision(r.readLine("merge-base", string(first), string(second)))
}
