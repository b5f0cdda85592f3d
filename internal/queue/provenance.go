package queue

import (
	"cmp"
	"slices"
	"time"

	"redline/compare"
	"redline/internal/filestat"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// checkoutTolerance is how far apart one checkout or copy may write a baseline and its capture.
const checkoutTolerance = 2 * time.Second

// mergeEntry returns the entry for a shot's new result, keeping from its previous item what still applies.
func mergeEntry(images *project.Images, previous Item, result record.Result, modTime int64) record.QueueEntry {
	old := previous.Entry
	entry := record.QueueEntry{
		Run:              old.Run,
		RunVerdict:       old.RunVerdict,
		RecentResultKeys: old.RecentResultKeys,
		Origin:           old.Origin,
		CaptureHash:      result.Capture.Hash,
		CaptureModTime:   modTime,
		ExpectedBaseline: result.BaselineHash(),
	}
	if previous.Capture.Hash != result.Capture.Hash {
		entry.RecentResultKeys = extendRecentResults(previous)
	} else if previous.BaselineHash() == result.BaselineHash() {
		entry.AcceptedChanges = old.AcceptedChanges
	}
	switch {
	case result.Capture.Hash == "":
		// A capture that is moved away for one run is the same capture when it comes back.
		entry.CaptureHash = old.CaptureHash
		entry.CaptureModTime = old.CaptureModTime
		entry.ExpectedBaseline = cmp.Or(old.ExpectedBaseline, entry.ExpectedBaseline)
		entry.CaptureOutdated = old.CaptureOutdated && previous.Status == result.Status
	case isSameCaptureFile(old, result, modTime) && !isCaptureBaseline(result):
		entry.ExpectedBaseline = old.ExpectedBaseline
		entry.CaptureOutdated = !images.HaveSamePixels(entry.ExpectedBaseline, result.BaselineHash())
	}
	return entry
}

func isCaptureBaseline(result record.Result) bool {
	return result.Status == compare.Identical || result.Reason.Code == record.ReasonAutoAccepted
}

func isSameCaptureFile(entry record.QueueEntry, result record.Result, modTime int64) bool {
	return result.Capture.Hash != "" && entry.CaptureHash == result.Capture.Hash && entry.CaptureModTime == modTime
}

// provenanceTracker records where each capture of one run comes from: its branch and commit, and the
// baseline that it was taken against.
type provenanceTracker struct {
	snapshot *project.Snapshot
	run      record.Run
	// reportedBaselines is Update.ReportedBaselines.
	reportedBaselines map[shot.Name]record.Hash
	// oldestModTime and newestModTime are those of the run's captures.
	oldestModTime, newestModTime int64
}

func newProvenanceTracker(snapshot *project.Snapshot, update Update) provenanceTracker {
	tracker := provenanceTracker{snapshot: snapshot, run: update.Run, reportedBaselines: update.ReportedBaselines}
	modTimes := slices.DeleteFunc(slices.Clone(update.ModTimes), func(modTime int64) bool { return modTime == 0 })
	if len(modTimes) > 0 {
		tracker.oldestModTime = slices.Min(modTimes)
		tracker.newestModTime = slices.Max(modTimes)
	}
	return tracker
}

// buildEntry returns the queue entry for one of the run's results.
func (t provenanceTracker) buildEntry(previous Item, result record.Result, modTime int64) record.QueueEntry {
	modTime = cmp.Or(modTime, t.oldestModTime) // a removal is as old as the oldest capture
	entry := mergeEntry(t.snapshot.Images, previous, result, modTime)
	if !isSameCaptureFile(previous.Entry, result, modTime) || t.run.Imported || entry.Origin.At == 0 {
		entry.Origin = t.findOrigin(modTime)
	}

	isRemoved := result.Status == compare.Removed
	// Only files in a local directory have times that can be compared with the baseline's.
	isOnDisk := t.run.Source == record.SourceCheck || t.run.Source == record.SourceWatch
	expected := entry.ExpectedBaseline
	switch {
	case isRemoved && t.reportedBaselines == nil:
		wasCapturedLater := t.newestModTime != 0 && time.Duration(previous.Entry.CaptureModTime-t.newestModTime) > checkoutTolerance
		entry.CaptureOutdated = isOnDisk && (wasCapturedLater || t.hasBaselineArrivedSince(result, modTime))
		return entry
	case result.Status == compare.Identical || entry.CaptureOutdated && !isRemoved:
		return entry
	case t.reportedBaselines != nil:
		expected = t.reportedBaselines[result.Shot]
	case isOnDisk && result.Capture.Hash != "" && previous.Entry.ExpectedBaseline != expected && t.hasBaselineArrivedSince(result, modTime):
		expected = previous.Entry.ExpectedBaseline
	default:
		return entry
	}
	entry.ExpectedBaseline = expected
	entry.CaptureOutdated = !t.snapshot.Images.HaveSamePixels(expected, result.BaselineHash())
	return entry
}

// findOrigin returns the state of git when a capture was written or, for an imported one, now.
func (t provenanceTracker) findOrigin(modTime int64) record.Origin {
	at := time.Unix(0, modTime)
	if t.run.Imported || modTime == 0 {
		at = time.Now()
	}
	state := t.snapshot.HeadHistory().StateAt(at)
	return record.Origin{Branch: state.Branch, Commit: state.Commit, Merging: state.Merging, At: at.UnixNano()}
}

// hasBaselineArrivedSince reports whether something other than a decision about a capture wrote a
// result's baseline after modTime: git, a copy, or the resolution of a conflict.
func (t provenanceTracker) hasBaselineArrivedSince(result record.Result, modTime int64) bool {
	file, err := filestat.ReadStamp(t.snapshot.Store.Abs(result.Baseline.Path))
	if result.BaselineHash() == "" || err != nil || file.ModifyTime <= modTime {
		return false
	}
	var versions []record.BaselineVersion
	// Storing the run reports an unreadable database.
	_ = t.snapshot.Store.View(func(tx *store.Tx) { versions = tx.ListVersions(result.Shot) })
	for _, version := range slices.Backward(versions) {
		if version.Hash == result.Baseline.Hash && version.Action != record.ActionFound {
			return version.Action == record.ActionResolve
		}
	}
	if result.Approval != nil {
		modTime = max(modTime, result.Approval.At.UnixNano())
	} else if result.Status != compare.Removed {
		return false // unsealed baselines are often copied in after the first captures
	}
	return time.Duration(file.ModifyTime-modTime) > checkoutTolerance
}
