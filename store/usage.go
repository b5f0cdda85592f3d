package store

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"redline/internal/record"
)

// DiskUsage is what the local directory holds, in bytes.
type DiskUsage struct {
	Runs int `json:"runs"`
	// RunImages is what only runs need. History is the baselines' versions, and what undo would bring back.
	RunImages int64 `json:"run_image_bytes"`
	History   int64 `json:"history_bytes"`
	Database  int64 `json:"database_bytes"`
	Other     int64 `json:"other_bytes"`
}

// Total is all the bytes.
func (u DiskUsage) Total() int64 { return u.RunImages + u.History + u.Database + u.Other }

// PruneResult is what a prune did, or would do.
type PruneResult struct {
	Before DiskUsage `json:"before"`
	After  DiskUsage `json:"after"`
	// Images counts the images that are removed, and Leftovers the files that interrupted work left.
	Images    int `json:"images"`
	Leftovers int `json:"leftovers"`
}

// RemovedRunCount counts the runs that are removed.
func (p PruneResult) RemovedRunCount() int { return p.Before.Runs - p.After.Runs }

// FreedBytes is the number of bytes reclaimed.
func (p PruneResult) FreedBytes() int64 { return max(p.Before.Total()-p.After.Total(), 0) }

const (
	// unreferencedImageGracePeriod protects an unrecorded image that a window may be showing.
	unreferencedImageGracePeriod = time.Hour
	// recordOverhead is what bbolt adds to a key and a value, and tableOverhead to a table.
	recordOverhead = 16
	tableOverhead  = 4096
)

// prunePlan is what a prune will remove.
type prunePlan struct {
	PruneResult
	expiredRuns []record.RunID
	// removePaths are the files and directories to remove.
	removePaths []string
}

// PlanPrune returns what Prune would do, and changes nothing. The database's size afterwards is an estimate.
func (s *Store) PlanPrune(retention Retention, baselinesDirectory string) (PruneResult, error) {
	var plan prunePlan
	err := s.WithReadLock(func() (err error) {
		plan, err = s.planPrune(retention, baselinesDirectory)
		return err
	})
	return plan.PruneResult, err
}

func (s *Store) planPrune(retention Retention, baselinesDirectory string) (plan prunePlan, err error) {
	var live liveSet
	err = s.View(func(tx *Tx) {
		kept, expired := retention.partitionRuns(tx, time.Now())
		plan = prunePlan{expiredRuns: expired}
		live = markLiveSet(tx, kept)
		plan.Before.Runs = len(kept) + len(expired)
		plan.After.Runs = len(kept)
		previousTable := ""
		tx.forEachRecord(func(table string, key, raw []byte) {
			if table != previousTable {
				previousTable = table
				plan.After.Database += tableOverhead
			}
			if live.keepsRecord(tx, table, key, raw) {
				plan.After.Database += int64(len(key) + len(raw) + recordOverhead)
			}
		})
	})
	if err != nil {
		return plan, err
	}
	err = s.withRoot(func(root *os.Root) error {
		// Recovering a quarantined database needs the images that it refers to.
		for _, file := range s.ListQuarantinedDatabases() {
			data, err := root.ReadFile(file)
			if err != nil {
				return wrapFileError("read", file, err)
			}
			live.markQuarantinedImages(data)
		}
		return plan.addFiles(root, live, baselinesDirectory)
	})
	plan.After.Database = min(plan.After.Database, plan.Before.Database)
	return plan, err
}

func (plan *prunePlan) addFiles(root *os.Root, live liveSet, baselinesDirectory string) error {
	for _, directory := range []string{baselinesDirectory, SealsDir} {
		// A check reports what cannot be read.
		_ = fs.WalkDir(root.FS(), directory, func(file string, _ fs.DirEntry, err error) error {
			if err == nil && isTemporaryPath(file) && !strings.HasPrefix(file, LocalDir) {
				plan.addTemporaryPath(file)
			}
			return nil
		})
	}
	return fs.WalkDir(root.FS(), LocalDir, func(file string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // concurrent work renames and removes its files
		} else if err != nil {
			return wrapFileError("read", file, err)
		}
		if !entry.IsDir() {
			plan.addLocalFile(file, info, live)
		} else if isInScratchDirectory(file) && path.Dir(file) == LocalDir {
			plan.addTemporaryPath(file)
		}
		return nil
	})
}

// addTemporaryPath schedules the removal of a file or directory from an interrupted operation.
func (plan *prunePlan) addTemporaryPath(path string) {
	plan.removePaths = append(plan.removePaths, path)
	plan.Leftovers++
}

func isInScratchDirectory(file string) bool { return strings.HasPrefix(file, scratchPrefix) }

// addLocalFile adds one local file to the plan. An unrecognised file is kept.
func (plan *prunePlan) addLocalFile(file string, info fs.FileInfo, live liveSet) {
	size := info.Size()
	hash := record.Hash(strings.TrimSuffix(path.Base(file), path.Ext(file)))
	isImage := hash.IsValid() && file == getImagePath(hash)
	switch use := live.images[hash]; {
	case file == DatabaseFile:
		plan.Before.Database = size
	case isInScratchDirectory(file):
		plan.Before.Other += size
	case isTemporaryPath(file), hash.IsValid() && file == getImagePath(hash)+damagedSuffix:
		plan.Before.Other += size
		plan.addTemporaryPath(file)
	case !isImage && (!hash.IsValid() || file != getPagePath(hash)):
		plan.Before.Other += size
		plan.After.Other += size
	case use == useHistory:
		plan.Before.History += size
		plan.After.History += size
	case use == useRun, use == useNone && time.Since(info.ModTime()) < unreferencedImageGracePeriod:
		plan.Before.RunImages += size
		plan.After.RunImages += size
	default:
		plan.Before.RunImages += size
		plan.removePaths = append(plan.removePaths, file)
		if isImage {
			plan.Images++
		}
	}
}
