package source

import (
	"context"

	"redline/internal/git"
	"redline/internal/project"
	"redline/internal/record"
)

// Branch is the working tree's images, paired with those at a merge base. ResolveBranch creates it.
type Branch struct {
	ref  string
	base git.Revision
}

// ResolveBranch finds the merge base with ref: a branch, tag or commit. It writes nothing, so an
// invalid ref leaves no trace in a repository that has never used Redline.
func ResolveBranch(ctx context.Context, p *project.Project, ref string) (Branch, error) {
	base, err := p.OpenGit(ctx).FindMergeBase(ref)
	return Branch{ref: ref, base: base}, err
}

// LoadBatch implements Source.
func (b Branch) LoadBatch(ctx context.Context, request Request) (Batch, error) {
	snapshot, err := request.Project.LoadSnapshot(ctx, request.Overrides)
	if err != nil {
		return Batch{}, err
	}
	differences, err := snapshot.Git.ListDifferences(b.base, isReviewedFile)
	if err != nil {
		return Batch{}, err
	}
	images, err := differenceLoader{snapshot: snapshot, progress: request.Progress}.storeDifferences(ctx, differences)
	if err != nil {
		return Batch{}, err
	}
	run := snapshot.NewRun(record.SourceAgainst)
	run.Against = record.Against{Ref: b.ref, Base: string(b.base)}
	return buildRevisionBatch(snapshot, run, images), nil
}
