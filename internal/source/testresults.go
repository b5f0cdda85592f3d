package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"redline/capture/archive"
	"redline/capture/playwright"
	"redline/internal/imagefile"
	"redline/internal/project"
	"redline/internal/record"
)

// importTestResults stores the failures in Playwright's test-results or reports. Those do not say which
// branch, commit or platform they come from.
func importTestResults(ctx context.Context, p *project.Project, archives []*archive.Archive) (imported, error) {
	loaded := imported{captures: newStoredCaptureSet(record.SourceImport), run: record.Run{Partial: true}}
	for _, opened := range archives {
		if err := ctx.Err(); err != nil {
			return loaded, err
		}
		if err := addTestResults(loaded.captures, p, opened); err != nil {
			return loaded, err
		}
	}
	return loaded, nil
}

func addTestResults(captures *captureSet, p *project.Project, opened *archive.Archive) error {
	settings, err := p.LoadConfig()
	if err != nil {
		return err
	}
	scratch, err := p.Store.CreateScratchDirectory()
	if err != nil {
		return err
	}
	directory := scratch.Name()
	defer func() { _ = errors.Join(scratch.Close(), os.RemoveAll(directory)) }() // a prune removes what stays
	if err := playwright.Extract(opened, scratch); errors.Is(err, playwright.ErrNoResults) {
		return newUnrecognizedError(opened)
	} else if err != nil {
		return err
	}
	tools, err := findToolsWithResults(p, settings, directory)
	if err != nil {
		return fmt.Errorf("%s: %w", opened.Path, err)
	}
	archiveName := filepath.Base(opened.Path)
	for _, file := range tools.Captures {
		relativePath, err := filepath.Rel(directory, file.Path)
		if err != nil {
			return err
		}
		label := path.Join(archiveName, filepath.ToSlash(relativePath))
		data, err := imagefile.Read(file.Path)
		if err != nil {
			return fmt.Errorf("%s: %w", label, err)
		}
		stored, err := storeCapture(p.Store, data)
		if err != nil {
			return err
		}
		if other, isRepeated := captures.stored[captureID{file.Shot, label}]; isRepeated && other.Hash != stored.Hash {
			return fmt.Errorf("%s: two archives hold different captures of %q", label, file.Shot)
		}
		file.Path = label
		if file.Err != nil {
			file.Err = errors.New(strings.ReplaceAll(file.Err.Error(), p.Store.Rel(directory), archiveName))
		}
		captures.addStored(file, withPath(stored, label))
	}
	return nil
}
