package llm

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Answered calls are counted per user, across projects and processes. Each month has a file that grows
// by one byte per call, since appending is atomic. A call in flight holds a slot's file lock, which the
// system releases if its process dies.
const (
	callCountDir     = "model-calls"
	lockPollInterval = 20 * time.Millisecond
)

func getMonthFilePath() (string, error) {
	return getUserConfigPath(filepath.Join(callCountDir, time.Now().UTC().Format("2006-01")))
}

// CountCallsThisMonth returns how many calls have been answered in this month, by UTC.
func CountCallsThisMonth() (int, error) {
	file, err := getMonthFilePath()
	if err != nil {
		return 0, err
	}
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	return int(info.Size()), nil
}

func openMonthFile() (*os.File, error) {
	file, err := getMonthFilePath()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o700)
	}
	if err != nil {
		return nil, err
	}
	return os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

type limitError struct{ calls, limit int }

func (e limitError) Error() string {
	return fmt.Sprintf("monthly limit reached (%d/%d)", e.calls, e.limit)
}

// reserveCall waits until one more call fits under limit, which may be nil. The caller must call release.
func reserveCall(ctx context.Context, limit *int) (release func(answered bool), err error) {
	monthFile, err := openMonthFile()
	var slot *flock.Flock
	for limit != nil && err == nil && slot == nil {
		if slot, err = acquireSlot(ctx, filepath.Dir(monthFile.Name()), *limit); slot == nil && err == nil {
			time.Sleep(lockPollInterval) // a call in flight may fail, and is then not counted
		}
	}
	// Without a limit the count is only informational, so a read-only home directory is not an error.
	release = func(answered bool) {
		if answered {
			_, _ = monthFile.WriteString(".")
		}
		_ = monthFile.Close()
		if slot != nil {
			_ = slot.Unlock()
		}
	}
	if limit == nil || err == nil {
		return release, nil
	}
	release(false)
	if _, reached := errors.AsType[limitError](err); !reached {
		err = fmt.Errorf("the calls cannot be counted against the monthly limit: %w", err)
	}
	return nil, err
}

// acquireSlot returns nil while the calls in flight could reach limit.
func acquireSlot(ctx context.Context, dir string, limit int) (slot *flock.Flock, err error) {
	globalLock := flock.New(filepath.Join(dir, "gate"))
	if _, err := globalLock.TryLockContext(ctx, lockPollInterval); err != nil {
		return nil, err
	}
	defer func() { _ = globalLock.Unlock() }()
	busyCount := 0
	for i := range maxConcurrentCalls {
		lock := flock.New(filepath.Join(dir, fmt.Sprint("seat-", i)))
		if acquired, lockErr := lock.TryLock(); !acquired {
			busyCount++
			err = errors.Join(err, lockErr)
		} else if slot == nil {
			slot = lock
		} else {
			_ = lock.Unlock()
		}
	}
	// Read after the slots, so that a call that ends meanwhile is counted twice rather than never.
	calls, readErr := CountCallsThisMonth()
	if err = errors.Join(err, readErr); err == nil && calls >= limit {
		err = limitError{calls, limit}
	}
	if slot != nil && (err != nil || calls+busyCount >= limit) {
		_ = slot.Unlock()
		slot = nil
	}
	return slot, err
}
