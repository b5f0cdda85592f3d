// Package matcher holds the JavaScript module that makes Redline the judge inside Playwright Test and Vitest.
package matcher

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"redline/capture/dom"
)

// The names of the module and of its type declarations.
const (
	ModuleFile = "redline.cjs"
	TypesFile  = "redline.d.cts"
)

// generatedHeader starts each file, and marks it as safe to replace.
const generatedHeader = "// Written by `redline init --matcher`."

//go:embed redline.cjs redline.d.cts
var files embed.FS

// WriteFiles writes the module and its types into directory. It replaces only files that it has written.
func WriteFiles(directory string) error {
	names := []string{ModuleFile, TypesFile}
	for _, name := range names {
		existing, err := os.ReadFile(filepath.Join(directory, name))
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case !bytes.Contains(existing, []byte(generatedHeader)):
			return fmt.Errorf("%s exists, and Redline did not write it; rename it first", name)
		}
	}
	placeholders := strings.NewReplacer("  // SNAPSHOT_SCRIPT\n", dom.BuildScript(), "MAX_ELEMENTS", strconv.Itoa(dom.MaxElements))
	for _, name := range names {
		content, _ := files.ReadFile(name) // it is embedded
		if err := os.WriteFile(filepath.Join(directory, name), []byte(placeholders.Replace(string(content))), 0o666); err != nil {
			return err
		}
	}
	return nil
}
