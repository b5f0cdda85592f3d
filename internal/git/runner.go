package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"redline/internal/program"
)

// killDelay is how long an interrupted git has to exit before it is killed.
const killDelay = 2 * time.Second

// runner starts git commands in Dir.
type runner struct {
	Dir string
	// ctx ends the commands. A Repo therefore serves one operation.
	ctx context.Context
	// allowsDownloads lets git and Git LFS fetch missing objects, which may run commands that the repository configures.
	allowsDownloads bool
	// isGitDirectory is set if Dir is the git directory of a submodule that has no working tree.
	isGitDirectory bool
	settings       []Setting
	// indexFile, if set, replaces the repository's index.
	indexFile string
}

// Exists reports whether Dir is in a repository, without starting git.
func (r runner) Exists() bool { return r.isGitDirectory || r.findWorkTree() != "" }

// ReadPrefix returns the path of Dir from the top of the repository: "" or a path that ends with a slash.
func (r runner) ReadPrefix() string {
	output, _ := r.runCommand("", "rev-parse", "--show-prefix")
	return strings.TrimSuffix(string(output), "\n")
}

// newCommand returns a git command that ends with r.ctx.
func (r runner) newCommand(args ...string) *exec.Cmd {
	// core.fsmonitor can name a command, which reading an untrusted repository must not run.
	cmd := exec.CommandContext(r.ctx, "git", append([]string{"--literal-pathspecs", "--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	// Git removes its lock files when it is interrupted, but not when it is killed.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = killDelay
	cmd.Dir = r.Dir
	cmd.Env = r.buildEnv(args)
	return program.HideConsoleWindow(cmd)
}

func (r runner) runCommand(input string, args ...string) ([]byte, error) {
	if !r.Exists() && args[0] != "init" {
		return nil, ErrNoRepository
	}
	var stderr bytes.Buffer
	cmd := r.newCommand(args...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err == nil {
		return out, nil
	}
	if err := r.explainFailure(args[0], err, stderr.String()+"\n"+string(out)); err != nil {
		return nil, err
	}
	return out, nil
}

// explainFailure returns the error to report for a subcommand that ended with runErr, or nil if it succeeded.
func (r runner) explainFailure(subcommand string, runErr error, output string) error {
	switch {
	case runErr == nil, errors.Is(runErr, exec.ErrWaitDelay): // a hook may leave a process in the background
		return nil
	case r.ctx.Err() != nil:
		return r.ctx.Err()
	case errors.Is(runErr, exec.ErrNotFound):
		return errors.New("git is not installed")
	}
	return translateError(subcommand, strings.TrimSpace(output))
}

// readLine returns the trimmed output of a command, or "" if it fails.
func (r runner) readLine(args ...string) string {
	out, _ := r.runCommand("", args...)
	return strings.TrimSpace(string(out))
}

// resolveGitPath returns the absolute path that `git rev-parse` prints for option.
func (r runner) resolveGitPath(option string) string {
	path := r.readLine("rev-parse", option)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Dir, path)
}

// readRecords splits the output of a command at NUL bytes.
func (r runner) readRecords(args ...string) ([]string, error) {
	out, err := r.runCommand("", args...)
	return splitRecords(out), err
}

func splitRecords(output []byte) []string {
	return strings.FieldsFunc(string(output), func(c rune) bool { return c == 0 })
}
