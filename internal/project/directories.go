package project

import (
	"cmp"
	"slices"

	"redline/capture"
	"redline/internal/config"
	"redline/internal/shot"
)

// ListCaptureDirectories returns the directories that captures are saved in. They exclude the
// baselines and design exports, which may be kept inside them.
func (p *Project) ListCaptureDirectories(settings config.Config) []capture.Directory {
	var excluded []string
	for _, directory := range append(settings.ReferenceDirectories(), settings.Baselines) {
		excluded = append(excluded, p.Store.Abs(directory))
	}
	var directories []capture.Directory
	for _, directory := range settings.Captures {
		directories = append(directories, capture.Directory{Path: p.Store.Abs(directory), ExcludedPaths: excluded})
	}
	return directories
}

// ImageDirectory is a directory of the project that holds images, at any depth.
type ImageDirectory struct {
	Path       string
	ImageCount int
}

// FindImageDirectories lists the directories that could hold the captures or the baselines, the fullest first.
func (p *Project) FindImageDirectories() ([]ImageDirectory, error) {
	listing, err := capture.Directory{Path: p.Root, MaxDirectories: maxSearchedDirectories}.Scan()
	imageCounts := map[string]int{}
	hasOwnImages := map[string]bool{}
	for _, file := range listing.Files {
		hasOwnImages[file.Shot.Directory()] = true
		for directory := file.Shot.Directory(); directory != ""; directory = shot.Name(directory).Directory() {
			imageCounts[directory]++
		}
	}
	var directories []ImageDirectory
	for directory, count := range imageCounts {
		// A directory that holds all of its parent's images would repeat that choice.
		if parent := shot.Name(directory).Directory(); imageCounts[parent] != count || hasOwnImages[parent] {
			directories = append(directories, ImageDirectory{Path: directory, ImageCount: count})
		}
	}
	slices.SortFunc(directories, func(a, b ImageDirectory) int {
		return cmp.Or(b.ImageCount-a.ImageCount, cmp.Compare(a.Path, b.Path))
	})
	return directories, err
}
