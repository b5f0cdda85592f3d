package review

import (
	"cmp"
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"redline/internal/git"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// BranchService finds branches and commits to review, without checking them out.
type BranchService struct{ project *project.Project }

// BranchListing holds the branches and recent commits that change images, newest first.
type BranchListing struct {
	// Base is the branch that the others are compared with.
	Base              git.Ref
	Branches, Commits []git.Candidate
	HasRemote         bool
}

// IsEmpty reports whether there is nothing to review.
func (l BranchListing) IsEmpty() bool { return len(l.Branches)+len(l.Commits) == 0 }

// ListBranches reads only what the clone already has. Outside a repository it returns git.ErrNoRepository.
func (s BranchService) ListBranches(ctx context.Context) (BranchListing, error) {
	repo := s.project.OpenGit(ctx)
	if _, err := repo.FindTopLevel(); err != nil {
		return BranchListing{}, err
	}
	listing := BranchListing{HasRemote: len(repo.Remotes().ListNames()) > 0}
	checkedOut, _ := repo.LookUpRef("HEAD") // there is none before the first commit
	mainBranch, _ := repo.LookUpRef(repo.FindMainBranch())
	listing.Base = cmp.Or(mainBranch, checkedOut)
	if listing.Base.Commit == "" {
		return listing, ctx.Err()
	}
	var group errgroup.Group
	group.Go(func() (err error) {
		listing.Branches, err = repo.ListBranchCandidates(listing.Base.Commit, shot.IsImage)
		return err
	})
	group.Go(func() (err error) {
		tips := []git.Revision{listing.Base.Commit, cmp.Or(checkedOut, listing.Base).Commit}
		listing.Commits, err = repo.ListCommitCandidates(tips, shot.IsImage)
		return err
	})
	err := group.Wait()
	return listing, err
}

// FetchBranches updates the branches of every remote. It calls onProgress from another goroutine.
func (s BranchService) FetchBranches(ctx context.Context, onProgress func(git.TransferProgress)) error {
	return s.project.OpenGit(ctx).FetchBranches(onProgress)
}

// FindReview returns the newest run that reviewed headRef, which need not exist any more.
func (s BranchService) FindReview(ctx context.Context, headRef string) (record.Run, error) {
	head, _ := s.project.OpenGit(ctx).LookUpRef(headRef) // a deleted branch is matched by its name
	var runs []record.Run
	if err := s.project.Store.View(func(tx *store.Tx) { runs = queue.ListOpenReviews(tx) }); err != nil {
		return record.Run{}, err
	}
	for _, run := range runs {
		if run.Against.Head != "" && (run.Against.Head == head.FullName || headRef != "" && run.Branch == headRef) {
			return run, nil
		}
	}
	return record.Run{}, fmt.Errorf("%q has not been reviewed; run `redline check --against BASE --head REF` first", headRef)
}
