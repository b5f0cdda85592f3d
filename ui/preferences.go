package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"redline/internal/shot"
	"redline/ui/scene"
	"redline/ui/state"
)

// These keys are stored in users' preference files.
const (
	keyAppearance     = "appearance"
	keyWindowWidth    = "width"
	keyWindowHeight   = "height"
	keyViewMode       = "mode"
	keyUnaligned      = "raw"
	keyLastProject    = "project"
	keyLastShot       = "shot"
	keyRecentProjects = "recent"
	keySidebarWidth   = "sidebar"
)

const maxRecentProjects = 6

// appearance is the user's choice of theme.
type appearance string

const (
	appearanceSystem appearance = ""
	appearanceLight  appearance = "light"
	appearanceDark   appearance = "dark"
)

func (a appearance) isDark(systemVariant fyne.ThemeVariant) bool {
	return a == appearanceDark || a == appearanceSystem && systemVariant == fynetheme.VariantDark
}

// preferences are the per-user settings that persist between launches.
type preferences struct{ values fyne.Preferences }

func (p preferences) appearance() appearance { return appearance(p.values.String(keyAppearance)) }

func (p preferences) setAppearance(value appearance) {
	p.values.SetString(keyAppearance, string(value))
}

func (p preferences) windowSize() fyne.Size {
	// The default fits a 1280x720 screen, including a title bar.
	width := p.values.FloatWithFallback(keyWindowWidth, 1280)
	height := p.values.FloatWithFallback(keyWindowHeight, 690)
	return fyne.NewSize(float32(width), float32(height))
}

func (p preferences) sidebarWidth() float32 { return float32(p.values.Float(keySidebarWidth)) }

func (p preferences) setSidebarWidth(width float32) {
	p.values.SetFloat(keySidebarWidth, float64(width))
}

func (p preferences) viewOptions() scene.Options {
	options := scene.Options{Mode: scene.Mode(p.values.String(keyViewMode)), Unaligned: p.values.Bool(keyUnaligned)}
	if !slices.Contains(scene.Modes, options.Mode) {
		options.Mode = scene.Swipe
	}
	return options
}

func (p preferences) lastLocation() (projectRoot string, current shot.Name) {
	return p.values.String(keyLastProject), shot.Name(p.values.String(keyLastShot))
}

func (p preferences) recentProjects() []string { return p.values.StringList(keyRecentProjects) }

func (p preferences) addRecentProject(root string) {
	others := slices.DeleteFunc(slices.Clone(p.recentProjects()), func(other string) bool { return other == root })
	roots := slices.Insert(others, 0, root)
	p.values.SetStringList(keyRecentProjects, roots[:min(len(roots), maxRecentProjects)])
}

func (p preferences) saveSession(app *state.App, windowSize fyne.Size) {
	p.values.SetFloat(keyWindowWidth, float64(windowSize.Width))
	p.values.SetFloat(keyWindowHeight, float64(windowSize.Height))
	p.values.SetString(keyViewMode, string(app.Comparison.Options.PreferredMode()))
	p.values.SetBool(keyUnaligned, app.Comparison.Options.Unaligned)
	projectRoot := ""
	if app.Session.IsProjectScreen() {
		projectRoot = app.Session.ProjectRoot()
	}
	p.values.SetString(keyLastProject, projectRoot)
	item, _ := app.List.CurrentItem()
	p.values.SetString(keyLastShot, string(item.Shot))
}
