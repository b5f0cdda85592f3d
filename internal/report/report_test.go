package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"redline/compare"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/internal/source"
	"redline/internal/testpage"
	"redline/store"
)

// markupName is a shot whose name would be an element, a mention, a link and a placeholder if it were not text.
const markupName = "<b>bold</b> & `@team` [価格](x) {{data}}</script>"

type fixture struct {
	testpage.Project
	service *review.Service
}

func newFixture(t *testing.T) fixture {
	f := fixture{Project: testpage.NewProject(t)}
	var err error
	f.service, err = review.Open(f.Dir)
	f.RequireNoError(err)
	return f
}

// newMixedFixture returns a project with a shot of most statuses.
func newMixedFixture(t *testing.T) fixture {
	f := newFixture(t)
	plain := testpage.Page{}
	f.WritePair("about", plain, plain)
	f.WritePair("blog", plain, testpage.Page{Padding: 4})
	f.WritePair("shop/cart", plain, testpage.Page{Price: "$78.00"})
	f.WriteFile("captures/"+markupName+".PNG", testpage.Page{Rows: 3}.PNG())
	f.WriteFile("baselines/sale.png", testpage.Page{Rows: 2}.PNG())
	f.WriteFile("captures/truncated.png", plain.PNG()[:200])
	return f
}

func (f fixture) checkShard(shard record.Shard) queue.Report {
	options := review.RunOptions{Filter: source.Filter{Shard: shard}}
	run, err := f.service.Runs.CheckSource(f.Context(), source.Directories{}, options)
	f.RequireNoError(err)
	return run
}

func (f fixture) writeReport(run queue.Report) error {
	directory, err := PrepareDirectory(filepath.Join(f.Dir, "out"))
	if err != nil {
		return err
	}
	defer directory.Close()
	return directory.WriteRun(f.Context(), f.service.Project, run, Options{})
}

func TestReportContainsEveryCaptureAndItsDiffs(t *testing.T) {
	f := newMixedFixture(t)
	f.RequireNoError(f.writeReport(f.checkShard(record.Shard{})))
	var summary record.Summary
	f.RequireNoError(json.Unmarshal(f.ReadFile("out/"+record.SummaryFile), &summary))
	var names []shot.Name
	for _, result := range summary.Results {
		names = append(names, result.Shot)
	}
	if expected := []shot.Name{"truncated", "shop/cart", markupName, "sale", "blog", "about"}; !slices.Equal(names, expected) {
		t.Fatalf("the shots are %q", names)
	}
	for _, item := range summary.Results {
		for _, image := range []record.Image{item.Capture, item.Baseline} {
			copyPath := "out/images/" + string(image.Hash) + ".png"
			if image.Path != "" && !bytes.Equal(f.ReadFile(copyPath), f.ReadFile(image.Path)) {
				t.Errorf("%s is not in the report", image.Path)
			}
		}
	}
	for _, name := range []string{"diff.png", "region-1.png"} {
		data := f.ReadFile("out/" + getDiffDirectory("shop/cart") + "/" + name)
		if _, err := png.Decode(bytes.NewReader(data)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestNamesAndNotesAreEscaped(t *testing.T) {
	f := newMixedFixture(t)
	run := f.checkShard(record.Shard{})
	run.Results[2].Reason = record.NewMessageReason("see ]]> \x1b\n\n# <i>@all</i>")
	f.RequireNoError(f.writeReport(run))

	var junit junitFile
	f.RequireNoError(xml.Unmarshal(f.ReadFile("out/"+JUnitFile), &junit))
	if test := junit.Suite.Cases[2]; test.Name != markupName || !strings.HasSuffix(test.Failure.Message, "# <i>@all</i>") {
		t.Errorf("the test case is %+v", test)
	}
	if expected := (junitCounts{Tests: 6, Failures: 3, Errors: 1}); junit.junitCounts != expected {
		t.Errorf("the counts are %+v", junit.junitCounts)
	}
	line := "\n- **new** (fail) `` " + markupName + " ``: `see ]]>    # <i>@all</i>`\n"
	if text := string(f.ReadFile("out/" + MarkdownFile)); !strings.Contains(text, line) {
		t.Errorf("the summary is\n%s", text)
	}
}

func TestMarkdownFitsTheCommentSizeLimit(t *testing.T) {
	longText := strings.Repeat("`", 4000)
	item := queue.Item{Result: record.Result{
		Shot:   shot.Name(longText),
		Reason: record.NewMessageReason(longText),
		Result: compare.Result{Status: compare.Changed, Verdict: compare.VerdictFail},
	}}
	text := string(renderMarkdown(queue.Report{Results: slices.Repeat([]queue.Item{item}, 1000)}))
	if len(text) > 65536 || !strings.Contains(text, "and 950 more") {
		t.Errorf("the summary has %d bytes, and ends %q", len(text), text[len(text)-200:])
	}
}

func TestNewReportRemovesOnlyReportFiles(t *testing.T) {
	f := newMixedFixture(t)
	run := f.checkShard(record.Shard{})
	f.RequireNoError(f.writeReport(run))
	userFiles := []string{"diffs/mine/diff.png", getDiffDirectory("shop/cart") + "/region-1.png.bak", "images/logo.png", "notes.txt"}
	for _, file := range userFiles {
		f.WriteFile("out/"+file, []byte("mine"))
	}
	// A symbolic link in place of one of the report's files is replaced, not written through.
	f.WriteFile("target.md", []byte("mine"))
	f.RequireNoError(os.Remove(filepath.Join(f.Dir, "out", MarkdownFile)))
	f.RequireNoError(os.Symlink("../target.md", filepath.Join(f.Dir, "out", MarkdownFile)))
	run.Results = nil
	f.RequireNoError(f.writeReport(run))

	var remainingFiles []string
	f.RequireNoError(fs.WalkDir(os.DirFS(filepath.Join(f.Dir, "out")), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			remainingFiles = append(remainingFiles, file)
		}
		return err
	}))
	expected := slices.Concat(userFiles, []string{record.SummaryFile, PageFile, JUnitFile, MarkdownFile, "redline-report.txt"})
	slices.Sort(expected)
	if !slices.Equal(remainingFiles, expected) || string(f.ReadFile("target.md")) != "mine" {
		t.Errorf("the directory holds %q, and the linked file %q", remainingFiles, f.ReadFile("target.md"))
	}
}

func TestMissingImageLeavesNoSummary(t *testing.T) {
	f := newMixedFixture(t)
	run := f.checkShard(record.Shard{})
	f.RequireNoError(os.RemoveAll(filepath.Join(f.Dir, store.LocalDir, "images-v1")))
	err := f.writeReport(run)
	if err == nil || !strings.Contains(err.Error(), ".png: the stored copy is missing") || f.ReadFile("out/"+record.SummaryFile) != nil {
		t.Errorf("the error is %v, or summary.json was written", err)
	}
}

func TestShardsPartitionTheRun(t *testing.T) {
	f := newMixedFixture(t)
	f.WriteFile("baselines/about@phone.png", testpage.Page{}.PNG())
	listStatuses := func(items []queue.Item) (lines []string) {
		for _, item := range items {
			lines = append(lines, fmt.Sprint(item.Shot, " ", item.Status))
		}
		slices.Sort(lines)
		return lines
	}
	expected := listStatuses(f.checkShard(record.Shard{}).Results)
	for _, count := range []int{2, 9} {
		var items []queue.Item
		for index := 1; index <= count; index++ {
			run := f.checkShard(record.Shard{Index: index, Count: count})
			items = append(items, run.Results...)
			if !slices.Equal(run.Run.UncheckedVariants, []string{"phone"}) || len(run.Results) == len(expected) {
				t.Errorf("shard %d/%d has %d shots and leaves %q unchecked", index, count, len(run.Results), run.Run.UncheckedVariants)
			}
		}
		queuedItems, err := f.service.Queue.LoadItems(t.Context())
		f.RequireNoError(err)
		if !slices.Equal(listStatuses(items), expected) || !slices.Equal(listStatuses(queuedItems), expected) {
			t.Errorf("%d shards give %q and queue %q, expected %q", count, listStatuses(items), listStatuses(queuedItems), expected)
		}
	}
}
