package dialog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"redline/internal/config"
	"redline/internal/shot"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// assertionsDialog edits the assertion lists that cover one shot.
type assertionsDialog struct {
	host        *Host
	advisor     *state.Advisor
	llmSettings *state.LLMSettings
	shotName    shot.Name
	scopes      []config.Assertions
}

// ShowAssertions opens the assertions of the shot name.
func ShowAssertions(host *Host, settings *state.Settings, advisor *state.Advisor, llmSettings *state.LLMSettings, name shot.Name) {
	settings.LoadConfig(func(loaded config.Config) {
		d := assertionsDialog{host: host, advisor: advisor, llmSettings: llmSettings, shotName: name, scopes: findAssertionScopes(loaded, name)}
		d.showScope(0)
	})
}

// findAssertionScopes returns the list for all variants of name, followed by the other lists that cover it.
func findAssertionScopes(settings config.Config, name shot.Name) []config.Assertions {
	scopes := []config.Assertions{{Shots: shot.EscapeGlob(string(name.WithVariant("")))}}
	for _, list := range settings.Assertions {
		if list.Shots == scopes[0].Shots {
			scopes[0] = list
		} else if list.AppliesTo(name) {
			scopes = append(scopes, list)
		}
	}
	return scopes
}

// parseStatements returns the distinct non-empty lines of text, without list bullets.
func parseStatements(text string) []string {
	var statements []string
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) > 0 && slices.Contains([]string{"-", "*", "•"}, fields[0]) {
			fields = fields[1:]
		}
		statement := strings.Join(fields, " ")
		if statement != "" && !slices.Contains(statements, statement) {
			statements = append(statements, statement)
		}
	}
	return statements
}

func (d assertionsDialog) showScope(scopeIndex int) {
	const width, rowCount = 560, 8
	edited := d.scopes[scopeIndex]
	confirmLabel := "Save"
	description := "A model checks them at every run, and one that is false fails the shot. No model is set on this computer."
	if d.llmSettings.IsEnabled() {
		confirmLabel = "Save and check"
		description = d.llmSettings.Current.Model + " checks them at every run, and one that is false fails the shot."
	}
	confirm := d.host.newConfirmButton(confirmLabel, func() { d.advisor.SaveAssertions(d.shotName, edited) })
	status := widgets.NewText("", widgets.CaptionText)
	editor := widgets.NewTextArea(strings.Join(edited.Statements, "\n"), rowCount)
	editor.PlaceHolder = "The basket has two items"
	editor.OnChanged = func(text string) {
		edited.Statements = parseStatements(text)
		scopes := slices.Clone(d.scopes)
		scopes[scopeIndex] = edited
		statements := config.Config{Assertions: scopes}.ListAssertions(d.shotName)
		err := config.CheckAssertions(statements)
		if err != nil {
			status.SetStyledText(widgets.FormatSentence(err.Error()), widgets.CaptionText.WithRole(theme.Problem))
		} else {
			usage := fmt.Sprintf("%d of %d. They go into %s.", len(statements), config.MaxAssertions, config.FileName)
			status.SetStyledText(usage, widgets.CaptionText)
		}
		confirm.SetEnabled(err == nil && !slices.Equal(edited.Statements, d.scopes[scopeIndex].Statements))
	}
	editor.OnChanged(editor.Text)

	body := widgets.NewColumn(theme.SpaceMedium,
		newDescription("Write what must be true of this shot, one statement on each line. "+description, width))
	if len(d.scopes) > 1 {
		labels := []string{"This shot"}
		for _, scope := range d.scopes[1:] {
			labels = append(labels, fmt.Sprintf("%.24s", cmp.Or(scope.Shots, "Every shot")))
		}
		body.Add(widgets.NewSegmentedControl(labels, scopeIndex, d.showScope))
	}
	body.Add(widgets.NewColumn(6, editor, status))
	title := "Assertions for " + string(d.shotName.WithVariant(""))
	d.host.showModal(modalSpec{title: title, width: width, body: body, confirm: confirm, focus: editor})
}
