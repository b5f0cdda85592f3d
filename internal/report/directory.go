package report

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"redline/capture"
	"redline/internal/record"
)

// The files at the top of a report.
const (
	PageFile     = "report.html"
	JUnitFile    = "junit.xml"
	MarkdownFile = "summary.md"
)

const markerText = "Redline wrote this folder. Open report.html, or give the folder to `redline import`.\n" +
	"This file lets the next report replace this one, and keeps its images from being taken for captures.\n"

// Directory is the output directory of a report. Nothing is written outside it, even through a symbolic link.
type Directory struct{ root *os.Root }

// PrepareDirectory creates directoryPath, or removes the report that it holds. It rejects any other
// directory that has files, except hidden ones. The caller closes the result.
func PrepareDirectory(directoryPath string) (*Directory, error) {
	if err := os.MkdirAll(directoryPath, 0o777); err != nil {
		return nil, fmt.Errorf("cannot create the report's directory: %w", err)
	}
	root, err := os.OpenRoot(directoryPath)
	if err != nil {
		return nil, err
	}
	d := &Directory{root: root}
	if err := d.ensureEmpty(); err != nil {
		d.Close()
		return nil, fmt.Errorf("%s: %w", directoryPath, err)
	}
	return d, nil
}

// Close releases the directory's handle.
func (d *Directory) Close() { _ = d.root.Close() }

func (d *Directory) ensureEmpty() error {
	entries, err := fs.ReadDir(d.root.FS(), ".")
	if err != nil {
		return err
	}
	if capture.IsReport(entries) {
		return d.removeReportFiles()
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			return fmt.Errorf("this directory holds %s and is not a Redline report; name a new or empty directory", entry.Name())
		}
	}
	return d.createFile(capture.ReportMarker, []byte(markerText))
}

// removeReportFiles removes the files that are named as a report's, and keeps all others.
func (d *Directory) removeReportFiles() error {
	// The summary is removed first, so that an incomplete report cannot be imported.
	documents := []string{record.SummaryFile, PageFile, JUnitFile, MarkdownFile}
	images, _ := fs.Glob(d.root.FS(), capture.ReportImages+"/*") // fails only for a bad pattern
	images = slices.DeleteFunc(images, func(file string) bool { return !isStoredImage(file) })
	diffImages, _ := fs.Glob(d.root.FS(), capture.ReportDiffs+"/*/*")
	diffImages = slices.DeleteFunc(diffImages, func(file string) bool { return !isDiffImage(file) })
	for _, file := range slices.Concat(documents, images, diffImages) {
		if err := d.root.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, file := range diffImages {
		_ = d.root.Remove(path.Dir(file)) // fails if it holds other files
	}
	return nil
}

// createFile never replaces a file.
func (d *Directory) createFile(file string, data []byte) error {
	return d.createFileWith(file, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
}

// createFileWith is createFile for content that write produces.
func (d *Directory) createFileWith(file string, write func(io.Writer) error) error {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	out, err := d.root.OpenFile(file, flags, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		if err := d.root.MkdirAll(path.Dir(file), 0o777); err != nil {
			return err
		}
		out, err = d.root.OpenFile(file, flags, 0o666)
	}
	if err != nil {
		return err
	}
	return errors.Join(write(out), out.Close())
}
