package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"redline/compare"
	"redline/internal/record"
	"redline/internal/testgithub"
	"redline/internal/testpage"
)

// job is the fields of a GitHub or GitLab job that define its commands and its parallelism.
type job struct {
	Steps    []struct{ Run string }
	Strategy struct{ Matrix struct{ Shard []int } }
	Before   []string `yaml:"before_script"`
	Script   []string
	After    []string `yaml:"after_script"`
	Parallel int
}

// pipeline is an example of either kind. GitHub's jobs are under a key, and GitLab's at the top.
type pipeline struct {
	Jobs          struct{ Check, Report job }
	Shared        job `yaml:".redline"`
	Check, Report job
}

// listCommands omits the commands that install Redline and take screenshots.
func (j job) listCommands(shared job) []string {
	lines := slices.Concat(shared.Before, j.Script, j.After)
	for _, step := range j.Steps {
		lines = append(lines, step.Run)
	}
	return slices.DeleteFunc(lines, func(line string) bool {
		program, _, _ := strings.Cut(line, " ")
		return !slices.Contains([]string{"git", "redline", "cat"}, program)
	})
}

func TestCIExamplesReportAWholeRun(t *testing.T) {
	origin := testpage.NewProject(t)
	for i := range 6 {
		origin.WritePair(fmt.Sprint("same-", i), testpage.Page{}, testpage.Page{})
	}
	origin.WritePair("cart", testpage.Page{}, testpage.Page{Price: "$78.00"})
	origin.WriteFile("baselines/old.png", testpage.Page{Rows: 2}.PNG())
	origin.WriteFile("redline.yaml", nil)
	origin.InitRepository()
	server := testgithub.NewServer(t)
	server.PushBranch(origin, testgithub.RepositoryName, "main")
	origin.WritePair("same-0", testpage.Page{Rows: 3}, testpage.Page{Rows: 3})
	origin.WriteFile("logo.png", testpage.Page{}.PNG())
	server.PushBranch(origin, testgithub.RepositoryName, "new-cart")
	pull := server.AddPullRequest(testgithub.PullRequest{Branch: "new-cart"})
	// Redline's comment will be on the second page.
	pull.Comments = slices.Repeat([]*testgithub.Comment{{ID: "other", Body: "Looks good"}}, otherCommentCount)
	server.ExportToken()
	t.Setenv("GITHUB_REPOSITORY", testgithub.RepositoryName)
	t.Setenv("GITHUB_REF", "refs/pull/1/merge")

	for _, name := range []string{"github.yml", "github-shards.yml", "gitlab.yml"} {
		t.Run(name, func(t *testing.T) {
			artifacts := testpage.NewProject(t)
			text, err := os.ReadFile("../../docs/examples/" + name)
			artifacts.RequireNoError(err)
			var example pipeline
			artifacts.RequireNoError(yaml.Unmarshal(text, &example))
			checkJob, mergeJob := example.Check, example.Report
			if checkJob.Script == nil {
				checkJob, mergeJob = example.Jobs.Check, example.Jobs.Report
			}
			shardCount := max(checkJob.Parallel, len(checkJob.Strategy.Matrix.Shard), 1)
			var runner testpage.Project
			failed := false
			for shardIndex := 1; shardIndex <= shardCount; shardIndex++ {
				runner = cloneDetached(t, origin)
				captures := os.DirFS(filepath.Join(origin.Dir, "captures"))
				runner.RequireNoError(os.CopyFS(filepath.Join(runner.Dir, "captures"), captures))
				failed = runJob(runner, checkJob.listCommands(example.Shared), shardIndex, shardCount) || failed
				if shardCount > 1 {
					runner.RequireNoError(os.CopyFS(artifacts.Dir, os.DirFS(filepath.Join(runner.Dir, "shards"))))
				}
			}
			if shardCount > 1 {
				runner = cloneDetached(t, origin)
				runner.RequireNoError(os.CopyFS(filepath.Join(runner.Dir, "shards"), os.DirFS(artifacts.Dir)))
				failed = runJob(runner, mergeJob.listCommands(example.Shared), 0, 0) && failed
			}
			var summary record.Summary
			runner.RequireNoError(json.Unmarshal(runner.ReadFile("redline-report/summary.json"), &summary))
			expectedCounts := map[compare.Status]int{compare.Identical: 6, compare.Changed: 1, compare.Removed: 1}
			if !failed {
				t.Error("the pipeline passed, expected it to fail")
			}
			run := summary.Run
			if !maps.Equal(run.Counts, expectedCounts) || run.Branch != "new-cart" || run.Partial || !summary.Shard.IsWhole() {
				t.Errorf("the report is of run %+v, shard %q", run, summary.Shard)
			}
			if strings.HasPrefix(name, "github") && !bytes.Contains(runner.ReadFile("step-summary"), []byte("`cart`")) {
				t.Errorf("the job's summary is %q", runner.ReadFile("step-summary"))
			}
		})
	}
	expectOneComment(t, pull.Comments[otherCommentCount:])
}

const otherCommentCount = 100

func expectOneComment(t *testing.T, comments []*testgithub.Comment) {
	if len(comments) != 1 {
		t.Fatalf("the workflows left %d comments, expected 1", len(comments))
	}
	body := comments[0].Body
	if !strings.Contains(body, "#### Causes") || !strings.HasSuffix(body, "Redline.\n\n- **modified** `baselines/same-0.png`\n") {
		t.Errorf("the comment is:\n%s", body)
	}
}

// cloneDetached returns a CI runner's clone, which has a detached HEAD.
func cloneDetached(t *testing.T, origin testpage.Project) testpage.Project {
	runner := testpage.NewProject(t)
	runner.RunGit("clone", "--quiet", origin.Dir, ".")
	runner.RunGit("checkout", "--quiet", "--detach")
	return runner
}

// runJob reports whether Redline failed the job. Any other error fails the test.
func runJob(runner testpage.Project, commands []string, shardIndex, shardCount int) (failed bool) {
	for _, line := range commands {
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir = runner.Dir
		cmd.Env = append(cmd.Environ(),
			"BRANCH=new-cart", "CI_COMMIT_REF_NAME=new-cart", "GITHUB_STEP_SUMMARY=step-summary",
			fmt.Sprint("SHARD=", shardIndex), fmt.Sprint("SHARDS=", shardCount),
			fmt.Sprint("CI_NODE_INDEX=", shardIndex), fmt.Sprint("CI_NODE_TOTAL=", shardCount))
		output, err := cmd.CombinedOutput()
		if strings.HasPrefix(line, "redline ") && cmd.ProcessState.ExitCode() == exitFail {
			failed = true
		} else if err != nil {
			runner.Fatalf("%s: %v\n%s", line, err, output)
		}
	}
	return failed
}
