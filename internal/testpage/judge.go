package testpage

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// initialEnvironment keeps Go's cache directories after a test has changed HOME.
var initialEnvironment = os.Environ()

var buildJudge = sync.OnceValues(func() (string, error) {
	_, source, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(source), "..", "..")
	// A fixed output directory and the tests' build flags let Go's cache skip compiling and linking.
	directory := filepath.Join(root, "bin", "tools", "judge")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", directory+string(filepath.Separator), "./cmd/redline-judge")
	build.Dir = root
	build.Env = initialEnvironment
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building redline-judge: %w: %s", err, output)
	}
	return directory, nil
})

// BuildJudgeSearchPath builds redline-judge, and returns the search path with its directory prepended.
func BuildJudgeSearchPath(t testing.TB, path string) string {
	directory, err := buildJudge()
	if err != nil {
		t.Fatal(err)
	}
	return directory + string(filepath.ListSeparator) + path
}
