//go:build linux

package ui

import (
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"redline/compare"
	"redline/internal/overview"
	"redline/internal/testpage"
	"redline/ui/scene"
	"redline/ui/state"
)

func toMilliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func reportPercentiles(b *testing.B, name string, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(toMilliseconds(times[len(times)/2]), name+"-ms")
	b.ReportMetric(toMilliseconds(times[len(times)*95/100]), name+"-p95-ms")
}

// measureLatency returns the time from calling action until condition is true and painted.
func (d *windowDriver) measureLatency(action func(), condition func() bool) time.Duration {
	start := time.Now()
	action()
	for ; time.Since(start) < time.Minute; time.Sleep(500 * time.Microsecond) {
		done := false
		fyne.DoAndWait(func() { done = condition() })
		if done {
			d.waitForFrames(0)
			fyne.DoAndWait(func() {})
			return time.Since(start)
		}
	}
	d.Fatal("timed out waiting for the condition")
	return 0
}

// measureFrame times step on the window's goroutine, and then Fyne and the graphics driver painting it.
func (d *windowDriver) measureFrame(step func()) (stepTime, paintTime time.Duration) {
	stepped := make(chan time.Time)
	fyne.Do(func() {
		var ticker *fyne.Animation
		ticker = fyne.NewAnimation(time.Hour, func(float32) {
			ticker.Stop()
			start := time.Now()
			step()
			stepTime = time.Since(start)
			stepped <- time.Now()
		})
		ticker.Start()
	})
	start := <-stepped
	fyne.DoAndWait(func() {})
	return stepTime, time.Since(start)
}

func (d *windowDriver) isShotDrawn() bool {
	return d.app.Comparison.IsLoaded() && d.screen.Viewer.IsDrawn()
}

// BenchmarkFrames times the app's own work on the window's goroutine for each step of a gesture on a
// 2880x30000 pair. Fyne's painting is apart from that, and depends on the graphics card.
func BenchmarkFrames(b *testing.B) {
	project := testpage.NewProject(b)
	tall := page{Width: 2880, Rows: 828, RowSeparators: true}
	edited := tall
	edited.Banner, edited.ExtraRow, edited.Price = 84, 400, "$78.00"
	project.WritePair("tall", tall, edited)
	resetPeakMemory()
	d := newWindowDriver(project, 1)
	d.waitForShot("tall", compare.Changed)
	v := d.screen.Viewer
	for _, gesture := range []struct {
		name string
		step func(i int)
	}{
		{"pan", func(int) { v.PanByViewport(0, 0.2) }},
		{"zoom", func(i int) { v.ZoomTo(0.02 + float64(i%40*(i%40))/50) }},
		{"swipe", func(i int) { v.AdjustBlend(0.02 * float64(1-i/20%2*2)) }},
	} {
		var times, paints []time.Duration
		for i := range 120 {
			stepTime, paintTime := d.measureFrame(func() { gesture.step(i) })
			times = append(times, stepTime)
			paints = append(paints, paintTime)
		}
		reportPercentiles(b, gesture.name, times)
		reportPercentiles(b, gesture.name+"-paint", paints)
	}
	b.ReportMetric(peakMemory(), "peak-MB")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkLargeRun times listing, stepping, approving and arriving in a run of 5,000 shots, and
// then what the app uses while idle.
func BenchmarkLargeRun(b *testing.B) {
	const shots, changed = 5000, 40
	project := testpage.NewProject(b)
	same := page{Width: 1280, Rows: 30}.PNG()
	for i := range shots {
		name := fmt.Sprintf("suite-%02d/shot-%04d.png", i/100, i)
		capture := same
		if i < changed {
			capture = page{Width: 1280, Rows: 30, Price: fmt.Sprintf("$%d.99", 50+i)}.PNG()
		}
		project.WriteFile("baselines/"+name, same)
		project.WriteFile("captures/"+name, capture)
	}
	resetPeakMemory()
	d := newWindowDriver(project, 1)
	app := d.app
	isListed := func() bool { return len(app.List.Rows) > shots && d.screen.HasAllCloseups() }
	waitUntilIdle := func() {
		waitForIdleCPU(b)
		d.waitUntil("the viewer", d.isShotDrawn)
	}
	d.waitUntil("the first check", isListed)
	waitForIdleCPU(b)
	fyne.DoAndWait(app.CloseProject)
	openProject := func() { fyne.Do(func() { app.OpenProject(project.Dir, "") }) }
	b.ReportMetric(toMilliseconds(d.measureLatency(openProject, isListed)), "listed-ms")
	fyne.DoAndWait(func() { app.ShowPage(state.PageShot) })

	for name, action := range map[string]func(){"next": func() { app.List.StepShot(1) }, "approve": app.Approvals.ApproveTargets} {
		var times []time.Duration
		for range changed/2 - 2 {
			waitUntilIdle()
			times = append(times, d.measureLatency(func() { fyne.Do(action) }, d.isShotDrawn))
		}
		reportPercentiles(b, name, times)
	}
	var arrivals []time.Duration
	for i := range 10 {
		waitUntilIdle()
		const name = "suite-49/shot-4999"
		capture := page{Width: 1280, Rows: 30, Banner: 30 + i}.PNG()
		before := app.Queue.ItemByName(name).Key()
		writeCapture := func() { project.WriteFile("captures/"+name+".png", capture) }
		hasNewResult := func() bool { return app.Queue.ItemByName(name).Key() != before }
		arrivals = append(arrivals, d.measureLatency(writeCapture, hasNewResult))
	}
	reportPercentiles(b, "arrival", arrivals)

	fyne.DoAndWait(func() { app.Comparison.UpdateOptions(func(view *scene.Options) { view.Mode = scene.Swipe }) })
	d.waitUntil("the toast to expire", func() bool { return !app.Toasts.IsVisible() })
	waitForIdleCPU(b)
	const sampleDuration = 10 * time.Second
	used := cpuTime()
	time.Sleep(sampleDuration)
	b.ReportMetric(100*float64(cpuTime()-used)/float64(sampleDuration), "idle-CPU-%")
	b.ReportMetric(peakMemory(), "peak-MB")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkCauses times opening, scrolling and blinking the overview and a contact sheet, in a run that
// has one recolouring with at least 2,000 occurrences, and another price on each of its shots.
func BenchmarkCauses(b *testing.B) {
	const shotCount, minOccurrenceCount, frameCount, scrollStep = 100, 2000, 120, 60
	project := testpage.NewProject(b)
	for i := range shotCount {
		before := page{Width: 1280, Rows: 30, Clock: fmt.Sprintf("10:%02d:%02d", i/60, i%60)}
		after := before
		after.TextColor = testpage.ColorFromHex(0x7A2FB8)
		after.Price = fmt.Sprintf("$%d.99", 100+i)
		project.WritePair(fmt.Sprintf("shot-%03d", i), before, after)
	}
	resetPeakMemory()
	d := newWindowDriver(project, 1)
	app := d.app
	isDrawn := func() bool { return len(app.Queue.Items) == shotCount && d.screen.HasAllCloseups() }
	reportLatency := func(name string, action func(), condition func() bool) {
		waitForIdleCPU(b)
		b.ReportMetric(toMilliseconds(d.measureLatency(func() { fyne.DoAndWait(action) }, condition)), name+"-ms")
	}
	reportFrames := func(name string, step func()) {
		var times, paints []time.Duration
		for range frameCount {
			stepTime, paintTime := d.measureFrame(step)
			times = append(times, stepTime)
			paints = append(paints, paintTime)
		}
		reportPercentiles(b, name, times)
		reportPercentiles(b, name+"-paint", paints)
	}
	scrollGrid := func() { d.screen.Grid.ScrollBy(scrollStep) }

	d.waitUntil("the first check", isDrawn)
	fyne.DoAndWait(app.CloseProject)
	reportLatency("overview", func() { app.OpenProject(project.Dir, "") }, isDrawn)
	reportFrames("overview-scroll", scrollGrid)

	var widest overview.Entry
	fyne.DoAndWait(func() {
		widest = slices.MaxFunc(app.Queue.Outline.Entries, func(x, y overview.Entry) int { return len(x.Occurrences) - len(y.Occurrences) })
	})
	if len(widest.Occurrences) < minOccurrenceCount {
		b.Fatalf("the widest cause has %d occurrences, expected at least %d", len(widest.Occurrences), minOccurrenceCount)
	}
	b.ReportMetric(float64(len(widest.Occurrences)), "occurrences")
	reportLatency("sheet", func() { app.Pages.OpenEntry(widest.ID) }, isDrawn)
	reportFrames("sheet-scroll", scrollGrid)
	waitForIdleCPU(b)
	reportFrames("blink", app.Sheet.ToggleBlink)
	reportLatency("approve", app.Sheet.ApproveTicked, isDrawn)
	d.waitUntil("the approval", app.Decisions.CanUndo)
	b.ReportMetric(peakMemory(), "peak-MB")
	b.ReportMetric(0, "ns/op")
}

// waitForIdleCPU waits until background work, such as prefetching, has stopped using the CPU.
func waitForIdleCPU(b *testing.B) {
	const sampleInterval, idleCPUTime = 200 * time.Millisecond, 20 * time.Millisecond
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		before := cpuTime()
		time.Sleep(sampleInterval)
		if cpuTime()-before < idleCPUTime {
			return
		}
	}
	b.Fatal("timed out waiting for the CPU to be idle")
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// resetPeakMemory excludes the benchmark's own image generation from the peak.
func resetPeakMemory() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}

func peakMemory() float64 {
	status, _ := os.ReadFile("/proc/self/status")
	kilobytes, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	return kilobytes / 1024
}
