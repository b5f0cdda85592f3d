package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"redline/internal/fileretry"
	"redline/internal/parallel"
)

// withRoot runs work on the project directory. No path, even through a symbolic link, resolves outside it.
func (s *Store) withRoot(work func(*os.Root) error) error {
	root, err := os.OpenRoot(s.root)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return work(root)
}

// replaceFile writes a file whole or not at all, without waiting for the disk.
func (s *Store) replaceFile(file string, data []byte) error {
	return s.withRoot(func(root *os.Root) error {
		temporary, err := writeTemporaryFile(root, file, data, false)
		if err == nil {
			err = renameInRoot(root, temporary, file)
			if err != nil {
				_ = root.Remove(temporary)
			}
		}
		return wrapFileError("write", file, err)
	})
}

func renameInRoot(root *os.Root, oldPath, newPath string) error {
	return fileretry.Run(func() error { return root.Rename(oldPath, newPath) })
}

// wrapFileError adds the operation and the file to err, or returns nil if err is nil.
func wrapFileError(verb, file string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s %s: %w", verb, file, unwrapAll(err))
}

// temporaryPrefix is hidden, so that a file left by a crash is never taken for a capture or a seal.
const temporaryPrefix = ".redline-tmp-"

func newTemporaryPath(file string) string {
	return path.Join(path.Dir(file), temporaryPrefix+rand.Text())
}

func isTemporaryPath(file string) bool { return strings.HasPrefix(path.Base(file), temporaryPrefix) }

// writeTemporaryFile writes what a file will hold under a temporary name beside it, and returns that name.
func writeTemporaryFile(root *os.Root, file string, data []byte, durable bool) (string, error) {
	temporary := newTemporaryPath(file)
	create := func() (*os.File, error) { return root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666) }
	out, err := create()
	if errors.Is(err, fs.ErrNotExist) {
		err = root.MkdirAll(path.Dir(file), 0o777)
		if err == nil {
			out, err = create()
		}
	}
	if err != nil {
		return "", err
	}
	_, err = out.Write(data)
	if err == nil && durable {
		err = out.Sync()
	}
	err = cmp.Or(err, out.Close())
	if err != nil {
		_ = root.Remove(temporary)
		return "", err
	}
	return temporary, nil
}

// listParentDirectories returns the directories that some files are in, each once.
func listParentDirectories(files []string) []string {
	directories := make([]string, len(files))
	for i, file := range files {
		directories[i] = path.Dir(file)
	}
	slices.Sort(directories)
	return slices.Compact(directories)
}

// syncParentDirectories makes the names of some files durable.
func (s *Store) syncParentDirectories(files ...string) error {
	if runtime.GOOS == "windows" { // which cannot sync a directory
		return nil
	}
	return forEachParallel(listParentDirectories(files), func(_ int, directory string) error {
		if err := syncFile(os.Open(s.Abs(directory))); !errors.Is(err, fs.ErrNotExist) {
			return wrapFileError("write", directory, err)
		}
		return nil
	})
}

func syncFile(file *os.File, err error) error {
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// writerCount is how many files are written at once. The work is I/O-bound.
const writerCount = 16

// forEachParallel calls work for each element of list on writerCount goroutines, and starts no more work after a failure.
// A panic in work reaches the caller.
func forEachParallel[T any](list []T, work func(int, T) error) error {
	return parallel.RunWorkers(context.Background(), writerCount, len(list), func(i int) error { return work(i, list[i]) })
}

// unwrapAll drops the system call and temporary name from an error.
func unwrapAll(err error) error {
	for {
		inner := errors.Unwrap(err)
		if inner == nil {
			return err
		}
		err = inner
	}
}
