package ui

import (
	"bufio"
	"cmp"
	"fmt"
	"image"
	"log"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver"
	"fyne.io/fyne/v2/test"

	"redline/compare"
	"redline/compare/raster"
	"redline/internal/testpage"
	"redline/ui/scene"
	"redline/ui/state"
	"redline/ui/task/tasktest"
	"redline/ui/widgets"
)

// TestMain runs the real app on its own X server, and the tests beside it.
func TestMain(m *testing.M) {
	if runtime.GOOS != "linux" {
		os.Exit(m.Run()) // each test that needs a window calls skipWithoutDisplay
	}
	home, err := os.MkdirTemp("", "redline-home")
	if err != nil {
		log.Fatal(err)
	}
	// The server ends with its last client. Ending it sooner would terminate this process and lose its exit code.
	server := exec.Command("Xvfb", "-terminate", "-displayfd", "1", "-screen", "0", "2560x1440x24", "-dpi", "96", "-nolisten", "tcp")
	serverOutput, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		log.Fatal("the window tests need Xvfb, which `make test` installs: ", err)
	}
	displayNumber, _ := bufio.NewReader(serverOutput).ReadString('\n')
	for key, value := range map[string]string{
		"DISPLAY": ":" + strings.TrimSpace(displayNumber), "WAYLAND_DISPLAY": "", "DBUS_SESSION_BUS_ADDRESS": "disabled:",
		"HOME": home, "XDG_CONFIG_HOME": home, "XDG_CACHE_HOME": home, "LANG": "en_US.UTF-8", "LC_ALL": "", "FYNE_DISABLE_DPI_DETECTION": "1",
	} {
		_ = os.Setenv(key, value)
	}
	a := newFyneApp()
	a.NewWindow("keeps the app alive between tests")
	a.Lifecycle().SetOnStarted(func() {
		go func() {
			code := m.Run()
			_ = os.RemoveAll(home)
			os.Exit(code)
		}()
	})
	a.Run()
}

type page = testpage.Page

// windowDriver operates a real window with the X server's own keyboard and mouse.
type windowDriver struct {
	testpage.Project
	*window
	scale     float32
	scheduler *tasktest.Scheduler
}

func skipWithoutDisplay(t testing.TB) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("window tests need Xvfb and xdotool, which are available only on Linux")
	}
}

func newWindowDriver(project testpage.Project, scale float32) *windowDriver {
	skipWithoutDisplay(project)
	d := &windowDriver{Project: project, scale: scale, scheduler: tasktest.NewScheduler(fyne.Do)}
	d.Setenv("FYNE_SCALE", fmt.Sprint(scale))
	var id string
	fyne.DoAndWait(func() {
		d.window = newWindow(fyne.CurrentApp(), d.scheduler)
		d.app.Comparison.Options = scene.Options{Mode: scene.Swipe}
		d.dialogs.Picker = nil // a picker of the system would outlive the test
		d.fyneWindow.Show()
		// A search by title would race with the last test's window, which Fyne destroys a frame after Close.
		d.fyneWindow.(driver.NativeWindow).RunNative(func(native any) { id = fmt.Sprint(native.(driver.X11WindowContext).WindowHandle) })
	})
	d.Cleanup(func() {
		var written <-chan struct{}
		fyne.DoAndWait(func() {
			written = d.app.Shutdown()
			d.fyneWindow.Close()
		})
		<-written
		d.waitForFrames(2)
	})
	d.runXdotool("windowmove", "--sync", id, "0", "0", "windowfocus", "--sync", id, "mousemove", "1", "1")
	fyne.DoAndWait(func() { d.openInitialPaths([]string{project.Dir}) })
	return d
}

func (d *windowDriver) runXdotool(args ...string) {
	d.Helper()
	if out, err := exec.Command("xdotool", args...).CombinedOutput(); err != nil {
		d.Fatalf("xdotool %v: %v %s", args, err, out)
	}
}

// waitUntil waits until condition is true and no task is running.
func (d *windowDriver) waitUntil(description string, condition func() bool) {
	d.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		reached := false
		fyne.DoAndWait(func() { reached = d.scheduler.IsIdle() && condition() })
		if reached {
			d.waitForFrames(2)
			return
		}
		if time.Now().After(deadline) {
			d.Fatalf("timed out waiting for %s; the window displays %q", description, d.collectTexts())
		}
	}
}

// topLayer returns the dialog or menu that is open, or else the screen.
func (d *windowDriver) topLayer() fyne.CanvasObject {
	return cmp.Or(d.fyneWindow.Canvas().Overlays().Top(), d.fyneWindow.Content())
}

// collectTexts returns the texts of the top layer and of the toast.
func (d *windowDriver) collectTexts() (values []string) {
	fyne.DoAndWait(func() {
		findObject(d.topLayer(), func(object fyne.CanvasObject) bool {
			if text, isText := object.(*canvas.Text); isText {
				values = append(values, text.Text)
			}
			return false
		})
		values = append(values, d.app.Toasts.Current.Text)
	})
	return values
}

// waitForFrames waits for count iterations of the event loop, each of which reads input and lays out.
func (d *windowDriver) waitForFrames(count int) {
	done := make(chan struct{})
	fyne.Do(func() {
		var ticker *fyne.Animation
		ticker = fyne.NewAnimation(time.Hour, func(float32) {
			count--
			if count == -1 {
				ticker.Stop()
				close(done)
			}
		})
		ticker.Start()
	})
	<-done
}

// waitForShot waits until the shot name is drawn, with status. It leaves the overview, on which a run opens.
func (d *windowDriver) waitForShot(name string, status compare.Status) {
	d.Helper()
	d.waitUntil(name+" as "+string(status), func() bool {
		if d.app.Session.IsOnPage(state.PageOverview) {
			d.app.ShowPage(state.PageShot)
		}
		item, _ := d.app.List.CurrentItem()
		return string(item.Shot) == name && item.Status == status && d.app.Comparison.IsLoaded() && d.screen.Viewer.IsDrawn()
	})
}

func (d *windowDriver) waitForUndecidedCount(count int) {
	d.Helper()
	d.waitUntil(fmt.Sprint(count, " undecided shots"), func() bool {
		remaining, _ := d.app.Queue.CountUndecided()
		return remaining == count
	})
}

func (d *windowDriver) pressKeys(keys ...string) {
	for _, key := range keys {
		// Modifiers are held across a frame, as a person holds them. The key is not, since in a slow frame it would repeat.
		parts := strings.Split(key, "+")
		modifiers := parts[:len(parts)-1]
		for _, modifier := range modifiers {
			d.runXdotool("keydown", modifier)
		}
		d.runXdotool("key", "--delay", "0", parts[len(modifiers)])
		d.waitForFrames(1)
		for _, modifier := range modifiers {
			d.runXdotool("keyup", modifier)
		}
		d.waitForFrames(2)
	}
}

func (d *windowDriver) movePointer(at fyne.Position) {
	d.runXdotool("mousemove", strconv.Itoa(int(at.X*d.scale+0.5)), strconv.Itoa(int(at.Y*d.scale+0.5)))
	d.waitForFrames(2)
}

func (d *windowDriver) clickAt(at fyne.Position) {
	d.movePointer(at)
	d.runXdotool("click", "1")
	d.waitForFrames(3)
}

func (d *windowDriver) dragPointer(from, to fyne.Position) {
	d.movePointer(from)
	d.runXdotool("mousedown", "1")
	d.waitForFrames(2)
	d.movePointer(fyne.NewPos((from.X+to.X)/2, (from.Y+to.Y)/2))
	d.movePointer(to)
	d.runXdotool("mouseup", "1")
	d.waitForFrames(2)
}

// findObject returns the last visible object under root that satisfies predicate.
func findObject(root fyne.CanvasObject, predicate func(fyne.CanvasObject) bool) (found fyne.CanvasObject) {
	var children []fyne.CanvasObject
	switch object := root.(type) {
	case *fyne.Container:
		children = object.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(object).Objects()
	}
	if !root.Visible() {
		return nil
	}
	if predicate(root) {
		found = root
	}
	for _, child := range children {
		if inner := findObject(child, predicate); inner != nil {
			found = inner
		}
	}
	return found
}

// rowTitlePrefix makes clickControl look for a row of the sidebar, by its title.
const rowTitlePrefix = "row:"

// clickControl clicks the enabled button that has name as its label or name.
func (d *windowDriver) clickControl(name string) {
	d.Helper()
	d.clickAt(d.locateControl(name))
}

func (d *windowDriver) locateControl(name string) (center fyne.Position) {
	d.Helper()
	d.waitUntil("a control named "+name, func() bool {
		found := findObject(d.topLayer(), func(object fyne.CanvasObject) bool {
			button, isButton := object.(*widgets.Button)
			text, isText := object.(*widgets.Text)
			if isButton {
				return !button.Props().Disabled && (button.Name == name || button.Props().Label == name)
			}
			return isText && rowTitlePrefix+text.String() == name
		})
		// A control that was just rebuilt has no canvas until it is painted, and Fyne reports it at (0, 0).
		if found == nil || d.fyneApp.Driver().CanvasForObject(found) == nil {
			return false
		}
		center = d.fyneApp.Driver().AbsolutePositionForObject(found).AddXY(found.Size().Width/2, found.Size().Height/2)
		return true
	})
	return center
}

// toWindowPosition converts a point of the view to a position in the window.
func (d *windowDriver) toWindowPosition(side scene.Side, x, y int) (at fyne.Position) {
	fyne.DoAndWait(func() {
		at = d.fyneApp.Driver().AbsolutePositionForObject(d.screen.Viewer).Add(d.screen.Viewer.PositionOf(side, image.Pt(x, y)))
	})
	return at
}

// waitForPixel waits until the screen has the color expected at a point of the view.
func (d *windowDriver) waitForPixel(side scene.Side, at image.Point, expected raster.Pixel) {
	d.Helper()
	var actual raster.Pixel
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); d.waitForFrames(2) {
		position := d.toWindowPosition(side, at.X, at.Y)
		out, err := exec.Command("import", "-window", "root", "-crop", fmt.Sprintf("1x1+%.0f+%.0f", position.X*d.scale, position.Y*d.scale), "-depth", "8", "rgb:-").Output()
		d.RequireNoError(err)
		if len(out) == 3 {
			actual = raster.RGBA(out[0], out[1], out[2], 255)
			if actual.Distance(expected) <= 2 {
				return
			}
		}
	}
	d.Fatalf("the screen has %v at %v, expected %v", actual, at, expected)
}
