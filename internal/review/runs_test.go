package review

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"testing"
	"time"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/check"
	"redline/internal/config"
	"redline/internal/record"
	"redline/internal/source"
	"redline/internal/testpage"
)

func TestAreaThatKeepsChangingIsFlaky(t *testing.T) {
	f := newFixture(t)
	for _, step := range []struct {
		clock         string
		expectedCount int
	}{{"10:00:01", 0}, {"11:22:33", 0}, {"12:45:56", 1}} {
		f.WritePair("home", page{}, page{Clock: step.clock, Price: "$78.00"})
		f.checkCaptures()
		f.checkCaptures() // checking the same capture again is no further change
		if areas := f.loadItem("home").Flaky; len(areas) != step.expectedCount {
			t.Fatalf("clock %s: got flaky areas %v, expected %d", step.clock, areas, step.expectedCount)
		}
	}
	if area := f.loadItem("home").Flaky[0].Rect(); !area.In(testpage.ClockBox) {
		t.Fatalf("got flaky area %v, expected one in %v", area, testpage.ClockBox)
	}
}

func TestOnlySameBoxIsFlakyAcrossApprovals(t *testing.T) {
	for _, test := range []struct {
		approved      []page
		latest        page
		expectedCount int
	}{
		{[]page{{Banner: 300}, {}, {Price: "$78.00"}}, page{Banner: 240}, 0},
		{[]page{{Clock: "10:00:01"}, {Clock: "11:22:33"}}, page{Clock: "12:45:56"}, 1},
	} {
		f := newFixture(t)
		f.WritePair("home", page{}, page{})
		for _, capture := range test.approved {
			f.WriteFile("captures/home.png", capture.PNG())
			f.checkAndApprove(approveByName)
		}
		f.WriteFile("captures/home.png", test.latest.PNG())
		f.checkCaptures()
		if areas := f.loadItem("home").Flaky; len(areas) != test.expectedCount {
			t.Errorf("after %+v: got flaky areas %v, expected %d", test.approved, areas, test.expectedCount)
		}
	}
}

func TestPreviewSavesNothing(t *testing.T) {
	f := newFixture(t)
	f.WritePair("home", page{}, page{Padding: 4})
	f.WritePair("cart", page{}, page{Clock: "10:00:01"})
	f.initProject()
	initialConfig := f.ReadFile(config.FileName)
	items := f.checkCaptures().Results

	effects, err := f.service.Runs.PreviewEdit(t.Context(), items, check.Edit{Settings: config.SettingsEdit{Values: config.Values{"shift": "0"}}})
	f.RequireNoError(err)
	if effects[0].ChangesOutcome() || effects[1].After.Status != compare.Changed {
		t.Errorf("shift 0: got %+v, expected only home to change", effects)
	}
	effects, err = f.service.Runs.PreviewEdit(t.Context(), items, check.Edit{Mask: baseline.MaskEdit{Add: newSharedMask(testpage.ClockBox)}})
	f.RequireNoError(err)
	if effects[0].After.Status != compare.Match || effects[1].ChangesOutcome() {
		t.Errorf("clock mask: got %+v, expected only cart to change", effects)
	}
	if !bytes.Equal(initialConfig, f.ReadFile(config.FileName)) || f.loadItem("cart").Status != compare.Changed {
		t.Error("the preview changed the project")
	}
}

func TestStoredRunKeepsItsBaselineImage(t *testing.T) {
	f := newFixture(t)
	f.WritePair("home", page{}, page{Price: "$78.00"})
	report := f.checkCaptures()
	f.approveItems(report.Results, approveByName)
	f.removePath("baselines")
	file, err := f.service.Project.Store.ReadImageFile(f.loadReport(report.Run.ID).Results[0].Baseline)
	f.RequireNoError(err)
	if !bytes.Equal(file.Data, page{}.PNG()) {
		t.Fatal("the run's baseline is not the one that it was compared with")
	}
}

func TestOnNewAcceptSkipsUnverifiedCapture(t *testing.T) {
	f := newFailedFyneFixture(t)
	f.WriteFile("redline.yaml", []byte("on_new: accept\n"))
	f.WriteFile("testdata/failed/unverified.png", page{Rows: 2}.PNG())
	f.setFileAge("testdata/failed/unverified.png", time.Minute)
	f.editSourceCode()
	f.WriteFile("captures/current.png", page{Rows: 3}.PNG())
	f.checkCaptures()

	f.expectImage("baselines/current.png", page{Rows: 3})
	item := f.loadItem("testdata/unverified")
	if item.Status != compare.New || item.Reason.Code != record.ReasonUnverified {
		t.Errorf("got %+v, expected a new, unverified shot", item.Result)
	}
	if f.ReadFile("testdata/unverified.png") != nil {
		t.Error("the unverified capture became a baseline")
	}
}

func TestCancelledRunStoresNothing(t *testing.T) {
	p := newPipeline(t)
	f := p.ci
	f.WriteFile("baselines/cart.png", page{Banner: 40}.PNG())
	f.WriteFile("redline.yaml", append(f.ReadFile("redline.yaml"), "on_new: accept\n"...))
	initialItems := f.loadItems()
	for name, origin := range map[string]source.Source{
		"check":   source.Directories{},
		"recheck": source.StoredRun{},
		"import":  source.Import{Paths: []string{p.writeReport("report")}},
		"branch":  f.resolveBranch("HEAD"),
	} {
		for _, stage := range []string{"before", "during", "last shot"} {
			ctx, cancel := context.WithCancel(t.Context())
			if stage == "before" {
				cancel()
			}
			_, err := f.service.Runs.CheckSource(ctx, origin, RunOptions{Progress: func(doneCount, totalCount int) {
				if stage == "during" || doneCount == totalCount {
					cancel()
				}
			}})
			cancel()
			if !errors.Is(err, context.Canceled) {
				t.Errorf("%s, cancelled %s: got %v, expected %v", name, stage, err, context.Canceled)
			}
		}
	}
	if runs := f.listRuns(); len(runs) != 1 {
		t.Errorf("got %d runs, expected only the initial one", len(runs))
	}
	if !reflect.DeepEqual(f.loadItems(), initialItems) || f.ReadFile("baselines/added.png") != nil {
		t.Error("a cancelled run changed the queue or accepted a new shot")
	}
}
