package screen

import (
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"redline/assets"
	"redline/ui/theme"
	"redline/ui/widgets"
)

const centeredCardWidth = 420

func newCenteredCard(sections ...fyne.CanvasObject) fyne.CanvasObject {
	content := widgets.WithMinSize(centeredCardWidth, 0, widgets.NewColumn(theme.SpaceLarge, sections...))
	return widgets.WithBackground(theme.Background, 0, container.NewCenter(widgets.NewCard(14, widgets.WithPadding(32, 28, content))))
}

func buildWelcome(options Options) fyne.CanvasObject {
	newLargeButton := func(action *widgets.Action, emphasis widgets.Emphasis) fyne.CanvasObject {
		return widgets.WithMinSize(0, 36, options.Controls.NewActionButton(action, widgets.ButtonProps{Label: action.Name, Emphasis: emphasis}))
	}
	title := widgets.NewColumn(2,
		widgets.NewText("Redline "+assets.Version, widgets.TextStyle{Size: theme.FontSizeLarge, Bold: true, Role: theme.Foreground}),
		widgets.NewText("See what changed in your screenshots, and approve it.", widgets.MutedText),
	)
	sections := []fyne.CanvasObject{
		widgets.NewRow(14, widgets.WithMinSize(56, 56, canvas.NewImageFromResource(options.Logo)), title),
		widgets.NewColumn(theme.SpaceSmall,
			newLargeButton(options.Actions.OpenProject, widgets.Primary),
			newSplitRow(newLargeButton(options.Actions.Clone, widgets.Normal), newLargeButton(options.Actions.OpenDemo, widgets.Normal)),
		),
	}
	var recentRows []fyne.CanvasObject
	for _, root := range options.RecentProjects {
		recentRows = append(recentRows, newRecentProjectRow(root, func() { options.App.OpenProject(root, "") }))
	}
	if len(recentRows) > 0 {
		sections = append(sections, widgets.WithLabel("Recent", widgets.NewColumn(0, recentRows...)))
	}
	sections = append(sections, widgets.NewText("You can also drop a folder here, or two images to compare.", widgets.CaptionText))
	return newCenteredCard(sections...)
}

func newRecentProjectRow(root string, onTap func()) fyne.CanvasObject {
	row := widgets.NewRow(theme.SpaceSmall,
		widgets.NewIconView(theme.IconFolder, theme.Muted).Image,
		widgets.NewText(filepath.Base(root), widgets.StrongText),
		widgets.WithFlexGrow(widgets.NewText(filepath.Dir(root), widgets.CaptionText)),
	)
	return widgets.NewContentButton(root, widgets.WithPadding(theme.SpaceSmall, theme.SpaceSmall, row), false, onTap)
}
