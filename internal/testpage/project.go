package testpage

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Project is a temporary project directory.
type Project struct {
	testing.TB
	Dir string
}

// NewProject returns an empty project.
func NewProject(t testing.TB) Project { return Project{t, t.TempDir()} }

// RequireNoError fails the test immediately if err is not nil.
func (p Project) RequireNoError(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// WriteFile writes data to path, creating its parent directories.
func (p Project) WriteFile(path string, data []byte) {
	p.Helper()
	path = filepath.Join(p.Dir, path)
	p.RequireNoError(os.MkdirAll(filepath.Dir(path), 0o777))
	p.RequireNoError(os.WriteFile(path, data, 0o666))
}

// WritePair writes a shot's baseline and capture.
func (p Project) WritePair(name string, baseline, capture Page) {
	p.WriteFile("baselines/"+name+".png", baseline.PNG())
	p.WriteFile("captures/"+name+".png", capture.PNG())
}

// ReadFile returns the contents of path, or nil if it cannot be read.
func (p Project) ReadFile(path string) []byte {
	data, _ := os.ReadFile(filepath.Join(p.Dir, path))
	return data
}

// RunGit runs git in the project, and returns its combined output. Only a merge may fail.
func (p Project) RunGit(args ...string) string {
	p.Helper()
	output, err := exec.Command("git", append([]string{"-C", p.Dir}, args...)...).CombinedOutput()
	if err != nil && args[0] != "merge" {
		p.Fatalf("git %v: %s", args, output)
	}
	return string(output)
}

// InitRepository initializes a git repository and commits everything except the captures.
func (p Project) InitRepository() {
	p.WriteFile(".gitignore", []byte("captures/\n"))
	p.RunGit("init", "--quiet", "--initial-branch=main")
	p.RunGit("config", "user.name", "Test User")
	p.RunGit("config", "user.email", "test@example.com")
	p.RunGit("config", "commit.gpgsign", "false")
	p.RunGit("add", "--all")
	p.RunGit("commit", "--quiet", "--message", "Start")
}
