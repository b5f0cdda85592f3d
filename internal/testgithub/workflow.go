package testgithub

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"

	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/report"
	"redline/internal/review"
	"redline/internal/source"
	"redline/internal/testpage"
)

// CheckCaptures writes captures, by shot name, into checkout, and checks those of shard.
func CheckCaptures(checkout testpage.Project, captures map[string]testpage.Page, shard record.Shard) (*review.Service, queue.Report) {
	checkout.Helper()
	for name, page := range captures {
		checkout.WriteFile("captures/"+name+".png", page.PNG())
	}
	service, err := review.Open(checkout.Dir)
	checkout.RequireNoError(err)
	run, err := service.Runs.CheckSource(checkout.Context(), source.Directories{}, review.RunOptions{Filter: source.Filter{Shard: shard}})
	checkout.RequireNoError(err)
	return service, run
}

// RunWorkflow checks captures in checkout, which has the head of pull, and uploads the report as shardCount artifacts.
func (s *Server) RunWorkflow(pull *PullRequest, checkout testpage.Project, captures map[string]testpage.Page, shardCount int) *WorkflowRun {
	zipsByName := map[string][]byte{}
	for index := 1; index <= shardCount; index++ {
		name, shard := "redline-report", record.Shard{}
		if shardCount > 1 {
			name, shard = fmt.Sprint("shard-", index), record.Shard{Index: index, Count: shardCount}
		}
		service, run := CheckCaptures(checkout, captures, shard)
		zipsByName[name] = zipReport(checkout, service, run)
	}
	return s.AddRun(pull, zipsByName)
}

func zipReport(checkout testpage.Project, service *review.Service, run queue.Report) []byte {
	path := checkout.TempDir()
	directory, err := report.PrepareDirectory(path)
	checkout.RequireNoError(err)
	defer directory.Close()
	checkout.RequireNoError(directory.WriteRun(checkout.Context(), service.Project, run, report.Options{}))
	var output bytes.Buffer
	archive := zip.NewWriter(&output)
	checkout.RequireNoError(archive.AddFS(os.DirFS(path)))
	checkout.RequireNoError(archive.Close())
	return output.Bytes()
}

// PushBranch commits everything in checkout, and makes that commit branch of the repository fullName.
func (s *Server) PushBranch(checkout testpage.Project, fullName, branch string) {
	checkout.Helper()
	checkout.RunGit("add", "--all")
	checkout.RunGit("commit", "--quiet", "--allow-empty", "--message", "Change "+branch)
	checkout.RunGit("push", "--quiet", "--force", "--no-verify", s.GetGitDirectory(fullName), "HEAD:refs/heads/"+branch)
}
