package screen

import (
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"redline/internal/decision"
	"redline/internal/format"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// buildSetup asks for the capture and baseline directories of a new project.
func buildSetup(options Options) fyne.CanvasObject {
	const description = "Redline needs two folders, which it makes if they are missing. Your answers are saved in redline.yaml."
	app, actions := options.App, options.Actions
	capturesField := widgets.NewTextField("captures", "captures")
	baselinesField := widgets.NewTextField("baselines", "baselines")
	submit := func() {
		app.Setup.InitProject(decision.Directories{
			Captures:  strings.TrimSpace(capturesField.Text),
			Baselines: strings.TrimSpace(baselinesField.Text),
		})
	}
	capturesField.OnSubmitted = func(string) { submit() }
	baselinesField.OnSubmitted = capturesField.OnSubmitted
	newActionButton := func(action *widgets.Action, label string, icon theme.Icon) fyne.CanvasObject {
		return options.Controls.NewActionButton(action, widgets.ButtonProps{Label: label, Icon: icon, Emphasis: widgets.Normal})
	}
	return newCenteredCard(
		widgets.NewColumn(6,
			widgets.NewText("Set up "+app.Session.ProjectName(), widgets.TitleText),
			widgets.NewParagraph(description, widgets.MutedText, centeredCardWidth),
		),
		buildDirectoryInput(options, "Where do new screenshots land?", capturesField),
		buildDirectoryInput(options, "Where are the approved ones kept?", baselinesField),
		widgets.NewRow(theme.SpaceSmall,
			widgets.WithFlexGrow(),
			newActionButton(actions.CloseProject, "Cancel", ""),
			widgets.NewButton(widgets.ButtonProps{Label: "Start reviewing", Emphasis: widgets.Primary}, submit),
		),
		widgets.NewSeparator(),
		widgets.WithLabel("No such folders?", newSplitRow(
			newActionButton(actions.Capture, actions.Capture.Name, theme.IconCamera),
			newActionButton(actions.ShowBranches, "See the branches", theme.IconCommit),
		)),
	)
}

func buildDirectoryInput(options Options, label string, field *widgets.TextField) fyne.CanvasObject {
	const maxSuggestionCount = 4
	rootPrefix := options.App.Session.ProjectRoot() + string(filepath.Separator)
	browseButton := widgets.NewButton(widgets.ButtonProps{Label: "Choose…", Emphasis: widgets.Normal}, func() {
		options.ChooseDirectory(func(path string) { field.SetText(strings.TrimPrefix(path, rootPrefix)) })
	})
	candidates := options.App.Setup.Candidates
	var suggestions []fyne.CanvasObject
	for _, candidate := range candidates[:min(len(candidates), maxSuggestionCount)] {
		props := widgets.ButtonProps{Label: candidate.Path, Icon: theme.IconFolder, Key: format.Number(candidate.ImageCount)}
		button := widgets.NewButton(props, func() { field.SetText(candidate.Path) })
		button.Name = label + " " + candidate.Path
		suggestions = append(suggestions, button)
	}
	return widgets.WithLabel(label, widgets.NewColumn(theme.SpaceTiny,
		widgets.NewRow(theme.SpaceSmall, widgets.WithFlexGrow(field), browseButton),
		widgets.NewFlow(centeredCardWidth, 0, suggestions...),
	))
}
