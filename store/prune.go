package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"go.etcd.io/bbolt"

	"redline/internal/fileretry"
	"redline/internal/record"
)

const (
	scratchPrefix = LocalDir + "/import-"
	// pruneRetryInterval is how long Prune leaves the project lock free for the holders of pruneLock.
	pruneRetryInterval = 100 * time.Millisecond
	// compactionBatchSize bounds the memory that compacting takes.
	compactionBatchSize = 2 << 20
)

// ErrPruneLockTimeout is returned by a prune that timed out waiting for other work.
var ErrPruneLockTimeout = errors.New("a check, import or capture is still running; prune when it has finished")

// Prune removes the runs outside retention, unreferenced images, and temporary files, including those in
// baselinesDirectory. It then compacts the database. It calls onWait once if pruneLock is held.
func (s *Store) Prune(ctx context.Context, retention Retention, baselinesDirectory string, onWait func()) (result PruneResult, err error) {
	deadline := time.Now().Add(lockTimeout)
	for attempt := 0; time.Now().Before(deadline); attempt++ {
		isHeld := false
		// It never waits for one lock with the other taken: holders take them in either order.
		err = s.WithWriteLock(func(l Locked) error {
			release, err := s.acquireLock(pruneLock, exclusive, pruneRetryInterval/10)
			isHeld = errors.Is(err, errLockTimeout)
			if err != nil {
				return err
			}
			defer release()
			result, err = l.prune(retention, baselinesDirectory)
			return err
		})
		if !isHeld {
			return result, err
		}
		if attempt == 0 {
			onWait()
		}
		select {
		case <-ctx.Done():
			return result, ctx.Err()
		case <-time.After(pruneRetryInterval):
		}
	}
	return result, ErrPruneLockTimeout
}

// prune can be killed between any two of its steps. The first writes little, and the one that needs
// disk space comes after those that free it, so that it works on a nearly full disk.
func (l Locked) prune(retention Retention, baselinesDirectory string) (PruneResult, error) {
	// Damage could hide a reference, and so lose its image.
	if err := l.runReadTransaction(openForVerify, func(*Tx) {}); err != nil {
		return PruneResult{}, err
	}
	plan, err := l.planPrune(retention, baselinesDirectory)
	if err == nil && len(plan.expiredRuns) > 0 {
		err = l.Update(func(tx *Tx) {
			for _, id := range plan.expiredRuns {
				runs.remove(tx, encodeID(id))
			}
		})
	}
	if err == nil {
		err = l.withRoot(func(root *os.Root) error {
			return forEachParallel(plan.removePaths, func(_ int, file string) error {
				return wrapFileError("remove", file, fileretry.Run(func() error { return root.RemoveAll(file) }))
			})
		})
	}
	if err == nil && l.hasDatabase() {
		err = l.withDamageRecovery(exclusive, l.compact)
		if err != nil {
			err = fmt.Errorf("%w; old runs and images are removed, but the database is not compacted", err)
		}
	}
	if info, statErr := os.Stat(l.Abs(DatabaseFile)); statErr == nil {
		plan.After.Database = info.Size()
	}
	return plan.PruneResult, err
}

// compact replaces the database with a copy of the records that stay, because bbolt's file never shrinks.
func (l Locked) compact() error {
	temporary := l.Abs(newTemporaryPath(DatabaseFile))
	defer func() { _ = os.Remove(temporary) }()
	err := l.runTransaction(openForRead, func(tx *Tx) {
		var runIDs []record.RunID
		for _, run := range tx.ListRuns(0) {
			runIDs = append(runIDs, run.ID)
		}
		tx.recordError(markLiveSet(tx, runIDs).copyTo(tx, temporary))
	})
	if err == nil {
		err = fileretry.Rename(temporary, l.Abs(DatabaseFile))
	}
	if err == nil {
		err = l.syncParentDirectories(DatabaseFile)
	}
	return err
}

func (l liveSet) copyTo(from *Tx, file string) error {
	db, err := bbolt.Open(file, 0o666, &bbolt.Options{NoSync: true, FreelistType: bbolt.FreelistMapType})
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	db.AllocSize = 0
	if from.bolt == nil {
		return db.Sync()
	}
	err = from.bolt.ForEach(func(name []byte, source *bbolt.Bucket) error {
		cursor := source.Cursor()
		key, raw := cursor.First()
		copyBatch := func(to *bbolt.Tx) error {
			bucket, err := to.CreateBucketIfNotExists(name)
			if err != nil {
				return err
			}
			// The sequence keeps a dropped run's number from being given again.
			err = bucket.SetSequence(source.Sequence())
			bucket.FillPercent = 1
			for size := 0; key != nil && size < compactionBatchSize && err == nil; key, raw = cursor.Next() {
				if l.keepsRecord(from, string(name), key, from.countRead(raw)) {
					size += len(key) + len(raw)
					err = bucket.Put(key, raw)
				}
			}
			releaseMappedPages(to)
			return err
		}
		for {
			if err := db.Update(copyBatch); err != nil || key == nil {
				return err
			}
		}
	})
	if err != nil {
		return err
	}
	return db.Sync()
}
