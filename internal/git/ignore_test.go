package git

import (
	"path/filepath"
	"testing"

	"redline/internal/testpage"
)

func TestEnsureIgnoredAddsOneRuleWhereNoneApplies(t *testing.T) {
	for name, test := range map[string]struct {
		hasRepository   bool
		rules, expected string
	}{
		"no repository yet":   {false, "", "/my\\ state.json\n"},
		"no trailing newline": {true, "*.log", "*.log\n/my\\ state.json\n"},
		"already ignored":     {true, "*.json\n", "*.json\n"},
		"included again":      {true, "/my\\ state.json\n!*.json\n", "/my\\ state.json\n!*.json\n/my\\ state.json\n"},
	} {
		t.Run(name, func(t *testing.T) {
			project := testpage.NewProject(t)
			if test.hasRepository {
				project.InitRepository()
			}
			project.WriteFile("auth/.gitignore", []byte(test.rules))
			project.WriteFile("auth/my state.json", []byte("{}"))
			for range 2 {
				project.RequireNoError(EnsureIgnored(t.Context(), filepath.Join(project.Dir, "auth", "my state.json")))
			}
			if actual := string(project.ReadFile("auth/.gitignore")); actual != test.expected {
				t.Errorf(".gitignore is %q, expected %q", actual, test.expected)
			}
		})
	}
}
