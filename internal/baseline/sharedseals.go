package baseline

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"redline/internal/config"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// A shared mask is sealed by a file that holds only the mask and is named by its hash. Two branches
// that seal one mask therefore write the same file, and two that seal different masks never conflict.
const (
	SharedSealsDirectory = store.SealsDir + "/.shared"
	sharedSealFormat     = 1
	sharedSealNameLength = 16
)

type sharedSeal struct {
	Format int `json:"format"`
	config.SharedMask
}

func encodeSharedSeal(mask config.SharedMask) (path string, text []byte) {
	mask.Name = "" // renaming a mask needs no seal
	text = record.EncodeIndented(sharedSeal{Format: sharedSealFormat, SharedMask: mask})
	return SharedSealsDirectory + "/" + string(record.HashBytes(text)[:sharedSealNameLength]) + ".json", text
}

// SharedSeals compares the masks of redline.yaml with those that decisions have sealed.
type SharedSeals struct {
	store    *store.Store
	declared []config.SharedMask
	sealed   []config.SharedMask
}

func loadSharedSeals(snapshot *project.Snapshot) (SharedSeals, error) {
	seals := SharedSeals{store: snapshot.Store, declared: snapshot.Config.Masks}
	entries, err := os.ReadDir(snapshot.Store.Abs(SharedSealsDirectory))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return seals, err
	}
	for _, entry := range entries {
		path := SharedSealsDirectory + "/" + entry.Name()
		if strings.HasPrefix(entry.Name(), ".") || !strings.HasSuffix(path, ".json") {
			continue
		}
		text, err := snapshot.Store.ReadText(path)
		if err != nil {
			return seals, err
		}
		var seal sharedSeal
		isDamaged := json.Unmarshal(text, &seal) != nil
		if seal.Format > sharedSealFormat {
			return seals, fmt.Errorf("%s: %w", path, store.ErrNewerFormat)
		}
		// An edited file no longer matches the hash in its name, and seals nothing.
		if expectedPath, _ := encodeSharedSeal(seal.SharedMask); !isDamaged && expectedPath == path {
			seals.sealed = append(seals.sealed, seal.SharedMask)
		}
	}
	return seals, nil
}

// WithEdit returns the seals as they would be once a decision has applied edit.
func (s SharedSeals) WithEdit(edit MaskEdit) SharedSeals {
	s.sealed = slices.Clone(s.sealed)
	if edit.Remove.IsShared() {
		s.sealed = slices.DeleteFunc(s.sealed, edit.Remove.SharedMask.Equal)
	}
	if edit.Add.IsShared() {
		s.sealed = append(s.sealed, edit.Add.SharedMask)
	}
	return s
}

// HasUnsealedEdit reports whether a mask that covers a shot was added or removed outside a decision.
func (s SharedSeals) HasUnsealedEdit(name shot.Name) bool { return len(s.PlanSealing(name)) > 0 }

// PlanSealing returns the changes that seal the shared masks of some shots as redline.yaml declares them.
func (s SharedSeals) PlanSealing(names ...shot.Name) []record.FileChange {
	var changes []record.FileChange
	for i, mask := range s.declared {
		isHandled := slices.ContainsFunc(s.sealed, mask.Equal) || slices.ContainsFunc(s.declared[:i], mask.Equal)
		if !isHandled && slices.ContainsFunc(names, mask.AppliesTo) {
			changes = append(changes, s.PlanAddition(mask))
		}
	}
	for _, mask := range s.sealed {
		if !slices.ContainsFunc(s.declared, mask.Equal) && slices.ContainsFunc(names, mask.AppliesTo) {
			changes = append(changes, s.PlanRemoval(mask))
		}
	}
	return changes
}

// PlanAddition returns the change that writes a shared mask's seal.
func (s SharedSeals) PlanAddition(mask config.SharedMask) record.FileChange {
	change := s.PlanRemoval(mask)
	_, change.After.Text = encodeSharedSeal(mask)
	return change
}

// PlanRemoval returns the change that removes a shared mask's seal.
func (s SharedSeals) PlanRemoval(mask config.SharedMask) record.FileChange {
	path, _ := encodeSharedSeal(mask)
	before, _ := s.store.ReadText(path) // an unreadable file fails the change when it is applied
	return record.FileChange{Path: path, Before: record.FileContent{Text: before}}
}

func (s SharedSeals) listPaths() []string {
	paths := make([]string, len(s.sealed))
	for i, mask := range s.sealed {
		paths[i], _ = encodeSharedSeal(mask)
	}
	return paths
}
