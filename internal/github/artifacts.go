package github

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	gogithub "github.com/google/go-github/v93/github"

	"redline/internal/git"
)

const (
	// reportArtifactName is that of a whole run's report.
	reportArtifactName = "redline-report"
	artifactPathSuffix = "/zip"
	restPageSize       = 100
	// maxScannedArtifacts and maxScannedRuns limit the searches for reports, which start at the newest.
	maxScannedArtifacts = 500
	maxScannedRuns      = 50
	maxArtifactBytes    = 8 << 30
)

// Artifact is one zip file of a workflow run.
type Artifact struct {
	ID   int64
	Name string
}

// Report describes what CI has for a pull request.
type Report struct {
	// Commit is that of the newest workflow run with a report, or "" if there is none.
	Commit git.Revision
	// Artifacts is the whole report, or else its shards.
	Artifacts []Artifact
	IsExpired bool
	// IsRunning is set if a workflow run for the pull request's head has not finished.
	IsRunning bool
}

// IsAvailable reports whether there is a report to download.
func (r Report) IsAvailable() bool { return r.Commit != "" && !r.IsExpired }

func isShard(name string) bool {
	prefix := strings.TrimRight(name, "0123456789")
	return prefix != name && slices.Contains([]string{"shard-", "redline-shard-", reportArtifactName + "-"}, prefix)
}

// FindReport returns the newest report of pull's branch, and the state of its workflow runs.
func (c *Client) FindReport(ctx context.Context, pull PullRequest) (Report, error) {
	options := &gogithub.ListWorkflowRunsOptions{Branch: pull.HeadBranch, ListOptions: gogithub.ListOptions{PerPage: maxScannedRuns}}
	list, _, err := c.api.Actions.ListRepositoryWorkflowRuns(ctx, pull.Repository.Owner, pull.Repository.Name, options)
	if err != nil {
		return Report{}, c.translateError(ctx, err)
	}
	var report Report
	for _, run := range list.WorkflowRuns {
		commit := git.Revision(run.GetHeadSHA())
		// Another fork may have a branch of the same name.
		if run.GetHeadRepository().GetID() != pull.headRepositoryID || !isCommitID(commit) {
			continue
		}
		isFinished := run.GetStatus() == "completed"
		report.IsRunning = report.IsRunning || !isFinished && commit == pull.HeadCommit
		// After a force-push back to an earlier commit, the head's report is not the newest.
		if report.Commit == pull.HeadCommit || report.Commit != "" && commit != pull.HeadCommit {
			continue
		}
		acceptsShards := isFinished && run.GetConclusion() != "cancelled"
		artifacts, isExpired, err := c.listReportArtifacts(ctx, pull.Repository, run.GetID(), acceptsShards)
		if err != nil {
			return Report{}, err
		}
		if len(artifacts) > 0 {
			report = Report{Commit: commit, Artifacts: artifacts, IsExpired: isExpired, IsRunning: report.IsRunning}
		}
	}
	return report, nil
}

// listReportArtifacts returns a run's whole report or, with acceptsShards, else its shards.
func (c *Client) listReportArtifacts(ctx context.Context, repository Repository, runID int64, acceptsShards bool) (artifacts []Artifact, isExpired bool, err error) {
	// A job that is run again uploads a second artifact of the same name.
	newestByName := map[string]*gogithub.Artifact{}
	options := &gogithub.ListOptions{PerPage: restPageSize}
	for artifact, err := range c.api.Actions.ListWorkflowRunArtifactsIter(ctx, repository.Owner, repository.Name, runID, options) {
		if err != nil {
			return nil, false, c.translateError(ctx, err)
		}
		if artifact.GetID() > newestByName[artifact.GetName()].GetID() {
			newestByName[artifact.GetName()] = artifact
		}
	}
	acceptsShards = acceptsShards && newestByName[reportArtifactName] == nil
	for name, artifact := range newestByName {
		if name == reportArtifactName || acceptsShards && isShard(name) {
			artifacts = append(artifacts, Artifact{ID: artifact.GetID(), Name: name})
			isExpired = isExpired || artifact.GetExpired()
		}
	}
	return artifacts, isExpired, nil
}

// ReportIndex has the newest report of each branch of a repository, without its artifacts.
type ReportIndex struct{ reportsByBranch map[branchKey]Report }

type branchKey struct {
	repositoryID int64
	name         string
}

// FindReport returns the zero Report if pull's branch has none.
func (x ReportIndex) FindReport(pull PullRequest) Report {
	return x.reportsByBranch[branchKey{pull.headRepositoryID, pull.HeadBranch}]
}

// IndexReports scans the repository's newest artifacts, which takes far fewer requests than FindReport for every branch.
func (c *Client) IndexReports(ctx context.Context, repository Repository) (ReportIndex, error) {
	index := ReportIndex{reportsByBranch: map[branchKey]Report{}}
	// The second scan reaches further back in a repository that has many other artifacts.
	for _, name := range []*string{nil, new(reportArtifactName)} {
		options := &gogithub.ListArtifactsOptions{Name: name, ListOptions: gogithub.ListOptions{PerPage: restPageSize}}
		count := 0
		for artifact, err := range c.api.Actions.ListArtifactsIter(ctx, repository.Owner, repository.Name, options) {
			if err != nil {
				return ReportIndex{}, c.translateError(ctx, err)
			}
			index.addArtifact(artifact)
			count++
			if count == maxScannedArtifacts {
				break
			}
		}
		if count < maxScannedArtifacts {
			break
		}
	}
	return index, nil
}

func (x ReportIndex) addArtifact(artifact *gogithub.Artifact) {
	run := artifact.GetWorkflowRun()
	key := branchKey{run.GetHeadRepositoryID(), run.GetHeadBranch()}
	if _, hasNewer := x.reportsByBranch[key]; !hasNewer && (artifact.GetName() == reportArtifactName || isShard(artifact.GetName())) {
		x.reportsByBranch[key] = Report{Commit: git.Revision(run.GetHeadSHA()), IsExpired: artifact.GetExpired()}
	}
}

// DownloadArtifact writes the artifact's zip file to output.
func (c *Client) DownloadArtifact(ctx context.Context, repository Repository, artifact Artifact, output io.Writer) error {
	path := fmt.Sprintf("repos/%s/actions/artifacts/%d%s", repository.FullName(), artifact.ID, artifactPathSuffix)
	request, err := c.api.NewRequest(ctx, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	response, err := c.api.BareDo(request)
	if err != nil {
		return c.translateError(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()
	size, err := io.Copy(output, io.LimitReader(response.Body, maxArtifactBytes+1))
	if size > maxArtifactBytes {
		err = fmt.Errorf("it exceeds the limit of %d GB", maxArtifactBytes>>30)
	}
	if err != nil {
		return fmt.Errorf("cannot download the artifact %q: %w", artifact.Name, err)
	}
	return nil
}
