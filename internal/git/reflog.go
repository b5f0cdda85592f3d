package git

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// maxReflogEntries covers weeks of work. An older capture is attributed to the oldest entry.
const maxReflogEntries = 500

// TreeState identifies the code in a working tree. It is zero outside a repository.
type TreeState struct {
	// Branch is empty for a detached HEAD, and Commit before the first commit.
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Merging is set while the working tree holds a merge that is not committed.
	Merging bool `json:"merging,omitempty"`
}

// headMove is the kind of operation that moved HEAD.
type headMove int

const (
	// moveCommit records the working tree and leaves its files as they are.
	moveCommit headMove = iota
	// moveMergeCommit concludes a merge that had already changed the files.
	moveMergeCommit
	moveSwitch
	// moveUpdate is a pull, merge, rebase, reset or any other operation that rewrites files.
	moveUpdate
)

type reflogEntry struct {
	commit string
	at     time.Time
	move   headMove
	// fromBranch and toBranch are set for moveSwitch.
	fromBranch, toBranch string
}

// HeadHistory is a snapshot of HEAD and its reflog.
type HeadHistory struct {
	Current TreeState
	// entries are ordered newest first.
	entries []reflogEntry
	// mergeStart is zero unless Current.Merging is set.
	mergeStart time.Time
	// branchCreated is zero if the current branch's reflog does not record its creation.
	branchCreated time.Time
}

// ReadHeadHistory reads HEAD's reflog. Without one, the history knows only the current checkout.
func (r Repo) ReadHeadHistory() HeadHistory {
	var history HeadHistory
	if !r.Exists() {
		return history
	}
	history.Current.Commit, history.Current.Branch = r.ReadHead()
	gitDirectory := r.readLine("rev-parse", "--absolute-git-dir")
	history.mergeStart = readModTime(filepath.Join(gitDirectory, "MERGE_HEAD"))
	history.Current.Merging = !history.mergeStart.IsZero()

	for line := range strings.Lines(r.readReflog("HEAD")) {
		commit, at, subject := parseReflogLine(line)
		entry := parseReflogSubject(subject)
		entry.commit = commit
		entry.at = at
		history.entries = append(history.entries, entry)
	}
	history.refineTime(readModTime(filepath.Join(gitDirectory, "HEAD")), moveSwitch)
	history.refineTime(readModTime(filepath.Join(gitDirectory, "ORIG_HEAD")), moveUpdate, moveMergeCommit)

	hasSwitched := slices.ContainsFunc(history.entries, func(entry reflogEntry) bool { return entry.move == moveSwitch })
	if hasSwitched && history.Current.Branch != "" {
		for line := range strings.Lines(r.readReflog("refs/heads/" + history.Current.Branch)) {
			if _, at, subject := parseReflogLine(line); strings.HasPrefix(subject, "branch: Created from") {
				history.branchCreated = at
			}
		}
	}
	return history
}

func (r Repo) readReflog(ref string) string {
	return r.readLine("log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd %gs",
		"--max-count="+strconv.Itoa(maxReflogEntries), ref, "--")
}

func readModTime(file string) time.Time {
	info, err := os.Stat(file)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// parseReflogLine reads "COMMIT REF@{SECONDS} SUBJECT".
func parseReflogLine(line string) (commit string, at time.Time, subject string) {
	commit, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
	selector, subject, _ := strings.Cut(rest, " ")
	_, digits, _ := strings.Cut(strings.TrimSuffix(selector, "}"), "@{")
	seconds, _ := strconv.ParseInt(digits, 10, 64)
	return commit, time.Unix(seconds, 0), subject
}

func parseReflogSubject(subject string) reflogEntry {
	operation, detail, _ := strings.Cut(subject, ": ")
	switch operation {
	case "commit", "commit (initial)", "commit (amend)":
		return reflogEntry{move: moveCommit}
	case "commit (merge)":
		return reflogEntry{move: moveMergeCommit}
	case "checkout":
		fromBranch, toBranch, _ := strings.Cut(strings.TrimPrefix(detail, "moving from "), " to ")
		return reflogEntry{move: moveSwitch, fromBranch: fromBranch, toBranch: toBranch}
	}
	return reflogEntry{move: moveUpdate}
}

// refineTime replaces the time of the newest entry of some kinds, which the reflog rounds down to a
// second, with the time of the file that git wrote when that operation changed the working tree.
func (h *HeadHistory) refineTime(written time.Time, moves ...headMove) {
	index := slices.IndexFunc(h.entries, func(entry reflogEntry) bool { return slices.Contains(moves, entry.move) })
	if index < 0 {
		return
	}
	entry := &h.entries[index]
	// A merge is committed any time after it starts, but not before the previous entry.
	isMergeStart := entry.move == moveMergeCommit && index+1 < len(h.entries) &&
		!written.Before(h.entries[index+1].at) && written.Before(entry.at)
	if isMergeStart || written.Unix() == entry.at.Unix() {
		entry.at = written
	}
}

// StateAt returns what the working tree held at a time.
func (h HeadHistory) StateAt(at time.Time) TreeState {
	checkout := h.Current
	checkout.Merging = checkout.Merging && !at.Before(h.mergeStart)
	for i := 0; i+1 < len(h.entries) && h.entries[i].at.After(at); i++ {
		checkout.Commit = h.entries[i+1].commit
		if h.entries[i].move == moveSwitch {
			checkout.Branch = h.entries[i].fromBranch
		}
	}
	return checkout
}

// Continues reports whether the working tree is still an earlier checkout, observed at a time, apart
// from the user's own edits and commits. A branch created from that checkout since then continues it.
func (h HeadHistory) Continues(earlier TreeState, at time.Time) bool {
	if h.Current.Merging && !earlier.Merging {
		return false
	}
	isOtherBranch := earlier.Branch != "" && h.Current.Branch != "" && earlier.Branch != h.Current.Branch
	if isOtherBranch && !h.isBranchNewSince(at) {
		return false
	}
	if earlier.Commit == "" {
		return true
	}
	if earlier.Commit == h.Current.Commit {
		return earlier.Merging == h.Current.Merging // otherwise the merge was aborted
	}
	commit := h.Current.Commit
	for i := 0; i+1 < len(h.entries); i++ {
		entry, previous := h.entries[i], h.entries[i+1].commit
		concludesEarlierMerge := entry.move == moveMergeCommit && earlier.Merging && previous == earlier.Commit
		// A commit that a fast-forward or a reset brought in was not made from this working tree.
		wasBroughtIn := entry.move == moveUpdate && entry.commit == commit && previous != commit
		if wasBroughtIn || entry.at.Unix() < at.Unix() {
			return false
		}
		if entry.commit != commit || entry.move != moveCommit && !concludesEarlierMerge {
			continue
		}
		if previous == earlier.Commit {
			return true
		}
		commit = previous
	}
	return false
}

// isBranchNewSince reports whether the current branch was created, and first checked out, after a time.
func (h HeadHistory) isBranchNewSince(at time.Time) bool {
	return h.branchCreated.Unix() >= at.Unix() && !slices.ContainsFunc(h.entries, func(entry reflogEntry) bool {
		isSwitchOfBranch := entry.toBranch == h.Current.Branch || entry.fromBranch == h.Current.Branch
		return isSwitchOfBranch && !entry.at.After(at)
	})
}
