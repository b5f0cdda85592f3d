// Package archive reads an untrusted zip file or directory, with limits on its size.
package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// The limits on an archive.
const (
	maxEntries    = 200_000
	maxDepth      = 32
	maxFileBytes  = 128 << 20
	maxTotalBytes = 16 << 30
	// A zip file may expand to baseExpandedBytes plus maxExpansionRatio times its size.
	baseExpandedBytes = 256 << 20
	maxExpansionRatio = 100
)

// Archive is an open zip file or directory. No path or symbolic link can read a file outside it.
type Archive struct {
	io.Closer
	// Path is the argument of Open.
	Path string
	// Files lists the slash-separated paths of the regular files, in name order.
	Files      []string
	fileSystem fs.FS
}

// Open opens a zip file or a directory. It checks the limits before it decompresses anything.
func Open(file string) (*Archive, error) {
	a := &Archive{Path: file}
	return a.finishOpening(a.openPath())
}

// OpenBytes opens a zip file that is in memory. name is its Path.
func OpenBytes(name string, data []byte) (*Archive, error) {
	reader := bytes.NewReader(data)
	a := &Archive{Path: name, Closer: io.NopCloser(reader)}
	return a.finishOpening(a.openZip(reader, reader.Size()))
}

// OpenNested opens a zip file that is one of a's Files. Inside another zip file, maxFileBytes limits it.
func (a *Archive) OpenNested(file string) (*Archive, error) {
	if _, isZip := a.fileSystem.(*zip.Reader); !isZip && slices.Contains(a.Files, file) {
		return Open(filepath.Join(a.Path, file))
	}
	data, err := a.Read(file)
	if err != nil {
		return nil, err
	}
	return OpenBytes(a.Name(file), data)
}

// finishOpening lists the files unless err is set, and closes a after any error.
func (a *Archive) finishOpening(err error) (*Archive, error) {
	if err == nil {
		err = a.listFiles()
	}
	if err == nil {
		return a, nil
	}
	if a.Closer != nil {
		_ = a.Close()
	}
	return nil, fmt.Errorf("%s: %w", a.Path, unwrapPathError(err))
}

func (a *Archive) openPath() error {
	info, err := os.Stat(a.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("no such file or directory")
	case err != nil:
		return err
	case info.IsDir():
		root, err := os.OpenRoot(a.Path)
		if err != nil {
			return err
		}
		a.Closer = root
		a.fileSystem = root.FS()
		return nil
	case !info.Mode().IsRegular():
		return errors.New("not a directory or a zip file")
	}
	file, err := os.Open(a.Path)
	if err != nil {
		return err
	}
	a.Closer = file
	return a.openZip(file, info.Size())
}

func (a *Archive) openZip(data io.ReaderAt, size int64) error {
	reader, err := zip.NewReader(data, size)
	if errors.Is(err, zip.ErrFormat) {
		return errors.New("not a directory or a valid zip file")
	} else if reader == nil {
		return err
	}
	a.fileSystem = reader
	return checkEntries(reader.File, min(maxTotalBytes, baseExpandedBytes+maxExpansionRatio*uint64(size)))
}

var errTooManyEntries = fmt.Errorf("the archive exceeds the limit of %d entries", maxEntries)

// checkEntries can trust the declared sizes, because archive/zip does not read past them.
func checkEntries(entries []*zip.File, limit uint64) error {
	if len(entries) > maxEntries {
		return errTooManyEntries
	}
	remainingBytes := limit
	for _, entry := range entries {
		// Windows PowerShell writes backslashes, which archive/zip would list under the wrong names.
		entry.Name = strings.ReplaceAll(entry.Name, `\`, "/")
		switch name := entry.Name; {
		case strings.Count(name, "/") > maxDepth:
			return fmt.Errorf("%.80q is more than %d directories deep, which is the limit", name, maxDepth)
		case name != "/" && !filepath.IsLocal(name):
			return fmt.Errorf("%q leads outside the archive", name)
		case entry.UncompressedSize64 > remainingBytes:
			return fmt.Errorf("it expands to more than %d MB, which is the limit for a zip of its size", limit>>20)
		}
		remainingBytes -= entry.UncompressedSize64
	}
	return nil
}

func (a *Archive) listFiles() error {
	entryCount := 0
	return fs.WalkDir(a.fileSystem, ".", func(name string, entry fs.DirEntry, err error) error {
		entryCount++
		switch {
		case err != nil:
			return err
		case entryCount > maxEntries:
			return errTooManyEntries
		case entry.IsDir() && name != "." && isExcludedDirectory(entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), "._"):
			a.Files = append(a.Files, name)
		}
		return nil
	})
}

// isExcludedDirectory reports whether name is a directory that is archived by accident.
func isExcludedDirectory(name string) bool {
	return name == "__MACOSX" || name == ".git" || name == "node_modules"
}

// Name returns the path of file for error messages.
func (a *Archive) Name(file string) string { return path.Join(filepath.ToSlash(a.Path), file) }

// Read returns the content of file. It is safe for concurrent use.
func (a *Archive) Read(file string) ([]byte, error) {
	var data []byte
	info, err := fs.Stat(a.fileSystem, file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = errors.New("it is missing")
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("it is not a file")
	case info.Size() > maxFileBytes:
		err = fmt.Errorf("it has %d MB, and the limit is %d MB", info.Size()>>20, maxFileBytes>>20)
	default:
		data, err = fs.ReadFile(a.fileSystem, file)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.Name(file), unwrapPathError(err))
	}
	return data, nil
}

// Extract copies the files that satisfy isIncluded into destination. It creates the directories of
// the other files too, since an attempt's directory shows that a test was retried.
func (a *Archive) Extract(destination *os.Root, isIncluded func(file string) bool) error {
	for _, file := range a.Files {
		err := destination.MkdirAll(path.Dir(file), 0o777)
		if !isIncluded(file) {
			continue
		}
		data, readErr := a.Read(file)
		if readErr != nil {
			return readErr
		}
		if err == nil {
			err = destination.WriteFile(file, data, 0o666)
		}
		if err != nil {
			return fmt.Errorf("cannot extract %s: %w", a.Name(file), unwrapPathError(err))
		}
	}
	return nil
}

func unwrapPathError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
