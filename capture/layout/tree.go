package layout

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"redline/internal/filestat"
	"redline/internal/shot"
)

// tree lists the relevant files of a project, as slash-separated paths relative to root. A file
// outside root has its absolute path.
type tree struct {
	root string
	// patterns is the concatenation of the layouts' patterns, for finding the directories that they name.
	patterns string

	images            []string
	layoutConfigs     []string
	manifests         []string
	lastRunFiles      []string
	playwrightConfigs []string
	vitestConfigs     []string
}

// excludedDirectories are traversed only if a pattern names them, as are hidden directories.
var excludedDirectories = []string{"node_modules", "vendor", "Pods", "playwright-report"}

func (t *tree) toAbsolute(file string) string {
	if filepath.IsAbs(file) {
		return filepath.FromSlash(file)
	}
	return filepath.Join(t.root, file)
}

func (t *tree) toRelative(file string) string {
	if relative, err := filepath.Rel(t.root, file); err == nil && filepath.IsLocal(relative) {
		file = relative
	}
	return filepath.ToSlash(file)
}

// walkDirectory adds the files under top. It follows no symbolic link.
func (t *tree) walkDirectory(top string, options Options) {
	directoryCount := 0
	_ = filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // an unreadable or deleted directory has no captures
		}
		if !entry.IsDir() {
			t.addFile(file, entry)
			return nil
		}
		if file == top {
			return nil
		}
		directoryCount++
		if options.MaxDirectories > 0 && directoryCount > options.MaxDirectories {
			return fs.SkipAll
		}
		if t.excludesDirectory(entry.Name()) || slices.Contains(options.ExcludedPaths, file) {
			return fs.SkipDir
		}
		return nil
	})
}

// walkOnce adds the files under directory, unless the traversal of root has added them.
func (t *tree) walkOnce(directory string, options Options) {
	relative := t.toRelative(t.toAbsolute(directory))
	isExcluded := slices.ContainsFunc(strings.Split(relative, "/"), t.excludesDirectory)
	if relative != "." && (filepath.IsAbs(relative) || isExcluded) {
		t.walkDirectory(t.toAbsolute(directory), options)
	}
}

func (t *tree) excludesDirectory(name string) bool {
	isExcluded := strings.HasPrefix(name, ".") || slices.Contains(excludedDirectories, name)
	return isExcluded && !strings.Contains(t.patterns, "/"+name+"/")
}

func (t *tree) addFile(file string, entry fs.DirEntry) {
	var list *[]string
	switch name := entry.Name(); {
	case name == lastRunFile:
		list = &t.lastRunFiles
	case strings.HasPrefix(name, "playwright.config."):
		list = &t.playwrightConfigs
	case strings.HasPrefix(name, ".") || !entry.Type().IsRegular():
		return
	case shot.IsImage(name):
		list = &t.images
	case isVitestConfig(name):
		list = &t.vitestConfigs
	case isLayoutConfig(name):
		list = &t.layoutConfigs
	case isManifest(name):
		list = &t.manifests
	default:
		return
	}
	*list = append(*list, t.toRelative(file))
}

func (t *tree) pathExists(file string) bool {
	_, err := os.Stat(t.toAbsolute(file))
	return file != "" && err == nil
}

// getModificationTime returns Unix nanoseconds, or 0 if file does not exist.
func (t *tree) getModificationTime(file string) int64 {
	info, _ := filestat.ReadStamp(t.toAbsolute(file))
	return info.ModifyTime
}

// maxTextBytes limits a tool's configuration file, record or report.
const maxTextBytes = 512 << 20

// readText returns nil unless file is a readable regular file of at most maxTextBytes.
func (t *tree) readText(file string) []byte {
	info, err := os.Stat(t.toAbsolute(file))
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxTextBytes {
		return nil
	}
	data, _ := os.ReadFile(t.toAbsolute(file))
	return data
}

// parseJSON returns the zero value for invalid data, since an unrelated file may have a tool's file name.
func parseJSON[T any](data []byte) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}

// isInside reports whether file is below directory, which is "" or "." for the project's root.
func isInside(file, directory string) bool {
	return directory == "" || directory == "." || strings.HasPrefix(file, directory+"/")
}

// hasSegments reports whether file contains segments as whole directory names.
func hasSegments(file, segments string) bool { return strings.Contains("/"+file, "/"+segments+"/") }

func hasPathSuffix(file, suffix string) bool { return strings.HasSuffix("/"+file, "/"+suffix) }

func trimExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// toSlash converts a path that any operating system wrote.
func toSlash(file string) string { return strings.ReplaceAll(file, `\`, "/") }
