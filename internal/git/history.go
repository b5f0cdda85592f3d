package git

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"redline/compare/decode"
)

// FileHistory reads old versions of files.
type FileHistory struct{ repo Repo }

// FileHistory returns the repository's old versions.
func (r Repo) FileHistory() FileHistory { return FileHistory{r} }

// ReadFileAt returns a file as a revision has it, through LFS where that applies. It is nil if the revision
// has no such file. It downloads only from remotes that the user has trusted.
func (h FileHistory) ReadFileAt(revision Revision, path string) ([]byte, error) {
	data, err := h.readVersion(revision, path)
	if revision != Ours && revision != Theirs {
		if err != nil {
			h.reportMissing(err)
		}
		return data, err
	}
	// When both sides rename and edit a text file, git stages the merged text, with markers, for each side.
	if bytes.Contains(data, []byte("\n<<<<<<<")) {
		if commit := h.repo.Conflicts().findConflictCommit(revision); commit != "" {
			return h.readVersion(commit, path)
		}
	}
	return data, err
}

// ReadFilesAt returns, by path, those of some small files that commit has. It starts one process, and applies no filter.
func (h FileHistory) ReadFilesAt(commit Revision, paths []string) (map[string][]byte, error) {
	repo := h.repo.withDownloads()
	stream := objectStream{runner: repo.runner}
	defer stream.close()
	files := map[string][]byte{}
	for _, path := range paths {
		if !fs.ValidPath(path) || strings.ContainsAny(path, "\r\n") {
			continue
		}
		data, err := stream.readBlob(string(commit)+":./"+path, decode.MaxBytes)
		if err == nil {
			files[path], err = repo.lfs().resolveLFSPointer(data, decode.MaxBytes)
		}
		if err != nil && !errors.Is(err, errObjectMissing) {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return files, nil
}

func (h FileHistory) readVersion(revision Revision, path string) ([]byte, error) {
	if h.repo.readLine("rev-parse", "--verify", "--quiet", "--end-of-options", string(revision)+":./"+path) == "" {
		return nil, nil
	}
	args := []string{"cat-file", "--filters", string(revision) + ":" + h.repo.ReadPrefix() + path}
	data, err := h.repo.runCommand("", args...)
	if err == nil && isLFSPointer(data) {
		data, err = h.repo.lfs().readLocalLFSObject(data)
	}
	if err == nil {
		return data, nil
	}
	err = h.repo.Remotes().checkDownloadAllowed(err)
	if err == nil {
		data, err = h.repo.withDownloads().runCommand("", args...)
	}
	if err == nil {
		data, err = h.repo.lfs().resolveLFSPointer(data, decode.MaxBytes)
	}
	return data, err
}

// LogEntry is one commit in a file's history.
type LogEntry struct {
	Commit  Revision
	Author  string
	At      time.Time
	Subject string
	// Path is the file's path in that commit.
	Path string
}

// ListFileCommits returns the commits that wrote a file, newest first, through renames.
func (h FileHistory) ListFileCommits(path string) ([]LogEntry, error) {
	entries, err := h.readLog(path)
	if err == nil || !h.repo.Remotes().isPartialClone() {
		return entries, err
	}
	// Detecting a renamed and edited file reads blobs that a partial clone lacks. An exact rename needs none.
	denial := h.repo.Remotes().checkDownloadAllowed(err)
	if denial == nil {
		return h.repo.withDownloads().FileHistory().readLog(path)
	}
	h.reportMissing(denial)
	return h.readLog(path, "--find-renames=100%")
}

func (h FileHistory) readLog(path string, options ...string) ([]LogEntry, error) {
	const fieldCount = 5
	command := []string{"log", "--follow", "--relative", "--no-show-signature", "--diff-filter=d", "--name-only", "-z",
		"--format=%x01%H%x00%an%x00%aI%x00%s"}
	output, err := h.repo.runCommand("", slices.Concat(command, options, []string{"--", path})...)
	var entries []LogEntry
	for record := range strings.SplitSeq(string(output), "\x01") {
		fields := strings.Split(record, "\x00")
		if len(fields) < fieldCount {
			continue
		}
		authoredAt, _ := time.Parse(time.RFC3339, fields[2])
		entries = append(entries, LogEntry{
			Commit:  Revision(fields[0]),
			Author:  fields[1],
			At:      authoredAt,
			Subject: fields[3],
			Path:    strings.TrimPrefix(fields[4], "\n"),
		})
	}
	return entries, err
}

func (h FileHistory) reportMissing(cause error) {
	if h.repo.OnMissingVersion != nil {
		h.repo.OnMissingVersion(cause)
	}
}
