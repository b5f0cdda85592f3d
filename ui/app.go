// Package ui is Redline's window and its action table. It has no rules of its own: it displays the
// models of package state, and forwards the user's input to them.
package ui

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"redline/assets"
	"redline/internal/program"
	"redline/ui/theme"
)

// metadata repeats FyneApp.toml, which a plain go build does not read.
var metadata = fyne.AppMetadata{
	ID: "dev.redline.app", Name: "Redline", Version: assets.Version, Build: 1,
	Icon:       fyne.NewStaticResource("icon.png", assets.Icon),
	Migrations: map[string]bool{"fyneDo": true},
}

// softMemoryLimit makes the garbage collector run more often well before the app uses a gigabyte.
const softMemoryLimit = 512 << 20

func newFyneApp() fyne.App {
	debug.SetMemoryLimit(softMemoryLimit)
	app.SetMetadata(metadata)
	fyneApp := app.NewWithID(metadata.ID)
	fyneApp.SetIcon(metadata.Icon)
	fyneApp.Settings().SetTheme(theme.Theme{})
	return fyneApp
}

// fyneScheduler implements task.Scheduler with Fyne's main goroutine as the UI goroutine.
type fyneScheduler struct{}

func (fyneScheduler) Go(work func()) { go work() }

func (fyneScheduler) Post(callback func()) { fyne.Do(callback) }

// Run opens the window, and returns when it is closed. paths holds a project directory or two images,
// or is empty to restore the last session.
func Run(paths []string) {
	// In a macOS bundle the working directory changes once the app starts.
	for i, path := range paths {
		if absolute, err := filepath.Abs(path); err == nil {
			paths[i] = absolute
		}
	}
	if runtime.GOOS == "darwin" {
		_ = os.Setenv("PATH", program.ExtendMacPath(os.Getenv("PATH")))
	}
	fyneApp := newFyneApp()
	w := newWindow(fyneApp, fyneScheduler{})
	fyneApp.Lifecycle().SetOnStarted(func() { w.openInitialPaths(paths) })
	w.fyneWindow.SetMaster()
	w.fyneWindow.ShowAndRun()
	<-w.app.Shutdown()
}
