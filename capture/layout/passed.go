package layout

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"redline/capture"
)

// dependency identifies a tool whose baselines can have any path, so that a passing run leaves no
// file that matches its layout.
type dependency struct {
	manifest, name string
	// baselineSubstring occurs in the path of each of the tool's baselines.
	baselineSubstring string
}

var dependencies = []dependency{
	{"go.mod", "fyne.io/fyne", "/testdata/"},
	{"pubspec.yaml", "flutter", "/test/"},
	{"package.json", `"jest-image-snapshot"`, "/"},
	{"package.json", `"@vitest/browser`, ".test."},
	{"package.json", `"@vitest/browser`, ".spec."},
}

func isManifest(name string) bool {
	return slices.ContainsFunc(dependencies, func(d dependency) bool { return d.manifest == name })
}

// hasPassed computes Found.Passed.
func (s *search) hasPassed() bool {
	if slices.ContainsFunc(s.found.Captures, func(file capture.File) bool { return !file.Unverified }) {
		return false
	}
	for _, file := range s.lastRunFiles {
		if s.readLastRun(path.Dir(file)).Status != statusPassed {
			return false
		}
	}
	// Playwright records every run, so its baselines without a record mean that it did not run.
	writesOnlyFailures := func(l *Layout) bool { return l.FailuresOnly && l.Tool != Playwright }
	return len(s.lastRunFiles) > 0 ||
		s.outdatedCount > 0 ||
		slices.ContainsFunc(s.found.Layouts(), writesOnlyFailures) ||
		slices.ContainsFunc(s.roborazziSummaries, roborazziSummary.hasResults) ||
		!s.options.CustomLayoutsOnly && slices.ContainsFunc(s.manifests, s.declaresScreenshotTool)
}

// declaresScreenshotTool reports whether manifest names one of dependencies and its package has baselines.
func (s *search) declaresScreenshotTool(manifest string) bool {
	text := s.readText(manifest)
	return slices.ContainsFunc(dependencies, func(d dependency) bool {
		if d.manifest != path.Base(manifest) || !bytes.Contains(text, []byte(d.name)) {
			return false
		}
		return slices.ContainsFunc(s.images, func(file string) bool {
			return isInside(file, path.Dir(manifest)) && strings.Contains("/"+file, d.baselineSubstring)
		})
	})
}
