package testpage

import (
	"os"
	"strings"
	"testing"
)

// UseProvider starts a mock provider of a kind, and points the test's environment at it. The test gets
// an empty home directory, so that the developer's model settings and call count are not used.
func UseProvider(t *testing.T, kind string) *Provider {
	provider := NewProvider(t)
	t.Setenv("PATH", BuildJudgeSearchPath(t, os.Getenv("PATH")))
	cacheDirectory, _ := os.UserCacheDir()
	t.Setenv("XDG_CACHE_HOME", cacheDirectory) // which has the browser's driver
	homeDirectory := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, homeDirectory)
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "REDLINE_JUDGE_") {
			t.Setenv(name, "")
		}
	}
	for name, value := range provider.Environment(kind) {
		t.Setenv(name, value)
	}
	return provider
}
