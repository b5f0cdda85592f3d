package github

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"redline/internal/git"
)

// PullRequest is a pull request as the API last described it.
type PullRequest struct {
	Address
	Title, Author string
	UpdatedAt     time.Time
	IsOpen        bool
	IsDraft       bool
	// IsOwn is set if the client's user is the author, who may only comment.
	IsOwn bool

	BaseBranch, HeadBranch string
	BaseCommit, HeadCommit git.Revision
	// HeadRepository is zero if the fork has been deleted.
	HeadRepository Repository
	// CanPush reports whether the user's role lets them push to HeadBranch.
	CanPush bool
	// FileCount may exceed MaxListedFiles.
	FileCount int

	nodeID           string
	headRepositoryID int64
	firstFiles       []fileNode
}

// IsFromFork reports whether the branch is in another repository.
func (p PullRequest) IsFromFork() bool { return !p.HeadRepository.Equal(p.Repository) }

// MaxListedFiles is the number of a pull request's files that GitHub lists, and that can have comments.
const MaxListedFiles = 3000

const (
	fileFields        = `nodes { path changeType }`
	pullRequestFields = `id number title state isDraft updatedAt viewerDidAuthor author { login }
		baseRefName baseRefOid headRefName headRefOid maintainerCanModify changedFiles
		repository { nameWithOwner viewerPermission } headRepository { nameWithOwner viewerPermission databaseId }
		files(first: 100) { ` + fileFields + ` }`
)

type fileNode struct{ Path, ChangeType string }

type repositoryNode struct {
	NameWithOwner, ViewerPermission string
	DatabaseID                      int64
}

func (r repositoryNode) isWritable() bool {
	return slices.Contains([]string{"ADMIN", "MAINTAIN", "WRITE"}, r.ViewerPermission)
}

type pullRequestNode struct {
	ID, Title, State                              string
	Number, ChangedFiles                          int
	IsDraft, ViewerDidAuthor, MaintainerCanModify bool
	UpdatedAt                                     time.Time
	Author                                        actor
	BaseRefName, HeadRefName                      string
	BaseRefOid, HeadRefOid                        git.Revision
	Repository, HeadRepository                    repositoryNode
	Files                                         connection[fileNode]
}

func (n pullRequestNode) toPullRequest(host Host) (PullRequest, error) {
	repository, err := NewRepository(host, n.Repository.NameWithOwner)
	if err != nil || !isCommitID(n.BaseRefOid) || !isCommitID(n.HeadRefOid) {
		return PullRequest{}, fmt.Errorf("%s sent an invalid repository or commit for pull request #%d", host.Name(), n.Number)
	}
	headRepository, headErr := NewRepository(host, n.HeadRepository.NameWithOwner)
	return PullRequest{
		Address: Address{Repository: repository, Number: n.Number},
		Title:   n.Title, Author: n.Author.Login, UpdatedAt: n.UpdatedAt,
		IsOpen: n.State == "OPEN", IsDraft: n.IsDraft, IsOwn: n.ViewerDidAuthor,
		BaseBranch: n.BaseRefName, BaseCommit: n.BaseRefOid,
		HeadBranch: n.HeadRefName, HeadCommit: n.HeadRefOid, HeadRepository: headRepository,
		CanPush:   headErr == nil && (n.HeadRepository.isWritable() || n.MaintainerCanModify && n.Repository.isWritable()),
		FileCount: n.ChangedFiles,
		nodeID:    n.ID, headRepositoryID: n.HeadRepository.DatabaseID, firstFiles: n.Files.Nodes,
	}, nil
}

// isCommitID reports whether commit is safe to pass to git as an object name.
func isCommitID(commit git.Revision) bool {
	const minByteCount = 20
	decoded, err := hex.DecodeString(string(commit))
	return err == nil && len(decoded) >= minByteCount
}

// GetPullRequest returns the pull request at address, open or not.
func (c *Client) GetPullRequest(ctx context.Context, address Address) (PullRequest, error) {
	const query = `query PullRequest($owner: String!, $name: String!, $number: Int!) {
		repository(owner: $owner, name: $name) { pullRequest(number: $number) { ` + pullRequestFields + ` } } }`
	data, err := runQuery[pullRequestData[pullRequestNode]](ctx, c, query, address.toVariables())
	if err != nil {
		return PullRequest{}, err
	}
	return data.Repository.PullRequest.toPullRequest(c.Host)
}

// ListOpenPullRequests returns every open pull request of repository, newest first.
func (c *Client) ListOpenPullRequests(ctx context.Context, repository Repository) ([]PullRequest, error) {
	// An update during the listing would move a pull request between pages that were ordered by UPDATED_AT.
	const query = `query OpenPullRequests($owner: String!, $name: String!, $cursor: String) { repository(owner: $owner, name: $name) {
		pullRequests(states: OPEN, first: 25, after: $cursor, orderBy: {field: CREATED_AT, direction: DESC}) {
			` + pageInfoFields + ` nodes { ` + pullRequestFields + ` } } } }`
	type data struct {
		Repository struct{ PullRequests connection[pullRequestNode] }
	}
	values := Address{Repository: repository}.toVariables()
	nodes, err := listNodes(ctx, c, query, values, func(reply data) connection[pullRequestNode] { return reply.Repository.PullRequests })
	pulls := make([]PullRequest, len(nodes))
	for i := 0; i < len(nodes) && err == nil; i++ {
		pulls[i], err = nodes[i].toPullRequest(c.Host)
	}
	return pulls, err
}

// FindRequestedReviews returns the numbers of the open pull requests that await the user or one of their teams.
func (c *Client) FindRequestedReviews(ctx context.Context, repository Repository) (map[int]bool, error) {
	const query = `query RequestedReviews($search: String!, $cursor: String) {
		search(query: $search, type: ISSUE, first: 100, after: $cursor) { ` + pageInfoFields + ` nodes { ... on PullRequest { number } } } }`
	type node struct{ Number int }
	type data struct{ Search connection[node] }
	values := variables{Search: "repo:" + repository.FullName() + " is:pr is:open review-requested:@me"}
	nodes, err := listNodes(ctx, c, query, values, func(reply data) connection[node] { return reply.Search })
	isRequested := map[int]bool{}
	for _, found := range nodes {
		isRequested[found.Number] = true
	}
	return isRequested, err
}

// ListFiles returns up to MaxListedFiles of the files that pull changes, with paths from the top of the repository.
func (c *Client) ListFiles(ctx context.Context, pull PullRequest) ([]git.Change, error) {
	const selection = `page: files(first: 100, after: $cursor) { ` + pageInfoFields + ` ` + fileFields + ` }`
	nodes := pull.firstFiles
	var err error
	if len(nodes) < pull.FileCount {
		nodes, err = listPullRequestNodes[fileNode](ctx, c, "Files", selection, pull.Address)
	}
	changes := make([]git.Change, len(nodes))
	for i, node := range nodes {
		changes[i] = git.Change{Path: node.Path, Kind: git.Modified}
		switch node.ChangeType {
		case "ADDED", "COPIED", "RENAMED":
			changes[i].Kind = git.Added
		case "DELETED":
			changes[i].Kind = git.Deleted
		}
	}
	return changes, err
}
