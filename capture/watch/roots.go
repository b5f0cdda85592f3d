package watch

import (
	"path/filepath"
	"slices"
	"strings"

	"redline/capture"
)

// isWithin reports whether path is directory or one of its descendants.
func isWithin(path, directory string) bool {
	return path == directory || strings.HasPrefix(path, directory+string(filepath.Separator))
}

// affectsRoot reports whether path is root, an ancestor of it, or a descendant that is neither hidden nor excluded.
func affectsRoot(path string, root capture.Directory) bool {
	if isWithin(root.Path, path) {
		return true
	}
	isHidden := strings.Contains(strings.TrimPrefix(path, root.Path), string(filepath.Separator)+".")
	isExcluded := slices.ContainsFunc(root.ExcludedPaths, func(excludedPath string) bool { return isWithin(path, excludedPath) })
	return isWithin(path, root.Path) && !isHidden && !isExcluded
}

// intersectRoots returns the parts of roots that are within directory.
func intersectRoots(roots []capture.Directory, directory string) []capture.Directory {
	var intersection []capture.Directory
	for _, root := range roots {
		if isWithin(directory, root.Path) {
			intersection = append(intersection, capture.Directory{Path: directory, ExcludedPaths: root.ExcludedPaths})
		} else if isWithin(root.Path, directory) {
			intersection = append(intersection, root)
		}
	}
	return intersection
}
