package store

import (
	"regexp"
	"time"

	"redline/internal/record"
)

// Retention says which runs a prune keeps: the newest Runs, and all from the last Days. It also keeps
// a run that a queued capture came from, because an approval checks where that was taken.
type Retention struct {
	Runs int
	Days int
}

// DefaultRetention covers a week's work, and some history in a project that has been idle.
var DefaultRetention = Retention{Runs: 20, Days: 7}

func (r Retention) partitionRuns(tx *Tx, now time.Time) (kept, expired []record.RunID) {
	isQueued := map[record.RunID]bool{}
	for _, scope := range record.BaselineScopes {
		for _, entry := range tx.Queue(scope).ListEntries() {
			isQueued[entry.Run] = true
		}
	}
	for i, run := range tx.ListRuns(0) {
		isRecent := r.Days > 0 && now.Sub(run.At).Hours() < 24*float64(r.Days)
		if i < r.Runs || isRecent || isQueued[run.ID] {
			kept = append(kept, run.ID)
		} else {
			expired = append(expired, run.ID)
		}
	}
	return kept, expired
}

// imageUse is why an image is stored. The greatest value counts.
type imageUse int

const (
	// useNone is an image in no record: one that is on screen, such as a version from git, or whose run was killed.
	useNone imageUse = iota
	// useExpired is an image that only unreachable results refer to.
	useExpired
	useRun
	useHistory
)

// liveSet is the mark phase of a mark-and-sweep collection: what the records that stay refer to.
type liveSet struct {
	images map[record.Hash]imageUse
	// keys holds the keys of results, chunks and cached comparisons.
	keys map[record.Key]bool
	// runKeys holds the database keys of the runs that stay.
	runKeys map[string]bool
}

// resultImages decodes only the images of a result.
type resultImages struct {
	Capture  record.Image `json:"capture"`
	Baseline record.Image `json:"baseline"`
}

func markLiveSet(tx *Tx, keptRuns []record.RunID) liveSet {
	live := liveSet{images: map[record.Hash]imageUse{}, keys: map[record.Key]bool{}, runKeys: map[string]bool{}}
	use := useHistory
	walker := referenceWalker{
		tx:         tx,
		reached:    live.keys,
		visitImage: func(reference imageReference) { live.markImage(reference.hash, use) },
		visitResult: func(result record.Result) {
			if result.Baseline.Hash != result.Capture.Hash {
				live.keys[ComputeComparisonKey(result.Baseline.Hash, result.Capture.Hash, result.EffectiveSettings())] = true
			}
		},
	}
	walker.walkHistory()
	use = useRun
	recentResultKeys := walker.walkQueues()
	for _, id := range keptRuns {
		live.runKeys[encodeID(id)] = true
		walker.walkRun(id)
	}
	tx.forEachRecord(func(tableName string, key, encoded []byte) {
		if tableName == string(results) && !live.keys[record.Key(key)] {
			images := table[resultImages](results).decode(tx, encoded)
			live.markImage(images.Capture.Hash, useExpired)
			live.markImage(images.Baseline.Hash, useExpired)
		}
	})
	for _, key := range recentResultKeys {
		live.keys[key] = true
	}
	return live
}

func (l liveSet) markImage(hash record.Hash, use imageUse) { l.images[hash] = max(l.images[hash], use) }

// markQuarantinedImages marks every hash in the bytes of a damaged database, whose records cannot be decoded.
func (l liveSet) markQuarantinedImages(database []byte) {
	for _, quoted := range regexp.MustCompile(`"[0-9a-f]{64}"`).FindAll(database, -1) {
		l.markImage(record.Hash(quoted[1:len(quoted)-1]), useHistory)
	}
}

// keepsRecord reports whether a record stays. A cache entry is dropped with what it describes.
func (l liveSet) keepsRecord(tx *Tx, tableName string, key, encoded []byte) bool {
	switch tableName {
	case string(runs), string(manifests), string(runApprovals):
		runKeyLength := len(encodeID(record.RunID(0)))
		return l.runKeys[string(key[:min(len(key), runKeyLength)])]
	case string(results), string(chunks), string(comparisons):
		return l.keys[record.Key(key)]
	case string(pixelHashes):
		return l.images[record.Hash(key)] > useExpired
	case string(fileCache):
		return l.images[fileCache.decode(tx, encoded).Hash] > useExpired
	}
	return true
}
