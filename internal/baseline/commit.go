package baseline

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"redline/internal/config"
	"redline/internal/git"
	"redline/internal/shot"
)

// maxMessageLines limits the list of files in a proposed commit message.
const maxMessageLines = 30

var commitVerbs = map[git.ChangeKind]string{git.Added: "Add", git.Modified: "Update", git.Deleted: "Remove"}

func proposeCommitMessage(pending PendingCommit) string {
	if pending.Merging {
		return "Merge, resolving the screenshot baselines"
	}
	var lines []string
	var baselines []PendingFile
	isListed := map[shot.Name]bool{}
	for _, file := range pending.Changes {
		switch {
		case isListed[file.Shot]:
		case file.File == FileBaseline:
			lines = append(lines, "- "+commitVerbs[file.Kind]+" "+string(file.Shot))
			baselines = append(baselines, file)
		case file.File == FileSeal, file.File == FileDOMSnapshot:
			lines = append(lines, "- Record the review of "+string(file.Shot))
		default:
			lines = append(lines, "- Change the settings")
		}
		isListed[file.Shot] = true
	}
	subject := proposeCommitSubject(baselines)
	if len(lines) == 1 && len(baselines) == 1 {
		return subject
	}
	if len(lines) > maxMessageLines {
		lines = append(lines[:maxMessageLines], fmt.Sprintf("- and %d more", len(lines)-maxMessageLines))
	}
	return subject + "\n\n" + strings.Join(lines, "\n")
}

func proposeCommitSubject(baselines []PendingFile) string {
	switch len(baselines) {
	case 0:
		return "Record a screenshot review"
	case 1:
		return commitVerbs[baselines[0].Kind] + " the baseline of " + string(baselines[0].Shot)
	}
	kind := baselines[0].Kind
	for _, file := range baselines {
		if file.Kind != kind {
			kind = git.Modified
		}
	}
	return fmt.Sprintf("%s %d baselines", commitVerbs[kind], len(baselines))
}

// CommitPending commits the pending files alone, and leaves whatever else is staged. During a merge it
// commits the merge.
func (s *Set) CommitPending(pending PendingCommit) error {
	switch {
	case len(pending.Excluded) > 0 && (pending.IsEmpty() || pending.Merging):
		return fmt.Errorf("a baseline and its seal must be committed together, and %s", pending.Excluded[0].Cause)
	case pending.IsEmpty():
		return errors.New("no baseline, seal or setting has changed since the last commit")
	case strings.TrimSpace(pending.Message) == "":
		return errors.New("a commit needs a message")
	case pending.Merging && len(pending.Withheld) > 0:
		return fmt.Errorf("git commits a merge only as a whole, and the baseline of %s is unmerged or stale; decide on it first", pending.Withheld[0])
	}
	if err := s.checkStillComplete(pending); err != nil {
		return err
	}
	changes := make([]git.Change, len(pending.Changes))
	for i, file := range pending.Changes {
		changes[i] = file.Change
	}
	if pending.Merging {
		return s.Snapshot.Git.CommitMerge(pending.Message, changes)
	}
	return s.Snapshot.Git.Commit(pending.Message, changes)
}

// checkStillComplete returns an error if a shot in pending has changed since, so that only part of it would be committed.
func (s *Set) checkStillComplete(pending PendingCommit) error {
	current, err := s.LoadPendingCommit()
	if err != nil {
		return err
	}
	listedShots := map[shot.Name]bool{}
	listedPaths := map[string]bool{}
	for _, file := range pending.Changes {
		listedShots[file.Shot] = true
		listedPaths[file.Path] = true
	}
	outdated := current.Withheld
	for _, file := range current.Changes {
		if !listedPaths[file.Path] {
			outdated = append(outdated, file.Shot)
		}
	}
	for _, name := range outdated {
		if listedShots[name] {
			return fmt.Errorf("%s has changed since the files to commit were listed; start the commit again", cmp.Or(string(name), config.FileName))
		}
	}
	return nil
}
