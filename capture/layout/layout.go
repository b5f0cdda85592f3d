// Package layout finds the screenshots of other tools where those tools keep them, and pairs each
// capture with the file that its tool reads as the baseline.
package layout

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"redline/internal/shot"
)

// Layout describes where one tool stores its images. Placeholders with the same name pair them.
type Layout struct {
	Tool                string
	Captures, Baselines Pattern
	// FailuresOnly is set for a tool that writes a capture only when its test fails.
	FailuresOnly bool
	// KeepsOldFailures is set for a tool that does not delete a capture when its test passes again.
	KeepsOldFailures bool
	// ClearsCaptures is set for a tool that deletes all captures even when it runs only some tests.
	ClearsCaptures bool
	// FailureMarker is the file that marks a failure, for a tool that writes every capture.
	FailureMarker Pattern
	// BaselineCopy is the tool's copy of the baseline, for a tool whose capture names do not identify it.
	BaselineCopy Pattern
	// Skip lists globs for the base names of files that are neither captures nor baselines.
	Skip []string
	// AmbiguousBaselines is set if Baselines also matches unrelated images, so that only a capture identifies a baseline.
	AmbiguousBaselines bool
	// MaskExample is an example of the tool's own syntax for ignoring an element.
	MaskExample string

	// findBaselines, if set, replaces findBaselinesByPattern.
	findBaselines func(*search, candidate) ([]string, error)
	// readRecord, if set, returns what the tool recorded about a failure image.
	readRecord func(s *search, c candidate, baseline string) evidence
}

// runPlaceholder matches one directory for each run. Only the last in name order is read.
const runPlaceholder = "run"

// The Tool of the layouts of Playwright Test and of Vitest.
const (
	Playwright = "Playwright"
	Vitest     = "Vitest"
)

// ListBuiltIn returns the built-in layouts.
func ListBuiltIn() []Layout {
	layouts := []Layout{
		newPlaywrightLayout(),
		newBackstopLayout("{root...}/bitmaps_reference", "{root...}/bitmaps_test"),
	}
	layouts = append(layouts, newJestLayouts()...)
	for _, directory := range vitestAttachmentDirectories {
		layouts = append(layouts, newVitestLayout("", "{root...}/"+directory))
	}
	lostPixelLayout := newCompleteLayout("Lost Pixel", ".lostpixel", "baseline", "current", "difference")
	lostPixelLayout.MaskExample = "mask: [{ selector: '.clock' }]"
	cypressLayout := newCompleteLayout(cypress, "cypress-image-diff-screenshots", "baseline", "comparison", "diff")
	cypressLayout.ClearsCaptures = true
	return append(layouts,
		lostPixelLayout,
		newCompleteLayout("Loki", ".loki", "reference", "current", "difference"),
		cypressLayout,
		newFlutterLayout(),
		Layout{
			Tool:             "Paparazzi",
			Captures:         "{root...}/build/paparazzi/failures/{variant...}/{name}.png",
			Baselines:        "{root...}/src/test/snapshots/images/{name}.png",
			FailuresOnly:     true,
			KeepsOldFailures: true,
			Skip:             []string{"delta-*"},
		},
		newRoborazziLayout(
			"{root...}/build/outputs/roborazzi/{name...}_actual.png",
			"{root...}/build/outputs/roborazzi/{name...}.png",
		),
		Layout{
			Tool:               "Fyne",
			Captures:           "{dir...}/testdata/failed/{name...}.png",
			Baselines:          "{dir...}/testdata/{name...}.png",
			FailuresOnly:       true,
			KeepsOldFailures:   true,
			AmbiguousBaselines: true,
		},
		newSwiftLayout(),
	)
}

// KeepsOldFailures reports whether tool names a built-in layout that has KeepsOldFailures set.
func KeepsOldFailures(tool string) bool {
	return slices.ContainsFunc(ListBuiltIn(), func(l Layout) bool { return l.Tool == tool && l.KeepsOldFailures })
}

// newCompleteLayout returns the layout of a tool that writes every capture, into subdirectories of parent.
func newCompleteLayout(tool string, parent, baselines, captures, diffs Pattern) Layout {
	makePattern := func(directory Pattern) Pattern { return "{root...}/" + parent + "/" + directory + "/{name...}.png" }
	return Layout{Tool: tool, Captures: makePattern(captures), Baselines: makePattern(baselines), FailureMarker: makePattern(diffs)}
}

func newBackstopLayout(references, tests Pattern) Layout {
	return Layout{
		Tool:          "BackstopJS",
		Captures:      tests + "/{run}/{name}.png",
		Baselines:     references + "/{name}.png",
		FailureMarker: tests + "/{run}/failed_diff_{name}.png",
		Skip:          []string{"failed_diff_*"},
		MaskExample:   `"hideSelectors": [".clock"]`,
	}
}

// Validate returns an error for a layout whose patterns are invalid, or whose baselines could be outside the project.
func (l Layout) Validate() error {
	_, err := l.compilePatterns()
	if err == nil && (!shot.IsImage(string(l.Captures)) || !shot.IsImage(string(l.Baselines))) {
		err = errors.New("a layout needs captures and baselines, each ending in an image's extension, such as {name}.png")
	}
	if err == nil && !IsValidBaselinePath(string(l.Baselines)) {
		err = fmt.Errorf("baselines must be inside the project, and %q is not", l.Baselines)
	}
	return err
}

// IsValidBaselinePath reports whether file is a valid project-relative path for a baseline.
func IsValidBaselinePath(file string) bool {
	lowerCase := strings.ToLower(file)
	isReserved := hasSegments(lowerCase, ".git") || hasSegments(lowerCase, ".redline")
	return fs.ValidPath(file) && filepath.IsLocal(file) && shot.IsImage(file) && !isReserved
}

// ShotNameFromPath returns the shot name of a baseline: its path without the extension or any segment's leading dot.
func ShotNameFromPath(file string) shot.Name {
	return shot.FromPath(strings.TrimPrefix(strings.ReplaceAll("/"+file, "/.", "/"), "/"))
}

// skipsFile reports whether the base name of file matches one of the Skip globs.
func (l Layout) skipsFile(file string) bool {
	return slices.ContainsFunc(l.Skip, func(glob string) bool {
		matched, _ := path.Match(glob, path.Base(file))
		return matched
	})
}

type compiledLayout struct {
	Layout
	captures, baselines, failed, copy matcher
}

func (l Layout) compilePatterns() (*compiledLayout, error) {
	c := &compiledLayout{Layout: l}
	var errs [4]error
	c.captures, errs[0] = l.Captures.compile()
	c.baselines, errs[1] = l.Baselines.compile()
	c.failed, errs[2] = l.FailureMarker.compile()
	c.copy, errs[3] = l.BaselineCopy.compile()
	return c, errors.Join(errs[:]...)
}
