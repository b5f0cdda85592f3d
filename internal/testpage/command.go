package testpage

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// Binary is the path of the built redline binary.
type Binary string

// BuildBinary builds the redline binary as `make cli` does.
func BuildBinary(t testing.TB) Binary {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "redline.exe") // Windows requires the extension, and other systems ignore it
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "redline/cmd/redline")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return Binary(binary)
}

// Process is one invocation of the redline binary.
type Process struct {
	*exec.Cmd
	Out, Err bytes.Buffer
}

// NewProcess returns an unstarted command whose working directory is project.
func (r Binary) NewProcess(project Project, args ...string) *Process {
	process := &Process{Cmd: exec.CommandContext(project.Context(), string(r), args...)}
	process.Dir = project.Dir
	process.Stdout = &process.Out
	process.Stderr = &process.Err
	return process
}

// ExpectExitCode runs the command, or waits for it if it has started. The test fails unless its exit code is in codes.
func (p *Process) ExpectExitCode(t testing.TB, codes ...int) *Process {
	t.Helper()
	waitForExit := p.Run
	if p.Process != nil {
		waitForExit = p.Wait
	}
	if err := waitForExit(); !slices.Contains(codes, p.ProcessState.ExitCode()) {
		t.Fatalf("%v: %v, expected exit code %v\n%s%s", p.Args[1:], err, codes, &p.Out, &p.Err)
	}
	return p
}
