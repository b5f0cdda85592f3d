//go:build linux

package state

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"text/tabwriter"
	"time"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/testpage"
	"redline/store"
)

const (
	smallShotCount, largeShotCount = 1000, 10000
	historyRunCount                = 500
	// changedInterval is the distance between the indexes of shots with a changed capture.
	changedInterval = 100
)

// measurement is the cost of one command or action. CPU time includes git's.
type measurement struct {
	name      string
	cpu, wall time.Duration
	megabytes float64
}

// benchmarkProject is a project being measured.
type benchmarkProject struct {
	driver
	redline      testpage.Binary
	shotCount    int
	measurements []measurement
	// bytesPerRun is the size that a run with no change adds.
	bytesPerRun int64
	// databaseBytes is the size with all the history.
	databaseBytes int64
}

// BenchmarkScale times every command and action on a small and a large project with a long history.
// The ratios are of the cost per shot, so 1 is linear and less is better.
func BenchmarkScale(b *testing.B) {
	redline := testpage.BuildBinary(b)
	// Git would otherwise pack the large project in the background.
	for key, value := range map[string]string{"COUNT": "1", "KEY_0": "gc.auto", "VALUE_0": "0"} {
		b.Setenv("GIT_CONFIG_"+key, value)
	}
	var projects [2]*benchmarkProject
	for i, shotCount := range []int{smallShotCount, largeShotCount} {
		s := &benchmarkProject{driver: newDriver(b), redline: redline, shotCount: shotCount}
		s.populateProject()
		s.measureCommands()
		s.measureActions()
		s.measureCommand("prune --dry-run")
		s.measureCommand("prune")
		projects[i] = s
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	worst := 0.0
	_, _ = fmt.Fprintf(table, "\t%d: CPU ms\twall ms\tMB\t%d: CPU ms\twall ms\tMB\tCPU per shot\n", smallShotCount, largeShotCount)
	for i, small := range projects[0].measurements {
		large := projects[1].measurements[i]
		ratio := large.cpu.Seconds() / small.cpu.Seconds() * smallShotCount / largeShotCount
		_, _ = fmt.Fprintf(table, "%s\t%d\t%d\t%.0f\t%d\t%d\t%.0f\t%.2fx\n", small.name, small.cpu.Milliseconds(), small.wall.Milliseconds(), small.megabytes,
			large.cpu.Milliseconds(), large.wall.Milliseconds(), large.megabytes, ratio)
		worst = max(worst, ratio)
	}
	_ = table.Flush()
	b.ReportMetric(worst, "worst-per-shot-ratio")
	b.ReportMetric(float64(projects[1].bytesPerRun), "B/unchanged-run")
	b.ReportMetric(float64(projects[1].databaseBytes)/1e6, "database-MB")
	b.ReportMetric(0, "ns/op")
}

func formatShotName(i int) string { return fmt.Sprintf("suite-%03d/shot-%05d", i/50, i) }

var baselinePage, changedPage = page{Rows: 6}, page{Rows: 6, Price: "$78.00"}

// populateProject creates a committed project with a year of complete runs, in each of which 1 shot in 500 had a capture of its own.
func (s *benchmarkProject) populateProject() {
	same, other := baselinePage.PNG(), changedPage.PNG()
	for i := range s.shotCount {
		s.WriteFile("baselines/"+formatShotName(i)+".png", testpage.WithUniqueHash(same, i))
		s.WriteFile("captures/"+formatShotName(i)+".png", testpage.WithUniqueHash(same, i))
	}
	s.measureCommand("init")
	s.InitRepository()
	s.measureNamedCommand("check, first", "check")
	stored := store.New(s.Dir)
	var results []record.Result
	s.RequireNoError(stored.View(func(tx *store.Tx) {
		for _, key := range tx.ListResultKeys(1) {
			results = append(results, tx.GetResult(key))
		}
	}))
	failure, err := compare.DiffFiles(compare.File{Data: same}, compare.File{Data: other}, compare.DefaultSettings())
	s.RequireNoError(err)
	for age := historyRunCount - 1; age > 0; age-- {
		list := slices.Clone(results)
		for i := age; i < len(list); i += historyRunCount {
			list[i].Result = failure
			list[i].Capture, err = stored.PutVerifiedImage(list[i].Capture.Path, testpage.WithUniqueHash(other, -i))
			s.RequireNoError(err)
		}
		run := record.Run{At: time.Now().Add(-time.Duration(age) * 365 * 24 * time.Hour / historyRunCount), Source: record.SourceCheck}
		s.RequireNoError(stored.Update(func(tx *store.Tx) { tx.AddRun(&run, list) }))
	}
}

func (s *benchmarkProject) measureCommands() {
	const repeats = 10
	info, err := os.Stat(filepath.Join(s.Dir, store.DatabaseFile))
	s.RequireNoError(err)
	s.databaseBytes = info.Size()
	s.redline.NewProcess(s.Project, "check").ExpectExitCode(s, 0)
	s.measureNamedCommand("check, nothing changed", "check")
	before := s.storedSize()
	for range repeats {
		s.redline.NewProcess(s.Project, "check").ExpectExitCode(s, 0)
	}
	s.bytesPerRun = (s.storedSize() - before) / repeats
	other := changedPage.PNG()
	for i := 0; i < s.shotCount; i += changedInterval {
		s.WriteFile("captures/"+formatShotName(i)+".png", testpage.WithUniqueHash(other, i))
	}
	s.measureNamedCommand("check, 1% changed", "check")
	for _, line := range []string{
		"check --json", "runs -n 0", "runs 250", "recheck", "log", "baselines list", "baselines history SHOT", "approve SHOT", "undo", "redo", "reset SHOT", "undo",
		"reject suite-002/shot-00100", "undo", "ignore add SHOT 0,0,9,9", "ignore list SHOT", "undo", "undo", "verify", "report --out REPORT", "import REPORT",
		"check --against main", "check",
	} {
		s.measureCommand(line)
	}
	s.measureNamedCommand("approve --all, 1%", "approve --all")
	s.measureNamedCommand("undo that", "undo")
	s.measureNamedCommand("baselines clear, every shot", "baselines clear default")
	s.measureNamedCommand("approve --all, every shot", "approve --all")
	s.measureNamedCommand("undo every shot", "undo")
	s.measureCommand("undo")
	s.measureCommand("check")
	s.RunGit("status") // as any git client would, so that git knows again that those files are unchanged
}

// storedSize leaves out free pages, and what the database has grown ahead of its data.
func (s *benchmarkProject) storedSize() int64 {
	plan, err := store.New(s.Dir).PlanPrune(store.Retention{Runs: 2 * historyRunCount}, "baselines")
	s.RequireNoError(err)
	return plan.After.Total()
}

func (s *benchmarkProject) measureCommand(line string) { s.measureNamedCommand(line, line) }

func (s *benchmarkProject) measureNamedCommand(name, line string) {
	line = strings.NewReplacer("SHOT", formatShotName(0), "REPORT", filepath.Join(s.Dir, "..", fmt.Sprint("report-", s.shotCount))).Replace(line)
	process := s.redline.NewProcess(s.Project, strings.Fields(line)...)
	peak := make(chan float64)
	start := time.Now()
	s.RequireNoError(process.Start())
	// The peak that the system reports at the end includes this process's own.
	go func(pid string) {
		maxMegabytes := 0.0
		for now := readPeakMegabytes(pid); now > 0; now = readPeakMegabytes(pid) {
			maxMegabytes = now
			time.Sleep(2 * time.Millisecond)
		}
		peak <- maxMegabytes
	}(strconv.Itoa(process.Process.Pid))
	state := process.ExpectExitCode(s, 0, 1).ProcessState
	s.addMeasurement(measurement{name, state.UserTime() + state.SystemTime(), time.Since(start), <-peak})
}

func (s *benchmarkProject) addMeasurement(c measurement) {
	if !slices.ContainsFunc(s.measurements, func(known measurement) bool { return known.name == c.name }) {
		s.measurements = append(s.measurements, c)
	}
}

var peakPattern = regexp.MustCompile(`VmHWM:\s*(\d+)`)

func readPeakMegabytes(pid string) (megabytes float64) {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	if found := peakPattern.FindSubmatch(status); found != nil {
		megabytes, _ = strconv.ParseFloat(string(found[1]), 64)
	}
	return megabytes / 1024
}

func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage)
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

// measureAction measures the wall time until condition is true, and the CPU time until the watchers are idle again.
func (s *benchmarkProject) measureAction(name string, action func(), condition func() bool) {
	const sampleInterval, idleCPUTime = time.Second / 2, 10 * time.Millisecond
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // resets the peak
	startCPU, start := cpuTime(), time.Now()
	action()
	s.waitWhileBusy(name, waitTimeout, condition)
	wall := time.Since(start)
	for busy := true; busy; {
		before := cpuTime()
		s.loop.RunUntil(func() bool { return false }, sampleInterval)
		busy = !s.loop.IsIdle() || cpuTime()-before > idleCPUTime
	}
	s.addMeasurement(measurement{"app: " + name, cpuTime() - startCPU, wall, readPeakMegabytes("self")})
}

func (s *benchmarkProject) measureActions() {
	measureDecision := func(name string, action func()) {
		last := s.app.Runs.undoTarget.ID
		s.measureAction(name, action, func() bool { return s.app.Runs.undoTarget.ID != last })
	}
	s.measureAction("open", func() { s.app.OpenProject(s.Dir, "") }, func() bool {
		s.showViewer()
		return len(s.app.Queue.Items) == s.shotCount && s.app.Comparison.IsLoaded()
	})
	s.measureAction("next shot", func() { s.app.List.StepShot(1) }, s.app.Comparison.IsLoaded)
	s.measureAction("search", func() { s.app.List.UpdateFilter(func(f *Filter) { f.Search = "shot 00" }) }, s.app.Comparison.IsLoaded)
	s.measureAction("clear the search", func() { s.app.List.UpdateFilter(func(f *Filter) { *f = Filter{} }) }, s.app.Comparison.IsLoaded)
	s.measureAction("fold", func() { s.app.List.ToggleCollapsed(s.app.List.Rows[len(s.app.List.Rows)-1]) }, s.app.Comparison.IsLoaded)
	measureDecision("approve", s.app.Approvals.ApproveTargets)
	measureDecision("undo", s.app.Decisions.UndoDecision)
	measureDecision("redo", s.app.Decisions.RedoDecision)
	s.measureAction("next undecided shot", s.app.List.OpenNextUndecided, s.app.Comparison.IsLoaded)
	measureDecision("reject", func() {
		s.app.Comments.StartRejection()
		s.app.Comments.SubmitRejection()
	})
	measureDecision("ignore a change", s.app.Masks.IgnoreCurrentRegion)
	measureDecision("reset", s.app.Decisions.ResetBaselines)
	measureDecision("approve all", func() { s.app.Approvals.ApproveBulk(BulkChanged) })
	measureDecision("change a setting", func() { s.app.Settings.SaveEdit(config.SettingsEdit{Values: config.Values{"shift": "4"}}) })
	name := shot.Name(formatShotName(1))
	capture := changedPage.PNG()
	s.measureAction("a capture arrives", func() { s.WriteFile("captures/"+string(name)+".png", capture) }, func() bool { return s.app.Queue.ItemByName(name).IsChangedOrMoved() })
	newest := s.app.Queue.StoredRuns[0].ID
	s.measureAction("check", s.app.Checks.CheckAll, func() bool { return s.app.Queue.StoredRuns[0].ID > newest })
	s.measureAction("an old run", func() { s.app.Runs.ShowRun(historyRunCount / 2) }, func() bool { return s.app.Queue.Items[0].RunID() == historyRunCount/2 })
	s.measureAction("baselines", func() { s.app.ShowScreen(ScreenBaselines) }, func() bool { return len(s.app.History.Versions) > 0 })
	s.measureAction("next baseline", func() { s.app.List.StepShot(1) }, func() bool { return len(s.app.History.Versions) > 0 })
	committed := false
	s.measureAction("commit", func() {
		s.app.Repository.LoadPending(func(pending baseline.PendingCommit, _ error) {
			s.app.Repository.CommitPending(pending, func(err error) {
				s.RequireNoError(err)
				committed = true
			})
		})
	}, func() bool { return committed })
	s.app.CloseProject()
}
