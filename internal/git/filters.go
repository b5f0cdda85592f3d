package git

import (
	"slices"
	"strings"
)

// buildFilterOverrides returns the settings that keep a git command that only reads from running
// filters defined in the repository's configuration, which is untrusted in a copied directory.
func (r runner) buildFilterOverrides(args []string) []Setting {
	usesFilters := slices.Contains([]string{"status", "hash-object", "diff", "lfs"}, args[0]) ||
		slices.Contains(args, "--filters") || slices.Contains(args, "--refresh")
	if !usesFilters {
		return nil
	}
	// Each setting is two records: its scope, and then its key and value. Later ones win.
	records, _ := r.readRecords("config", "--show-scope", "-z", "--get-regexp", `^(filter\..*\.(clean|smudge|process)|lfs\.extension\..*)$`)
	userValues := map[string]string{}
	var overrides []Setting
	for i := 0; i+1 < len(records); i += 2 {
		key, value, _ := strings.Cut(records[i+1], "\n")
		if !isRepositoryScope(records[i]) {
			userValues[key] = value
		} else if !isStandardLFSFilter(value) {
			overrides = append(overrides, Setting{key, userValues[key]})
			if strings.HasPrefix(key, "filter.") && userValues[key] == "" {
				overrides = append(overrides, Setting{key[:strings.LastIndexByte(key, '.')] + ".required", "false"})
			}
		}
	}
	return overrides
}

// isRepositoryScope reports whether the settings of a scope are stored in the repository.
func isRepositoryScope(scope string) bool { return scope == "local" || scope == "worktree" }

// isStandardLFSFilter reports whether a filter is one that `git lfs install --local` writes.
func isStandardLFSFilter(command string) bool {
	return slices.Contains([]string{
		"git-lfs clean -- %f", "git-lfs smudge -- %f", "git-lfs smudge --skip -- %f",
		"git-lfs filter-process", "git-lfs filter-process --skip",
	}, command)
}
