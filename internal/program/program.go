// Package program finds and starts other programs, from wherever Redline is installed.
package program

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const appName = "redline-app"

var errNotInstalled = errors.New("is neither beside redline nor on the PATH; install Redline's package for this system, or run `make install`")

// FindApp returns the desktop app's path.
func FindApp() (string, error) { return FindExecutable(appName) }

// FindExecutable returns the path of one of Redline's own programs.
func FindExecutable(name string) (string, error) {
	self, _ := os.Executable()
	home, _ := os.UserHomeDir()
	return findExecutable(name, self, home, runtime.GOOS)
}

// findExecutable prefers the file next to self, the running executable, which may be a symbolic link.
func findExecutable(name, self, home, goos string) (string, error) {
	var candidates []string
	if file, err := filepath.EvalSymlinks(self); err == nil {
		candidates = append(candidates, filepath.Join(filepath.Dir(file), name))
	}
	candidates = append(candidates, name)
	if goos == "darwin" {
		bundled := "/Applications/Redline.app/Contents/MacOS/" + name
		candidates = append(candidates, home+bundled, bundled)
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s %w", name, errNotInstalled)
}

// ExtendMacPath adds the directories of Homebrew and MacPorts to a PATH, since Finder leaves them out. They go
// before /usr/bin, as in a terminal, so that git is the user's own and finds git-lfs.
func ExtendMacPath(path string) string {
	directories := strings.FieldsFunc(path, func(r rune) bool { return r == ':' })
	missing := []string{"/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin"}
	missing = slices.DeleteFunc(missing, func(directory string) bool { return slices.Contains(directories, directory) })
	index := slices.Index(directories, "/usr/bin")
	if index < 0 {
		index = len(directories)
	}
	return strings.Join(slices.Insert(directories, index, missing...), ":")
}
