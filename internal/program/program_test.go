//go:build unix

package program

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestTheAppIsFoundInEachLayout(t *testing.T) {
	const bundle = "home/Applications/Redline.app/Contents/MacOS/"
	for name, c := range map[string]struct {
		system, self string
		// apps holds the one to find, and then any others.
		apps []string
	}{
		"beside it, before the PATH": {"linux", "opt/redline", []string{"opt/redline-app", "path/redline-app"}},
		"on the PATH":                {"linux", "opt/redline", []string{"path/redline-app"}},
		"in its own bundle":          {"darwin", "Redline.app/Contents/MacOS/redline", []string{"Redline.app/Contents/MacOS/redline-app", bundle + appName}},
		"in Applications":            {"darwin", "opt/redline", []string{bundle + appName}},
	} {
		t.Run(name, func(t *testing.T) {
			dir, _ := filepath.EvalSymlinks(t.TempDir())
			t.Setenv("PATH", dir+"/path")
			for _, file := range append(c.apps, c.self) {
				file = filepath.Join(dir, file)
				if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
					t.Fatal(err)
				} else if err := os.WriteFile(file, nil, 0o777); err != nil {
					t.Fatal(err)
				}
			}
			if err := os.Symlink(c.self, dir+"/link"); err != nil {
				t.Fatal(err)
			}
			for _, self := range []string{c.self, "link"} {
				if got, err := findExecutable(appName, dir+"/"+self, dir+"/home", c.system); got != dir+"/"+c.apps[0] {
					t.Errorf("from %s: got %q, %v", self, got, err)
				}
			}
		})
	}
}

func TestAnAppInTheWorkingDirectoryIsNotRun(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PATH", ".")
	if err := os.WriteFile(appName, nil, 0o777); err != nil {
		t.Fatal(err)
	}
	if got, err := findExecutable(appName, "", "", "linux"); !errors.Is(err, errNotInstalled) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestMacPathPutsTheUsersGitBeforeApples(t *testing.T) {
	const added = "/opt/homebrew/bin:/usr/local/bin:/opt/local/bin"
	for path, expected := range map[string]string{
		"/usr/bin:/bin:/usr/sbin:/sbin":     added + ":/usr/bin:/bin:/usr/sbin:/sbin",
		"/own/bin:/usr/bin:/usr/local/bin":  "/own/bin:/opt/homebrew/bin:/opt/local/bin:/usr/bin:/usr/local/bin",
		"/own/bin:" + added + ":/usr/bin:/": "/own/bin:" + added + ":/usr/bin:/",
		"":                                  added,
	} {
		if got := ExtendMacPath(path); got != expected {
			t.Errorf("%q became %q, expected %q", path, got, expected)
		}
	}
}
