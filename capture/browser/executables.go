package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"redline/internal/program"
)

// minNodeVersion is the first major version that the driver runs on.
const minNodeVersion = 20

// findNode returns an installed Node that is new enough, or "". An app that was not started from a
// terminal has a short PATH, so the usual install paths are tried too.
func findNode(ctx context.Context) string {
	home, _ := os.UserHomeDir()
	nvmPaths, _ := filepath.Glob(filepath.Join(home, ".nvm", "versions", "node", "*", "bin", "node"))
	slices.Reverse(nvmPaths)
	candidates := []string{"node", "/opt/homebrew/bin/node", "/usr/local/bin/node", "/usr/bin/node", filepath.Join(home, ".volta", "bin", "node")}
	if runtime.GOOS == "windows" {
		candidates = []string{"node", filepath.Join(os.Getenv("ProgramFiles"), "nodejs", "node.exe")}
	}
	for _, name := range append(candidates, nvmPaths...) {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		version, _ := program.HideConsoleWindow(exec.CommandContext(ctx, path, "--version")).Output()
		var major int
		if _, err := fmt.Sscanf(string(version), "v%d.", &major); err == nil && major >= minNodeVersion {
			return path
		}
	}
	return ""
}

// findChromium returns the Chrome, Edge or Chromium to use, or "" if none is installed.
func findChromium() (string, error) {
	if chosen := os.Getenv("REDLINE_BROWSER"); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("there is no browser at %s, which REDLINE_BROWSER names", chosen)
		}
		return path, nil
	}
	for _, name := range listChromiumPaths() {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", nil
}

func listChromiumPaths() (paths []string) {
	switch runtime.GOOS {
	case "darwin":
		home, _ := os.UserHomeDir()
		for _, app := range []string{"Google Chrome", "Microsoft Edge", "Chromium"} {
			executable := filepath.Join("/Applications", app+".app", "Contents", "MacOS", app)
			paths = append(paths, executable, filepath.Join(home, executable))
		}
	case "windows":
		for _, app := range []string{
			`Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`, `Chromium\Application\chrome.exe`,
		} {
			for _, directory := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				paths = append(paths, filepath.Join(os.Getenv(directory), app))
			}
		}
	default:
		paths = []string{"google-chrome", "google-chrome-stable", "/opt/google/chrome/chrome", "microsoft-edge", "/opt/microsoft/msedge/msedge",
			"chromium", "chromium-browser", "/snap/bin/chromium"}
	}
	return paths
}
