package store

import (
	"context"
	"errors"
	"time"

	"github.com/gofrs/flock"
)

// The locks, in acquisition order. The operating system releases a lock when its process exits,
// so none is ever stale.
const (
	// pruneLock is shared by work that has stored images and not yet recorded them.
	pruneLock = LocalDir + "/hold.lock"
	// projectLock covers baselines and seals.
	projectLock = LocalDir + "/project.lock"
	// databaseLock covers the database's path, at which compaction and quarantine replace the file.
	databaseLock = LocalDir + "/database.lock"
)

const (
	lockPollInterval = 3 * time.Millisecond
	// lockTimeout is how long to wait for another process before giving up with an error.
	lockTimeout = 2 * time.Minute
)

type lockMode bool

const (
	shared    lockMode = false
	exclusive lockMode = true
)

var errLockTimeout = errors.New("another Redline is holding it; try again when that has finished")

func (s *Store) acquireLock(file string, mode lockMode, timeout time.Duration) (release func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	lock := flock.New(s.Abs(file), flock.SetPermissions(0o666))
	tryLock := lock.TryRLockContext
	if mode == exclusive {
		tryLock = lock.TryLockContext
	}
	_, err = tryLock(ctx, lockPollInterval)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errLockTimeout
	}
	if err != nil {
		return nil, wrapFileError("lock", file, err)
	}
	return func() { _ = lock.Unlock() }, nil
}

func (s *Store) withProjectLock(mode lockMode, work func() error) error {
	if err := s.ensureLocalDirectory(); err != nil {
		return err
	}
	release, err := s.acquireLock(projectLock, mode, lockTimeout)
	if err != nil {
		return err
	}
	defer release()
	return work()
}

// AcquirePruneLock blocks Prune until release is called. Work that stores or selects images without the
// project lock holds it until a record refers to them. The lock is shared, so calls may nest.
func (s *Store) AcquirePruneLock() (release func(), err error) {
	// Reading first refuses a newer database before any image is stored beside it.
	if err := errors.Join(s.ensureLocalDirectory(), s.View(func(*Tx) {})); err != nil {
		return nil, err
	}
	return s.acquireLock(pruneLock, shared, lockTimeout)
}
