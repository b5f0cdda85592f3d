package git

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/gcfg/v2"
)

// ReadUserName returns the name that git commits under, or "". Outside a repository it starts no git,
// which on a Mac without developer tools would open their installer.
func (r Repo) ReadUserName() string {
	if r.Exists() {
		return r.readLine("config", "user.name")
	}
	home := findHomeDirectory()
	configHome := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	if path, isSet := os.LookupEnv("GIT_CONFIG_GLOBAL"); isSet {
		return parseUserName(path, 0)
	}
	return cmp.Or(parseUserName(filepath.Join(home, ".gitconfig"), 0), parseUserName(filepath.Join(configHome, "git", "config"), 0))
}

// findHomeDirectory prefers HOME on every system, as git does.
func findHomeDirectory() string {
	home, _ := os.UserHomeDir() // without one, no file is found
	return cmp.Or(os.Getenv("HOME"), home)
}

// parseUserName returns the last user.name in the git configuration file at path, or in one that it includes.
func parseUserName(path string, depth int) (name string) {
	// This is git's own limit.
	const maxIncludeDepth = 10
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	// After a syntax error, the name is the last one before it.
	_ = gcfg.ReadWithCallback(file, func(section, subsection, key, value string, _ bool) error {
		switch setting := strings.ToLower(section + subsection + "." + key); {
		case setting == "user.name":
			name = value
		case setting == "include.path" && depth < maxIncludeDepth:
			name = cmp.Or(parseUserName(resolveIncludePath(path, value), depth+1), name)
		}
		return nil
	})
	return name
}

func resolveIncludePath(includingFile, path string) string {
	if relativePath, isInHome := strings.CutPrefix(path, "~/"); isInHome {
		return filepath.Join(findHomeDirectory(), relativePath)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(includingFile), path)
}
