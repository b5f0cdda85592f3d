package testgithub

import (
	"os"
	"path/filepath"
	"testing"

	"redline/internal/llm/wire"
)

// IsolateCredentials leaves the test no token: none in the environment, and no gh, credential helper or
// keychain. It returns the first directory of the PATH, whose programs a test may replace.
func IsolateCredentials(t testing.TB) (programDirectory string) {
	home, programDirectory := t.TempDir(), t.TempDir()
	for _, name := range []string{
		"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GH_HOST",
		"GITHUB_SERVER_URL", "GITHUB_REPOSITORY", "GITHUB_REF", "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS",
	} {
		t.Setenv(name, "")
	}
	// These are where os.UserConfigDir, os.UserCacheDir and gh look, on each system.
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "AppData", "LocalAppData", "GH_CONFIG_DIR"} {
		t.Setenv(name, home)
	}
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "gitconfig"))
	t.Setenv("PATH", programDirectory+string(os.PathListSeparator)+os.Getenv("PATH"))
	const gitConfig = "[user]\nname = Test User\nemail = test@example.com\n"
	writeFile(t, os.Getenv("GIT_CONFIG_GLOBAL"), gitConfig)
	// Only redline-judge reads the keychain.
	for _, name := range []string{"gh", wire.ProgramName} {
		writeFile(t, filepath.Join(programDirectory, name), "#!/bin/sh\nexit 1\n")
		writeFile(t, filepath.Join(programDirectory, name+".bat"), "@exit /b 1\r\n")
	}
	return programDirectory
}

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		t.Fatal(err)
	}
}
