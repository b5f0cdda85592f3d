// Package capture finds the images in a directory and assigns their shot names.
package capture

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"redline/internal/shot"
)

// File is an image on disk.
type File struct {
	Shot shot.Name
	Path string
	// Tool is set for another tool's capture.
	Tool string
	// Failed is set if the tool's own test failed on it, and Flaky if that test then passed on a retry.
	Failed, Flaky bool
	// SavedAsBaseline is set if the tool found no baseline, and saved the capture as one.
	SavedAsBaseline bool
	// Unverified is set if the tool keeps failure images from earlier runs, and nothing shows that
	// this one comes from the current code.
	Unverified bool
	// Partial is set if the tool's run need not have a capture of every baseline.
	Partial bool
	// Err is the reason that the image could not be paired with a baseline.
	Err error
}

// Directory is a directory tree of images.
type Directory struct {
	Path string
	// ExcludedPaths lists the subdirectories to exclude.
	ExcludedPaths []string
	// MaxDirectories, if set, ends the scan after that many directories.
	MaxDirectories int
}

// Listing is the result of a scan.
type Listing struct {
	Files []File
	// Directories is every directory that was read, starting with the root.
	Directories []string
}

// Scan lists the images at any depth, except hidden and temporary files. A missing directory is empty.
// Symbolic links are followed last, and only to unvisited directories that are not ancestors of
// f.Path, so that a cycle cannot give an image a second name.
func (f Directory) Scan() (Listing, error) {
	root, err := filepath.EvalSymlinks(f.Path)
	if err != nil {
		root = f.Path // scanDirectory reports the error
	}
	s := scanner{Directory: f, visited: map[string]bool{}}
	for _, excluded := range f.ExcludedPaths {
		if resolved, err := filepath.EvalSymlinks(excluded); err == nil && resolved != root {
			s.visited[resolved] = true
		}
	}
	err = s.scanDirectory(location{path: f.Path, resolvedPath: root})
	// scanDirectory may append to s.links.
	for i := 0; i < len(s.links) && err == nil; i++ {
		if !isAncestor(s.links[i].resolvedPath, root) {
			err = s.scanDirectory(s.links[i])
		}
	}
	return s.listing, err
}

func isAncestor(directory, file string) bool {
	relative, err := filepath.Rel(directory, file)
	return err == nil && filepath.IsLocal(relative)
}

// location identifies a directory entry during a scan.
type location struct {
	path string
	// resolvedPath is path with its symbolic links evaluated.
	resolvedPath string
	// relativePath is the slash-separated path from the scan's root, which gives the shot name.
	relativePath string
}

type scanner struct {
	Directory
	listing Listing
	// visited is keyed by resolvedPath.
	visited map[string]bool
	links   []location
}

func (s *scanner) scanDirectory(directory location) error {
	isAtLimit := s.MaxDirectories > 0 && len(s.listing.Directories) >= s.MaxDirectories
	if isAtLimit || s.visited[directory.resolvedPath] {
		return nil
	}
	s.visited[directory.resolvedPath] = true
	entries, err := os.ReadDir(directory.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // a test tool may delete its output during the scan
	} else if err != nil {
		return err
	}
	s.listing.Directories = append(s.listing.Directories, directory.path)
	for _, entry := range entries {
		name := entry.Name()
		if isExcludedName(name) || isReportImageDirectory(name, entries) {
			continue
		}
		child := location{path: filepath.Join(directory.path, name), relativePath: path.Join(directory.relativePath, name)}
		switch {
		case slices.Contains(s.ExcludedPaths, child.path):
		case entry.IsDir():
			child.resolvedPath = filepath.Join(directory.resolvedPath, name)
			if err := s.scanDirectory(child); err != nil {
				return err
			}
		case entry.Type()&fs.ModeSymlink != 0 && s.enqueueLink(child):
		case shot.IsImage(name):
			s.listing.Files = append(s.listing.Files, File{Shot: shot.FromPath(child.relativePath), Path: child.path})
		}
	}
	return nil
}

func isExcludedName(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "node_modules"
}

// enqueueLink adds a link to a directory to s.links, and discards a cyclic link. It returns false for
// a link to a file or to a missing target, which the caller treats as a file.
func (s *scanner) enqueueLink(link location) bool {
	info, err := os.Stat(link.path)
	if err != nil || !info.IsDir() {
		return errors.Is(err, syscall.ELOOP)
	}
	link.resolvedPath, err = filepath.EvalSymlinks(link.path)
	if err == nil {
		s.links = append(s.links, link)
	}
	return true
}

// ScanAll lists the images of several directories.
func ScanAll(directories []Directory) ([]File, error) {
	var files []File
	for _, directory := range directories {
		listing, err := directory.Scan()
		if err != nil {
			return nil, err
		}
		files = append(files, listing.Files...)
	}
	return files, nil
}
