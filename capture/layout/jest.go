package layout

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"redline/capture"
	"redline/internal/shot"
)

const (
	jest                  = "jest-image-snapshot"
	jestBaselineDirectory = "__image_snapshots__"
	jestDiffDirectory     = "__diff_output__"
)

// newJestLayouts returns the default layout, and one for any customSnapshotsDir.
func newJestLayouts() []Layout {
	standard := Layout{
		Tool:         jest,
		Captures:     "{dir...}/__image_snapshots__/__received_output__/{name...}-received.png",
		Baselines:    "{dir...}/__image_snapshots__/{name...}.png",
		FailuresOnly: true,
		Skip:         []string{"*-diff.png"},
	}
	custom := standard
	custom.Captures = "{dir...}/__received_output__/{name...}-received.png"
	custom.Baselines = "{dir...}/{name...}.png"
	custom.AmbiguousBaselines = true
	custom.findBaselines = func(s *search, c candidate) ([]string, error) {
		return s.findJestBaselines(c.values["dir"], c.values["name"]), nil
	}
	return []Layout{standard, custom}
}

// findJestBaselines returns the existing baselines of the snapshot name, preferring the one in directory.
func (s *search) findJestBaselines(directory, name string) []string {
	file := name + ".png"
	if baseline := path.Join(directory, file); s.pathExists(baseline) {
		return []string{baseline}
	}
	return filterPaths(s.imagesByName[path.Base(file)], func(image string) bool {
		return hasPathSuffix(image, path.Join(jestBaselineDirectory, file))
	})
}

// addJestFailures adds the failures that have a diff image and no capture in __received_output__.
// The capture is then in customReceivedDir, or was not saved.
func (s *search) addJestFailures() {
	captured := map[shot.Name]bool{}
	for _, file := range s.found.Captures {
		captured[file.Shot] = true
	}
	jestLayout := newJestLayouts()[0]
	for _, diff := range s.images {
		stem, isDiff := strings.CutSuffix(diff, "-diff.png")
		if !isDiff {
			continue
		}
		directory, name, isDefaultDirectory := strings.Cut("/"+stem, "/"+jestDiffDirectory+"/")
		if !isDefaultDirectory {
			directory = jestDiffDirectory // matches no baseline
			name = path.Base(stem)
		}
		received := filterPaths(s.imagesByName[path.Base(name)+"-received.png"], func(file string) bool {
			return s.found.Baselines[file] == nil || hasSegments(file, jestDiffDirectory) || path.Dir(file) == path.Dir(diff)
		})
		baselines := s.findJestBaselines(strings.TrimPrefix(directory, "/"), name)
		isCaptured := slices.ContainsFunc(baselines, func(file string) bool { return captured[ShotNameFromPath(file)] })
		if len(baselines) == 0 || isCaptured || !isDefaultDirectory && len(received) == 0 {
			continue
		}
		file := capture.File{Shot: ShotNameFromPath(baselines[0]), Path: s.toAbsolute(diff), Tool: jest, Failed: true, Partial: true}
		switch {
		case len(received) == 0:
			file.Err = fmt.Errorf("%s: %s saves a failed capture only with storeReceivedOnFailure: true", diff, jest)
		case len(received) > 1 || len(baselines) > 1:
			file.Err = fmt.Errorf("%s: cannot pair %s with %s; say which under layouts in redline.yaml",
				diff, strings.Join(received, " or "), strings.Join(baselines, " or "))
		default:
			file.Path = s.toAbsolute(received[0])
			s.outputs[path.Dir(received[0])] = true
			delete(s.found.Baselines, received[0])
		}
		s.found.Baselines[baselines[0]] = &jestLayout
		s.found.Captures = append(s.found.Captures, file)
	}
}
