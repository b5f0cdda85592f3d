// Package sources finds when a project's source files were last modified.
package sources

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"redline/capture"
	"redline/internal/git"
	"redline/internal/parallel"
	"redline/internal/shot"
)

var (
	codeExtensions = strings.Fields(`.astro .c .cc .cjs .cpp .css .cts .dart .frag .glsl .go .gradle .h .java .js .jsx
		.kt .kts .less .m .metal .mjs .mm .mts .rs .sass .scss .storyboard .strings .styl .svelte .swift .ts .tsx .vue .xib`)
	buildFiles               = strings.Fields(`go.mod index.html package.json pubspec.yaml`)
	documentationExtensions  = strings.Fields(`.adoc .log .markdown .md .rst`)
	documentationNames       = strings.Fields(`authors changelog license notice readme`)
	documentationDirectories = strings.Fields(`doc docs`)
	sourceDirectories        = strings.Fields(`assets lib public res resources sources src static styles`)
	outputDirectories        = strings.Fields(`blob-report build coverage deriveddata dist html node_modules out
		playwright-report pods reports storybook-static target test-results vendor`)
	// A directory whose name contains one of these holds the images and snapshots of tests.
	snapshotSubstrings = strings.Fields(`baseline failed failure golden screenshot snapshot _output_ testdata`)
)

// FindLatestModification returns the latest modification time, in Unix nanoseconds, of the files under
// root that can affect a screenshot. isExcluded receives slash-separated paths relative to root.
func FindLatestModification(root string, isExcluded func(file string) bool) int64 {
	tracked, untracked, err := git.Open(context.Background(), root).ListFiles()
	if err != nil || len(tracked) == 0 {
		untracked = walkFiles(root)
	}
	var reportDirectories []string
	for _, file := range untracked {
		if path.Base(file) == capture.ReportMarker && path.Dir(file) != "." {
			reportDirectories = append(reportDirectories, path.Dir(file)+"/")
		}
	}
	untracked = slices.DeleteFunc(untracked, func(file string) bool {
		isInReport := func(directory string) bool { return strings.HasPrefix(file, directory) }
		return !isUntrackedSource(file) || slices.ContainsFunc(reportDirectories, isInReport)
	})
	files := slices.DeleteFunc(slices.Concat(tracked, untracked), func(file string) bool {
		return !canAffectRendering(file) || isExcluded(file)
	})
	times := make([]int64, len(files))
	parallel.For(len(files), func(i int) { times[i] = getModificationTime(filepath.Join(root, files[i])) })
	return slices.Max(append(times, 0))
}

// getModificationTime returns the time of the parent directory for a deleted file, unless that was
// deleted too, as in a sparse checkout.
func getModificationTime(file string) int64 {
	info, err := os.Stat(file)
	if err != nil {
		info, err = os.Stat(filepath.Dir(file))
	} else if info.IsDir() {
		return 0
	}
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

// walkFiles lists the files of a directory that git does not track.
func walkFiles(root string) []string {
	var files []string
	_ = fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir
		case file == ".":
		case !entry.IsDir():
			files = append(files, file)
		case isHidden(entry.Name()) || slices.Contains(outputDirectories, strings.ToLower(entry.Name())):
			return fs.SkipDir
		}
		return nil
	})
	return files
}

// canAffectRendering reports false for documentation, hidden files, Redline's settings and test snapshots.
func canAffectRendering(file string) bool {
	file = strings.ToLower(file)
	name := path.Base(file)
	switch {
	case slices.ContainsFunc(strings.Split(file, "/"), isHidden):
		return false
	case isCode(name):
		return true
	case name == "redline.yaml" || name == "redline.yml" || path.Ext(name) == ".snap":
		return false
	case shot.IsImage(name):
		isInDirectory := func(substring string) bool { return strings.Contains(path.Dir(file), substring) }
		if slices.ContainsFunc(snapshotSubstrings, isInDirectory) {
			return false
		}
	}
	return !slices.Contains(documentationExtensions, path.Ext(name)) &&
		!slices.Contains(documentationNames, strings.TrimSuffix(name, ".txt")) &&
		!hasDirectory(file, documentationDirectories)
}

// isUntrackedSource distinguishes new source files from the logs and reports that a test run writes
// after its failure images. Counting one of those would reduce a real failure to a warning.
func isUntrackedSource(file string) bool {
	file = strings.ToLower(file)
	return !hasDirectory(file, outputDirectories) && (isCode(path.Base(file)) || hasDirectory(file, sourceDirectories))
}

func isCode(name string) bool {
	return slices.Contains(codeExtensions, path.Ext(name)) || slices.Contains(buildFiles, name)
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") && name != ".storybook" && !strings.HasPrefix(name, ".env")
}

func hasDirectory(file string, names []string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(name string) bool { return slices.Contains(names, name) })
}
