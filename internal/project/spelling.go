package project

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// findDiskSpelling returns directory, a slash-separated path under root, with each element in the case
// that it has on disk. A case-insensitive file system opens either spelling, and git matches only one.
func findDiskSpelling(root, directory string) string {
	if !filepath.IsLocal(directory) {
		return directory
	}
	spelled := ""
	for element := range strings.SplitSeq(directory, "/") {
		spelled = path.Join(spelled, findEntryName(filepath.Join(root, spelled), element))
	}
	return spelled
}

// findEntryName returns the name under which parent lists the directory that name opens, or else name.
func findEntryName(parent, name string) string {
	opened, err := os.Stat(filepath.Join(parent, name))
	if err != nil {
		return name
	}
	entries, _ := os.ReadDir(parent) // an unreadable parent has no other spelling to offer
	for _, entry := range entries {
		if !strings.EqualFold(entry.Name(), name) {
			continue
		}
		if listed, err := entry.Info(); err == nil && os.SameFile(listed, opened) {
			return entry.Name()
		}
	}
	return name
}
