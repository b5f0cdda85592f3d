package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// repositoryVariables bind git to one repository, whatever its working directory is. Git exports some
// of them to hooks. GIT_CONFIG_COUNT and GIT_CONFIG_PARAMETERS are not listed: they hold the user's
// settings, and git itself passes them on to submodules.
var repositoryVariables = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIR", "GIT_GRAFT_FILE",
	"GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_OBJECT_DIRECTORY",
	"GIT_PREFIX", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
}

// inheritedIndexFile is the index that a commit hook was given. During `git commit --all` it is a
// temporary file, and the default index is out of date.
var inheritedIndexFile = os.Getenv("GIT_INDEX_FILE")

// UnsetRepositoryVariables removes a hook's repository from the environment of this process, so that
// a child process, such as a build in a temporary worktree, finds its own.
func UnsetRepositoryVariables() {
	for _, name := range repositoryVariables {
		_ = os.Unsetenv(name) // fails only for an invalid name
	}
}

// buildEnv returns the environment of the git command args, in which r.Dir alone selects the repository.
func (r runner) buildEnv(args []string) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(repositoryVariables, name)
	})
	env = append(env, "LC_ALL=C", "GIT_TERMINAL_PROMPT=0")
	if r.isGitDirectory {
		// GIT_WORK_TREE overrides core.worktree, which names a directory that no longer exists.
		env = append(env, "GIT_DIR="+r.Dir, "GIT_WORK_TREE="+r.Dir)
	}
	if r.indexFile != "" {
		env = append(env, "GIT_INDEX_FILE="+r.indexFile)
	}
	// `git worktree add` would write the new worktree's files into the inherited index.
	if r.indexFile == "" && args[0] != "worktree" && r.ownsIndexFile(inheritedIndexFile) {
		env = append(env, "GIT_INDEX_FILE="+inheritedIndexFile)
	}
	return slices.Concat(env, r.buildOfflineEnv(), encodeSettings(slices.Concat(r.settings, r.buildFilterOverrides(args))))
}

// ownsIndexFile reports whether path exists in the repository's git directory. Git gives a relative
// path only for the default index.
func (r runner) ownsIndexFile(path string) bool {
	if !filepath.IsAbs(path) || !fileExists(path) {
		return false
	}
	parent, parentErr := os.Stat(filepath.Dir(path))
	gitDirectory, err := os.Stat(r.findGitDirectory())
	return parentErr == nil && err == nil && os.SameFile(parent, gitDirectory)
}

// findWorkTree returns the nearest directory at or above r.Dir that has a .git entry, or "".
func (r runner) findWorkTree() string {
	for directory := r.Dir; ; directory = filepath.Dir(directory) {
		if fileExists(filepath.Join(directory, ".git")) {
			return directory
		}
		if directory == filepath.Dir(directory) {
			return ""
		}
	}
}

// findGitDirectory returns the worktree's own git directory, or "", without starting git.
func (r runner) findGitDirectory() string {
	if r.isGitDirectory {
		return r.Dir
	}
	workTree := r.findWorkTree()
	if workTree == "" {
		return ""
	}
	// In a linked worktree or a submodule, .git is a file that names the directory.
	path := filepath.Join(workTree, ".git")
	text, _ := os.ReadFile(path)
	target, isLink := strings.CutPrefix(strings.TrimRight(string(text), "\r\n"), "gitdir: ")
	switch {
	case !isLink:
		return path
	case filepath.IsAbs(target):
		return target
	}
	return filepath.Join(workTree, target)
}

// findCommonDirectory returns the git directory that all worktrees share, without starting git.
func (r runner) findCommonDirectory() string {
	gitDirectory := r.findGitDirectory()
	text, _ := os.ReadFile(filepath.Join(gitDirectory, "commondir"))
	target := strings.TrimRight(string(text), "\r\n")
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(gitDirectory, target)
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
