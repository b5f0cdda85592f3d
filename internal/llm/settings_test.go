package llm

import (
	"os/exec"
	"strings"
	"testing"

	"redline/internal/testpage"
)

func TestAnAddressIsReadAsProvidersPrintIt(t *testing.T) {
	for input, expected := range map[[2]string]string{
		{"anthropic", ""}: "https://api.anthropic.com", {" Anthropic\n", "https://gateway.example/v1/messages"}: "https://gateway.example",
		{"openai", "http://localhost:11434/v1/"}: "http://localhost:11434/v1", {"openai", "https://gateway.example/v1/chat/completions\n"}: "https://gateway.example/v1",
	} {
		if actual, err := (Values{FieldProvider: input[0], FieldURL: input[1]}).ParseSettings(); err != nil || actual.URL != expected {
			t.Errorf("%q gave %q, %v", input, actual.URL, err)
		}
	}
}

func TestABadSettingNamesItsVariable(t *testing.T) {
	for _, bad := range [][2]string{
		{"provider", "ollama"}, {"url", "localhost:11434"}, {"url", "https://me:hunter2@gateway.example"}, {"url", "https://gateway.example/?key=hunter2"},
		{"cap", "-1"}, {"cap", "1,000"}, {"input_price", "2,50"}, {"output_price", "NaN"}, {"vision", "maybe"}, {"timeout", "0"},
	} {
		variable := Field(bad[0]).Variable()
		testpage.UseProvider(t, "openai")
		t.Setenv(variable, bad[1])
		if model, err := Load(); model != nil || err == nil || !strings.HasPrefix(err.Error(), variable) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v", bad, err)
		}
	}
}

func TestAProviderInTheEnvironmentTakesOnlyTheSavedLimit(t *testing.T) {
	provider := testpage.UseProvider(t, "anthropic")
	t.Setenv(FieldURL.Variable(), "")
	saved := Values{FieldProvider: "openai", FieldModel: "saved", FieldURL: provider.URL, FieldMonthlyLimit: "7"}
	if err := saved.Save(); err != nil {
		t.Fatal(err)
	}
	if actual, err := LoadSettings(); err != nil || actual.URL != actual.Provider.DefaultURL() || actual.Model != "test-model" || *actual.MonthlyLimit != 7 {
		t.Fatalf("got %+v, %v", actual, err)
	}
	t.Setenv(FieldProvider.Variable(), "none")
	if model, err := Load(); model != nil || err != nil {
		t.Fatalf("got %v, %v", model, err)
	}
}

func TestOnlyRedlineJudgeLinksTheProvidersLibraries(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "redline/cmd/redline", "redline/cmd/redline-app").Output()
	for _, library := range []string{"anthropic", "openai", "keyring"} {
		if err != nil || strings.Contains(string(out), library) {
			t.Fatalf("got %v, or they import %s", err, library)
		}
	}
}
