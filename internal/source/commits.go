package source

import (
	"cmp"
	"context"

	"redline/internal/git"
	"redline/internal/project"
	"redline/internal/record"
)

// Commits is the images of a commit, paired with those at a merge base. It reads git's objects, and takes
// only its settings and masks from the working tree. ResolveCommits creates it.
type Commits struct {
	Review  record.Review
	Against record.Against
	// Branch is the head's short name, or "" if it is not a branch.
	Branch string
	// GitSettings apply to downloads from Git LFS.
	GitSettings []git.Setting

	head git.Ref
}

// ResolveCommits finds the merge base of two refs: branches, tags or commits. It writes nothing.
func ResolveCommits(ctx context.Context, p *project.Project, baseRef, headRef string) (Commits, error) {
	resolved, err := p.OpenGit(ctx).ResolveRange(baseRef, headRef)
	if err != nil {
		return Commits{}, err
	}
	base, head := resolved.Base, resolved.Head
	return Commits{
		Review:  record.Review{Key: NewCommitsKey(base, head)},
		Against: record.Against{Ref: formatBaseName(base, baseRef), Base: string(resolved.MergeBase), Head: head.FullName},
		Branch:  head.BranchName(),
		head:    head,
	}, nil
}

// NewCommitsKey returns the record.Review key of head against base.
func NewCommitsKey(base, head git.Ref) string { return base.FullName + "..." + head.FullName }

// formatBaseName returns a branch's short name, an abbreviation of a full commit ID, or else typedRef.
func formatBaseName(base git.Ref, typedRef string) string {
	if typedRef == string(base.Commit) {
		return base.ShortName()
	}
	return cmp.Or(base.BranchName(), typedRef)
}

// LoadBatch implements Source.
func (c Commits) LoadBatch(ctx context.Context, request Request) (Batch, error) {
	snapshot, err := request.Project.LoadSnapshot(ctx, request.Overrides)
	if err != nil {
		return Batch{}, err
	}
	repo := snapshot.Git.WithSettings(c.GitSettings...)
	differences, err := repo.ListCommitDifferences(git.Revision(c.Against.Base), c.head.Commit, isReviewedFile)
	if err != nil {
		return Batch{}, err
	}
	loader := differenceLoader{snapshot: snapshot, progress: request.Progress, remote: repo.Remotes().FindRemoteOf(c.head)}
	images, err := loader.storeDifferences(ctx, differences)
	if err != nil {
		return Batch{}, err
	}
	run := snapshot.NewRun(record.SourceAgainst)
	run.Review = c.Review
	run.Against = c.Against
	run.Branch = c.Branch
	run.Commit = string(c.head.Commit)
	return buildRevisionBatch(snapshot, run, images), nil
}
