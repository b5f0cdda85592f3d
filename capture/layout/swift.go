package layout

import (
	"os"
	"path"
	"path/filepath"
)

const swift = "swift-snapshot-testing"

// newSwiftLayout has no Captures pattern, which depends on the environment.
func newSwiftLayout() Layout {
	return Layout{
		Tool:             swift,
		Baselines:        "{dir...}/__Snapshots__/{file}/{name}.png",
		FailuresOnly:     true,
		KeepsOldFailures: true,
	}
}

func getSwiftArtifactsDirectory() string {
	if directory := os.Getenv("SNAPSHOT_ARTIFACTS"); directory != "" {
		return filepath.ToSlash(filepath.Clean(directory))
	}
	return ""
}

func getTemporaryDirectory() string { return filepath.ToSlash(filepath.Clean(os.TempDir())) }

// addSwiftFailures adds the images in the failure directory, and returns their pattern.
func (s *search) addSwiftFailures() Pattern {
	const fileSuffix = "/{file}/{name}.png"
	if directory := getSwiftArtifactsDirectory(); directory != "" {
		s.walkOnce(directory, s.options)
		return Pattern(s.toRelative(s.toAbsolute(directory)) + fileSuffix)
	}
	// All programs share the temporary directory, so only the names of this project's baselines are looked up.
	var failures []string
	for _, file := range s.images {
		testDirectory := path.Dir(file)
		if path.Base(path.Dir(testDirectory)) != "__Snapshots__" {
			continue
		}
		directory := path.Join(getTemporaryDirectory(), path.Base(testDirectory))
		s.outputs[directory] = true
		failure := path.Join(directory, path.Base(file))
		if info, err := os.Lstat(failure); err == nil && info.Mode().IsRegular() {
			failures = append(failures, failure)
		}
	}
	s.images = append(s.images, sortUnique(failures)...)
	return Pattern(getTemporaryDirectory() + fileSuffix)
}
