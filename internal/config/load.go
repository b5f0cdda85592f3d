package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// FileName is the optional configuration file in the project root.
const FileName = "redline.yaml"

// maxFileBytes is far above the size of a file that lists every shot of a large project.
const maxFileBytes = 4 << 20

// ReadSource returns the contents of the redline.yaml in root, or nil if there is none.
func ReadSource(root string) ([]byte, error) {
	path := filepath.Join(root, FileName)
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Join(root, "redline.yml")); err == nil {
			return nil, fmt.Errorf("redline.yml: rename it to %s", FileName)
		}
		return nil, nil
	}
	if err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s: the file size exceeds the limit of %d MB", FileName, maxFileBytes>>20)
	}
	return os.ReadFile(path)
}

// Load reads and parses the redline.yaml in root.
func Load(root string) (Config, error) {
	source, err := ReadSource(root)
	if err != nil {
		return Config{}, err
	}
	return Parse(source)
}

// Parse parses the contents of a redline.yaml. An error includes the line number.
func Parse(source []byte) (Config, error) {
	document, err := parseDocument(source)
	if err != nil {
		return Config{}, err
	}
	return decodeProject(document.Content[0], source)
}
