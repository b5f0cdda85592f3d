package testgithub

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"redline/internal/github"
)

// PullRequest asks to merge Branch into main.
type PullRequest struct {
	github.Address
	Title, Branch string
	// Fork is the OWNER/NAME of the branch's repository, or "". The user may not push to it.
	Fork string
	// AllowsEdits lets the user push to the fork after all.
	AllowsEdits                 bool
	IsOwn, IsClosed, AwaitsUser bool

	Reviews  []*Review
	Comments []*Comment

	// filesByHead caches the diffs.
	filesByHead map[string][]object
}

// Review is the user's. Its State is PENDING until it is submitted.
type Review struct {
	github.Review
	ID, State, Commit string
}

// Comment is a comment in a pull request's conversation.
type Comment struct {
	ID, Body string
	IsOwn    bool
}

// AddPullRequest opens pull, whose branch has been pushed, and gives it an address.
func (s *Server) AddPullRequest(pull PullRequest) *PullRequest {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	pull.Address = github.Address{Repository: s.Repository, Number: len(s.pulls) + 1}
	pull.filesByHead = map[string][]object{}
	s.pulls = append(s.pulls, &pull)
	return &pull
}

// AddFork creates the repository fullName with the branches of the original.
func (s *Server) AddFork(fullName string) {
	s.runGit("", "clone", "--quiet", "--bare", s.GetGitDirectory(RepositoryName), fullName+".git")
}

// ReadHead returns the commit of pull's branch.
func (s *Server) ReadHead(pull *PullRequest) string {
	if pull.Fork != "" {
		s.runGit(RepositoryName, "fetch", "--quiet", s.GetGitDirectory(pull.Fork), fmt.Sprintf("+%s:refs/pull/%d/head", pull.Branch, pull.Number))
	}
	return s.readBranch(cmp.Or(pull.Fork, RepositoryName), pull.Branch)
}

// readBranch starts git only for a packed ref, since a long list of pull requests reads many.
func (s *Server) readBranch(fullName, branch string) string {
	if text, err := os.ReadFile(filepath.Join(s.GetGitDirectory(fullName), "refs", "heads", branch)); err == nil {
		return strings.TrimSpace(string(text))
	}
	return s.runGit(fullName, "rev-parse", "refs/heads/"+branch)
}

func (p *PullRequest) getNodeID() string { return fmt.Sprint("PR_", p.Number) }

// getHeadRepositoryID tells the forks apart by the lengths of their names.
func (p *PullRequest) getHeadRepositoryID() int { return 1 + len(p.Fork) }

func (s *Server) listFiles(pull *PullRequest) []object {
	head := s.ReadHead(pull)
	if pull.filesByHead[head] == nil {
		changeTypes := map[byte]string{'A': "ADDED", 'D': "DELETED", 'M': "MODIFIED", 'R': "RENAMED"}
		files := []object{}
		for line := range strings.Lines(s.runGit(RepositoryName, "diff", "--name-status", "--find-renames", "main..."+head)) {
			path := strings.TrimSpace(line[strings.LastIndexByte(line, '\t'):])
			files = append(files, object{"path": path, "changeType": changeTypes[line[0]]})
		}
		pull.filesByHead[head] = files
	}
	return pull.filesByHead[head]
}

// listVisibleFiles stops where GitHub does.
func (s *Server) listVisibleFiles(pull *PullRequest) []object {
	files := s.listFiles(pull)
	return files[:min(len(files), github.MaxListedFiles)]
}

func (s *Server) describePullRequest(pull *PullRequest) object {
	state, author, headPermission := "OPEN", "sam", "WRITE"
	if pull.IsClosed {
		state = "CLOSED"
	}
	if pull.IsOwn {
		author = Login
	}
	if pull.Fork != "" {
		headPermission = "READ"
	}
	files := s.listFiles(pull)
	return object{
		"id": pull.getNodeID(), "number": pull.Number, "title": pull.Title, "state": state, "isDraft": false,
		"updatedAt":       startTime.Add(time.Duration(pull.Number) * time.Hour),
		"viewerDidAuthor": pull.IsOwn, "author": object{"login": author}, "maintainerCanModify": pull.AllowsEdits,
		"baseRefName": "main", "baseRefOid": s.readBranch(RepositoryName, "main"),
		"headRefName": pull.Branch, "headRefOid": s.ReadHead(pull),
		"repository": object{"nameWithOwner": RepositoryName, "viewerPermission": "WRITE"},
		"headRepository": object{
			"nameWithOwner": cmp.Or(pull.Fork, RepositoryName), "viewerPermission": headPermission, "databaseId": pull.getHeadRepositoryID(),
		},
		"changedFiles": len(files), "files": object{"nodes": files[:min(len(files), 100)]},
	}
}

var startTime = time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)

// findPendingReview returns nil if there is none.
func (p *PullRequest) findPendingReview() *Review {
	index := slices.IndexFunc(p.Reviews, func(review *Review) bool { return review.State == "PENDING" })
	if index < 0 {
		return nil
	}
	return p.Reviews[index]
}
