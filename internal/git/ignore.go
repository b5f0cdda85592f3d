package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const ignoreFile = ".gitignore"

// ErrTracked is returned by EnsureIgnored for a file that is in git's index, where no ignore rule applies.
var ErrTracked = errors.New("git tracks it")

// EnsureIgnored makes git ignore the existing file at path. If no rule covers it yet, it adds one to the
// .gitignore beside the file, which overrides the rules of every parent directory and also works in a submodule.
func EnsureIgnored(ctx context.Context, path string) error {
	repo := Open(ctx, filepath.Dir(path))
	name := filepath.Base(path)
	if !repo.Exists() {
		return appendIgnoreRule(repo.Dir, name, false)
	}
	tracked, err := repo.readRecords("ls-files", "-z", "--cached", "--", name)
	if err != nil {
		return err
	}
	if len(tracked) > 0 {
		return ErrTracked
	}
	unignored, err := repo.readRecords("ls-files", "-z", "--others", "--exclude-standard", "--", name)
	if err != nil || len(unignored) == 0 {
		return err
	}
	return appendIgnoreRule(repo.Dir, name, true)
}

// appendIgnoreRule adds a rule for name. Unless force is set, it does nothing if the rule is there already.
func appendIgnoreRule(dir, name string, force bool) error {
	path := filepath.Join(dir, ignoreFile)
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file, so git does not read it", path)
	}
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	rule := "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `).Replace(name)
	lines := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\r' || r == '\n' })
	if !force && slices.Contains(lines, rule) {
		return nil
	}
	if len(text) > 0 && text[len(text)-1] != '\n' {
		rule = "\n" + rule
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(rule + "\n")
	return errors.Join(err, file.Close())
}
