// Package fileretry retries renames and removals on Windows, where they fail while any process, such as
// a virus scanner or another Redline, has the file open.
package fileretry

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

const (
	// The delay doubles after each attempt, so the attempts span about two seconds.
	initialDelay  = 2 * time.Millisecond
	maxRetryCount = 10

	errorAccessDenied     = syscall.Errno(5)
	errorSharingViolation = syscall.Errno(32)
)

// Run calls operation until it no longer fails on an open file, or the retries are exhausted.
func Run(operation func() error) error { return runWithRetries(runtime.GOOS, time.Sleep, operation) }

// Rename is os.Rename with the retries of Run.
func Rename(oldPath, newPath string) error {
	return Run(func() error { return os.Rename(oldPath, newPath) })
}

func runWithRetries(goos string, sleep func(time.Duration), operation func() error) error {
	err := operation()
	for retryIndex := 0; retryIndex < maxRetryCount && goos == "windows" && isSharingError(err); retryIndex++ {
		sleep(initialDelay << retryIndex)
		err = operation()
	}
	return err
}

func isSharingError(err error) bool {
	return errors.Is(err, errorAccessDenied) || errors.Is(err, errorSharingViolation)
}
