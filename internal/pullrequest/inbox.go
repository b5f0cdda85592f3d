package pullrequest

import (
	"context"
	"errors"
	"slices"

	"redline/internal/github"
)

// Entry is a pull request with something to review.
type Entry struct {
	github.PullRequest
	// AwaitsUser is set if a review is requested from the user or from one of their teams.
	AwaitsUser bool
	ImageCount int
	// Report has no artifacts.
	Report github.Report
}

// Inbox is the open pull requests that change images or have a report.
type Inbox struct {
	// Entries has those that await the user first, and then the most recently updated.
	Entries []Entry
	// ReportsErr is set if the token may not read artifacts.
	ReportsErr error
}

// LoadInbox lists the pull requests of repository.
func (s *Service) LoadInbox(ctx context.Context, repository github.Repository) (Inbox, error) {
	pulls, err := s.client.ListOpenPullRequests(ctx, repository)
	if err != nil || len(pulls) == 0 {
		return Inbox{}, err
	}
	deleteClosedDownloads(pulls)
	// The remote's URL may have a name that the repository had earlier.
	repository = pulls[0].Repository
	isRequested, err := s.client.FindRequestedReviews(ctx, repository)
	if err != nil {
		return Inbox{}, err
	}
	reports, reportsErr := s.client.IndexReports(ctx, repository)
	if reportsErr != nil && !isActionsUnavailable(reportsErr) {
		return Inbox{}, reportsErr
	}
	inbox := Inbox{ReportsErr: reportsErr}
	prefix := s.openGit(ctx).ReadPrefix()
	for _, pull := range pulls {
		images, err := s.listChangedImages(ctx, pull, prefix)
		if err != nil {
			return Inbox{}, err
		}
		entry := Entry{PullRequest: pull, AwaitsUser: isRequested[pull.Number], ImageCount: len(images), Report: reports.FindReport(pull)}
		if entry.ImageCount > 0 || entry.Report.Commit != "" {
			inbox.Entries = append(inbox.Entries, entry)
		}
	}
	slices.SortStableFunc(inbox.Entries, compareEntries)
	return inbox, nil
}

// isActionsUnavailable reports whether err means that the token or the server does not have GitHub Actions.
func isActionsUnavailable(err error) bool {
	return errors.Is(err, github.ErrForbidden) || errors.Is(err, github.ErrNotFound)
}

func compareEntries(a, b Entry) int {
	switch {
	case a.AwaitsUser == b.AwaitsUser:
		return b.UpdatedAt.Compare(a.UpdatedAt)
	case a.AwaitsUser:
		return -1
	}
	return 1
}
