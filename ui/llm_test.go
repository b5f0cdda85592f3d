package ui

import (
	"os"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"redline/compare"
	"redline/internal/llm"
	"redline/internal/testpage"
	"redline/ui/widgets"
)

// No test may call the model that a developer has in the environment.
func init() {
	for field := range llm.ReadEnvironmentValues() {
		_ = os.Unsetenv(field.Variable())
	}
}

// waitForText waits for a line of text that starts with prefix.
func (d *windowDriver) waitForText(prefix string) {
	d.Helper()
	d.waitUntil("the text "+prefix, func() bool {
		return findObject(d.topLayer(), func(object fyne.CanvasObject) bool {
			text, isText := object.(*widgets.Text)
			return isText && strings.HasPrefix(text.String(), prefix)
		}) != nil
	})
}

func (d *windowDriver) typeText(text string) {
	d.Helper()
	d.runXdotool("type", text)
	d.waitUntil("the typed text", func() bool {
		field, isFocused := d.fyneWindow.Canvas().Focused().(*widgets.TextField)
		return isFocused && strings.HasSuffix(field.Text, text)
	})
}

func TestADesignerSetsAModelAndAsksIt(t *testing.T) {
	project, provider := testpage.NewProject(t), testpage.NewProvider(t)
	provider.AllowsNoKey = true
	provider.SetResponder(testpage.NewVerdictResponder("PASS: Only a counter changed."))
	t.Setenv("PATH", testpage.BuildJudgeSearchPath(t, os.Getenv("PATH")))
	t.Cleanup(func() { project.RequireNoError(llm.Values{}.Save()) })
	project.WritePair("home", page{}, page{Price: "$78.00"})
	d := newWindowDriver(project, 1)
	d.waitForShot("home", compare.Changed)
	waitForVerdict := func(verdict compare.Verdict, callCount int) {
		t.Helper()
		d.waitUntil("the verdict "+string(verdict), func() bool {
			item, _ := d.app.List.CurrentItem()
			return item.EffectiveVerdict() == verdict && len(provider.Calls()) == callCount
		})
	}

	d.pressKeys("shift+x")
	d.waitForText("With no model")
	d.clickControl("Other")
	d.typeText("test-model")
	d.pressKeys("Tab")
	d.typeText(provider.URL + "/v1")
	d.clickControl("Test")
	d.waitForText("It works")
	d.clickControl("Save")
	d.waitUntil("a model", func() bool { return !d.dialogs.IsModalOpen() && d.app.LLMSettings.IsEnabled() })
	waitForVerdict(compare.VerdictFail, 1)

	d.clickControl("Explain")
	d.waitForText("Only a counter changed.")
	waitForVerdict(compare.VerdictFail, 2)
	d.pressKeys("ctrl+r")
	waitForVerdict(compare.VerdictPass, 2)
	d.waitForText("Model passed")
	d.waitForUndecidedCount(1)

	d.pressKeys("shift+t")
	d.waitForText("Assertions for home")
	d.typeText("the total is wrong")
	d.clickControl("Save and check")
	waitForVerdict(compare.VerdictFail, 3)
	d.waitForText("It shows something else.")
	if text := string(d.ReadFile("redline.yaml")); text != "shots:\n  home:\n    assertions:\n      - the total is wrong\n" {
		t.Fatalf("got %q", text)
	}
	d.waitForShot("home", compare.Changed)
	d.pressKeys("a")
	d.waitForText("Approved by")
	waitForVerdict(compare.VerdictFail, 3)
}
