package git

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

const submoduleMode = "160000"

// indexRevision stands for the index where a function takes a commit.
const indexRevision Revision = ""

// SubmoduleProblem is why a submodule's files cannot be compared.
type SubmoduleProblem int

// The problems.
const (
	SubmoduleNotCheckedOut SubmoduleProblem = iota
	SubmoduleOutOfDate
	SubmoduleLacksCommit
	SubmoduleNotFetched
)

// SubmoduleError names a submodule whose files cannot be compared.
type SubmoduleError struct {
	Path    string
	Problem SubmoduleProblem
	// Commit is the commit that is needed, where Problem is about one.
	Commit Revision
}

func (e *SubmoduleError) Error() string {
	const updateCommand = "`git submodule update --init --recursive`"
	subject := fmt.Sprintf("cannot compare the images in submodule %q", e.Path)
	switch e.Problem {
	case SubmoduleNotCheckedOut:
		return fmt.Sprintf("%s: it is not checked out; run %s", subject, updateCommand)
	case SubmoduleOutOfDate:
		return fmt.Sprintf("%s: this branch records commit %.12s, which is not checked out; run %s, or stage the submodule",
			subject, e.Commit, updateCommand)
	case SubmoduleNotFetched:
		return fmt.Sprintf("%s: its commit %.12s is not in this clone; run %s, then `git fetch` in the submodule", subject, e.Commit, updateCommand)
	default:
		return fmt.Sprintf("%s: commit %.12s of the merge base is not in this clone; run `git fetch` in the submodule, "+
			"with --unshallow if it is shallow, or run %s once on the base branch", subject, e.Commit, updateCommand)
	}
}

// treeEntry is a file or submodule in a commit.
type treeEntry struct {
	mode, id, path string
}

// listTree runs `git ls-tree` with options. Unless they say otherwise, paths are relative to r.Dir.
func (r Repo) listTree(commit Revision, options ...string) ([]treeEntry, error) {
	records, err := r.readRecords(slices.Concat([]string{"ls-tree", "-z"}, options, []string{string(commit)})...)
	entries := make([]treeEntry, len(records))
	for i, record := range records {
		header, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(header) // mode, type, ID
		entries[i] = treeEntry{mode: fields[0], id: fields[2], path: path}
	}
	return entries, err
}

// submodules finds the submodules of a repository.
type submodules struct{ repo Repo }

func (r Repo) submodules() submodules { return submodules{r} }

// listSubmodules maps the path of each submodule under the directory to the commit that revision records for it.
func (s submodules) listSubmodules(revision Revision) (map[string]Revision, error) {
	commits := map[string]Revision{}
	if revision == indexRevision {
		records, err := s.repo.readRecords("ls-files", "--stage", "-z")
		for _, record := range records {
			if rest, isSubmodule := strings.CutPrefix(record, submoduleMode+" "); isSubmodule {
				id, _, _ := strings.Cut(rest, " ")
				_, path, _ := strings.Cut(rest, "\t")
				commits[path] = Revision(id)
			}
		}
		return commits, err
	}
	entries, err := s.repo.listTree(revision, "-r", "-d")
	for _, entry := range entries {
		if entry.mode == submoduleMode {
			commits[entry.path] = Revision(entry.id)
		}
	}
	return commits, err
}

// SubmodulePaths is a list of submodules.
type SubmodulePaths []string

// FindContaining returns the submodule that file is in, or "".
func (paths SubmodulePaths) FindContaining(file string) string {
	for _, path := range paths {
		if isWithin(file, path) {
			return path
		}
	}
	return ""
}

func isWithin(path, directory string) bool { return strings.HasPrefix(path+"/", directory+"/") }

// ListSubmodulePaths returns the submodules under r.Dir that are in the index or in commit.
func (r Repo) ListSubmodulePaths(commit Revision) (SubmodulePaths, error) {
	var paths SubmodulePaths
	for _, revision := range []Revision{indexRevision, commit} {
		commits, err := r.submodules().listSubmodules(revision)
		if err != nil {
			return nil, err
		}
		paths = slices.AppendSeq(paths, maps.Keys(commits))
	}
	return paths, nil
}

func (s submodules) openSubmodule(path string) (submodule Repo, isCheckedOut bool) {
	submodule = Repo{runner: runner{Dir: filepath.Join(s.repo.Dir, path), ctx: s.repo.ctx, allowsDownloads: s.repo.allowsDownloads}}
	return submodule, fileExists(filepath.Join(submodule.Dir, ".git"))
}

func (r Repo) hasCommit(commit Revision) bool {
	return commit != "" && r.resolveCommit(string(commit)) != ""
}

// hasCheckedOut reports whether HEAD is commit or builds on it. HEAD at previous does not count,
// although it builds on commit when a branch moves a submodule backwards.
func (r Repo) hasCheckedOut(commit, previous Revision) bool {
	_, err := r.runCommand("", "merge-base", "--is-ancestor", string(commit), "HEAD")
	return err == nil && r.resolveCommit("HEAD") != string(previous)
}

func (r Repo) readEmptyTreeID() Revision {
	return Revision(r.readLine("hash-object", "-t", "tree", "--stdin"))
}

// findSubmoduleWithCommit returns a repository that has commit, which parentCommit recorded at path.
// Git keeps a removed submodule under modules/, and a renamed one is checked out elsewhere.
func (s submodules) findSubmoduleWithCommit(parentCommit Revision, path string, commit Revision) (Repo, bool) {
	var candidates []Repo
	if name := s.findSubmoduleName(parentCommit, path); filepath.IsLocal(name) {
		directory := filepath.Join(s.repo.findGitDirectory(), "modules", name)
		candidates = append(candidates, Repo{runner: runner{Dir: directory, ctx: s.repo.ctx, isGitDirectory: true, allowsDownloads: s.repo.allowsDownloads}})
	}
	current, _ := s.listSubmodules(indexRevision) // without it there are fewer candidates
	for _, candidatePath := range append([]string{path}, slices.Sorted(maps.Keys(current))...) {
		if submodule, isCheckedOut := s.openSubmodule(candidatePath); isCheckedOut {
			candidates = append(candidates, submodule)
		}
	}
	for _, candidate := range candidates {
		if candidate.hasCommit(commit) {
			return candidate, true
		}
	}
	return Repo{}, false
}

// findSubmoduleName returns the name that .gitmodules in commit gives the submodule at path, or "".
func (s submodules) findSubmoduleName(commit Revision, path string) string {
	records, _ := s.repo.readRecords("config", "--blob", string(commit)+":.gitmodules", "-z", "--get-regexp", `^submodule\..*\.path$`)
	fullPath := s.repo.ReadPrefix() + path
	for _, record := range records {
		if key, value, _ := strings.Cut(record, "\n"); value == fullPath {
			return strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		}
	}
	return ""
}
