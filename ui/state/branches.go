package state

import (
	"context"
	"errors"
	"slices"
	"strings"

	"redline/compare"
	"redline/internal/config"
	"redline/internal/git"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/source"
	"redline/ui/task"
)

// ReviewStatus is how far the review of a branch or a commit has got.
type ReviewStatus int

// The statuses.
const (
	ReviewNotStarted ReviewStatus = iota
	ReviewStarted
	ReviewPassed
	// ReviewOutdated is for a branch that has moved since it was last compared.
	ReviewOutdated
)

// BranchRow is a branch or a commit in the list.
type BranchRow struct {
	git.Candidate
	Status ReviewStatus
}

// Branches is the model of PageBranches: the branches and recent commits that change images.
type Branches struct {
	review.BranchListing
	// IsLoaded is false until Err or the listing is set.
	IsLoaded bool
	Err      error
	// ShowsCommits selects the recent commits instead of the branches.
	ShowsCommits bool
	Search       string
	// LacksSettings is true for a project without redline.yaml.
	LacksSettings bool

	session   *Session
	queue     *Queue
	baselines *Baselines
	operation *Operation
	reviews   *Reviews
	// onLoaded is called before the window is told of a new listing.
	onLoaded func()
	reloads  task.Coalescer
}

func (b *Branches) reloadListing() {
	b.baselines.reloadBaselines()
	root := b.session.ProjectRoot()
	task.Run(b.session.scope, func(context.Context) ([]byte, error) { return config.ReadSource(root) }, func(text []byte, err error) {
		b.LacksSettings = text == nil && err == nil
		b.session.emitChange(ChangeRows)
	})
	work := b.session.service.Branches.ListBranches
	task.RunCoalesced(b.session.scope, &b.reloads, work, b.setListing, b.reloadListing)
}

func (b *Branches) setListing(listing review.BranchListing, err error) {
	if !b.IsLoaded {
		b.ShowsCommits = len(listing.Branches) == 0 && len(listing.Commits) > 0
	}
	b.IsLoaded = true
	b.BranchListing = listing
	b.Err = err
	b.onLoaded()
	b.session.emitChange(ChangeRows | ChangeStatus)
}

// IsOutsideRepository reports whether the project is known not to be in a git repository.
func (b *Branches) IsOutsideRepository() bool { return errors.Is(b.Err, git.ErrNoRepository) }

// ShowCommits switches between the recent commits and the branches.
func (b *Branches) ShowCommits(showsCommits bool) {
	b.ShowsCommits = showsCommits
	b.session.emitChange(ChangeRows)
}

// SetSearch limits the list to the rows whose name, title or author has every word of text.
func (b *Branches) SetSearch(text string) {
	b.Search = text
	b.session.emitChange(ChangeRows)
}

// ListRows returns the branches or commits that match Search, newest first.
func (b *Branches) ListRows() []BranchRow {
	candidates := b.Branches
	if b.ShowsCommits {
		candidates = b.Commits
	}
	terms := strings.Fields(strings.ToLower(b.Search))
	openReviews := b.reviews.ListOpenReviews()
	var rows []BranchRow
	for _, candidate := range candidates {
		text := strings.ToLower(strings.Join([]string{candidate.Head.ShortName(), candidate.Title, candidate.Author}, " "))
		if !slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(text, term) }) {
			rows = append(rows, BranchRow{Candidate: candidate, Status: findReviewStatus(candidate, openReviews)})
		}
	}
	return rows
}

func findReviewStatus(candidate git.Candidate, openReviews []record.Run) ReviewStatus {
	for _, run := range openReviews {
		isCurrent := run.Commit == string(candidate.Head.Commit) && run.Against.Base == string(candidate.Base)
		switch {
		case isCurrent && run.EffectiveVerdict() == compare.VerdictPass:
			return ReviewPassed
		case isCurrent:
			return ReviewStarted
		case run.Against.Head == candidate.Head.FullName:
			return ReviewOutdated
		}
	}
	return ReviewNotStarted
}

// OpenCandidate reviews a branch against the main branch, or a commit against its parent.
func (b *Branches) OpenCandidate(candidate git.Candidate) {
	project := b.session.service.Project
	baseRef := b.Base.FullName
	if candidate.Head.BranchName() == "" {
		baseRef = string(candidate.Base)
	}
	b.reviews.openReview("Opening "+candidate.Head.ShortName(), func(ctx context.Context, _ operationReporter) (source.Source, error) {
		return source.ResolveCommits(ctx, project, baseRef, candidate.Head.FullName)
	}, withErrorToast(b.session, func(queue.Report) {}))
}

// FetchBranches downloads what is new on the remotes. If that moves the branch under review, it compares that again.
func (b *Branches) FetchBranches() {
	service := b.session.service
	var fetchErr error
	runOperation(b.operation, "Fetching", func(ctx context.Context, reporter operationReporter) (review.BranchListing, error) {
		fetchErr = service.Branches.FetchBranches(ctx, reporter.newTransferCallback())
		return service.Branches.ListBranches(ctx)
	}, func(listing review.BranchListing, err error) {
		b.setListing(listing, err)
		if fetchErr != nil {
			b.session.toasts.ShowError(fetchErr)
		} else if !b.reopenMovedBranch() {
			b.session.toasts.ShowMessage("The branches are up to date.")
		}
	})
}

// reopenMovedBranch reports whether the displayed review is of a branch that has moved, and if so opens it again.
func (b *Branches) reopenMovedBranch() bool {
	run, _ := b.queue.DisplayedRun()
	for _, branch := range b.Branches {
		// Another key means another base, or a pull request.
		isDisplayed := run.Review.Key == source.NewCommitsKey(b.Base, branch.Head) && !b.session.IsOnPage(PageBranches)
		if isDisplayed && run.Commit != string(branch.Head.Commit) {
			b.OpenCandidate(branch)
			return true
		}
	}
	return false
}
