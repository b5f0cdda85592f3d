package store

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"redline/internal/record"
)

// ReadText returns the content of a file of the project, or nil if there is no such file.
func (s *Store) ReadText(path string) ([]byte, error) {
	text, err := os.ReadFile(s.Abs(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, unwrapAll(err))
	}
	return text, nil
}

// IsRegularFile reports whether path is a file, and not a directory or a symbolic link.
func (s *Store) IsRegularFile(path string) bool {
	info, err := os.Lstat(s.Abs(path))
	return err == nil && info.Mode().IsRegular()
}

// HasContent reports whether the file at path has some content. It ignores git's conversion of line endings.
func (s *Store) HasContent(path string, content record.FileContent) bool {
	data, err := os.ReadFile(s.Abs(path))
	switch {
	case err != nil:
		_, err = os.Lstat(s.Abs(path))
		return content.IsAbsent() && err != nil
	case content.Image != "":
		return record.HashBytes(data) == content.Image
	}
	return content.Text != nil && bytes.Equal(normalizeLineEndings(data), normalizeLineEndings(content.Text))
}

func normalizeLineEndings(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

// CreateScratchDirectory creates an empty directory among the local files. The caller removes it.
func (s *Store) CreateScratchDirectory() (scratch *os.Root, err error) {
	if err := s.ensureLocalDirectory(); err != nil {
		return nil, err
	}
	directory := scratchPrefix + rand.Text()
	err = s.withRoot(func(root *os.Root) error {
		if err := root.Mkdir(directory, 0o777); err != nil {
			return wrapFileError("write", directory, err)
		}
		scratch, err = root.OpenRoot(directory)
		return err
	})
	return scratch, err
}

// ReplaceFile atomically writes a file that no decision records.
func (s *Store) ReplaceFile(path string, data []byte) error { return s.replaceFile(path, data) }
