package layout

import (
	"path"
	"runtime"
	"slices"
	"strings"

	"redline/capture/playwright"
)

var missingSnapshotMessage = compileLazily(`(?m)A snapshot doesn't exist at (.+?)(?:, writing actual)?\.\r?$`)

// findFirstBaselines returns where Playwright looked for a baseline that it did not find. Playwright
// wrote the file there, but on CI that copy is lost.
func (s *search) findFirstBaselines(output playwrightOutput, reported playwright.Snapshot) []string {
	if s.pathExists(output.getPath("expected")) {
		return nil
	}
	var baselines []string
	remotePaths := []string{reported.BaselinePath}
	if reported.BaselinePath == "" {
		remotePaths = nil
		errorContext := s.readText(path.Join(output.resultsDirectory, output.attemptName, playwright.ErrorContextFile))
		for _, groups := range missingSnapshotMessage().FindAllSubmatch(errorContext, -1) {
			if file := toSlash(string(groups[1])); path.Ext(file) == output.extension && output.matchesName(file) {
				remotePaths = append(remotePaths, file)
			}
		}
		remotePaths = preferPaths(remotePaths, func(file string) bool { return hasPathSuffix(file, output.name+output.extension) })
	}
	for _, remotePath := range remotePaths {
		baselines = append(baselines, s.findLocalPaths(remotePath)...)
	}
	if len(remotePaths) > 0 {
		return preferPaths(sortUnique(baselines), output.isInPackage)
	}
	return s.inferLinuxBaselines(output)
}

// findLocalPaths converts a baseline's absolute path on any machine to paths in the project. It selects
// the suffix of remotePath that has the most existing directories, counting a spec file as its directory.
func (t *tree) findLocalPaths(remotePath string) []string {
	baseDirectories := []string{"."}
	for _, config := range t.playwrightConfigs {
		baseDirectories = append(baseDirectories, path.Dir(config))
	}
	var best []string
	bestDepth := 1
	segments := strings.Split(strings.TrimPrefix(path.Clean("/"+remotePath), "/"), "/")
	for start := range segments {
		for _, base := range baseDirectories {
			file := path.Join(base, path.Join(segments[start:]...))
			depth := t.countExistingDirectories(base, segments[start:len(segments)-1])
			if depth < bestDepth || !IsValidBaselinePath(file) {
				continue
			} else if depth > bestDepth {
				best = nil
			}
			bestDepth = depth
			best = append(best, file)
		}
	}
	return best
}

// countExistingDirectories returns how many of segments exist below directory, or 0 if they name
// the snapshot directory of a spec that does not exist.
func (t *tree) countExistingDirectories(directory string, segments []string) int {
	count := 0
	for _, segment := range segments {
		directory = path.Join(directory, segment)
		spec, isSnapshotDirectory := strings.CutSuffix(directory, "-snapshots")
		isSnapshotDirectory = isSnapshotDirectory && path.Ext(spec) != ""
		if t.pathExists(directory) || isSnapshotDirectory && t.pathExists(spec) {
			count++
		} else if isSnapshotDirectory {
			return 0
		}
	}
	return count
}

// inferLinuxBaselines handles output that does not name the missing file. If the snapshot has baselines
// only for other platforms, the run is taken to be from Linux, as CI usually is.
func (s *search) inferLinuxBaselines(output playwrightOutput) []string {
	isLocal := s.options.ResultsDirectory == ""
	if isLocal && runtime.GOOS != "linux" || s.loadPlaywrightRun(output.resultsDirectory).Status == statusPassed {
		return nil
	}
	var siblings []string
	for file, l := range s.found.Baselines {
		if l.Tool == Playwright && path.Ext(file) == output.extension && platformSuffix().MatchString(trimExtension(file)) {
			siblings = append(siblings, file)
		}
	}
	siblings = filterPaths(output.selectBestMatches(siblings, ""), output.matchesSpec)
	var baselines []string
	for _, sibling := range siblings {
		if isLocal && slices.Contains(s.findIdenticalImages(output.path), sibling) {
			return nil // Playwright wrote it, in this checkout
		}
		baselines = append(baselines, platformSuffix().ReplaceAllString(trimExtension(sibling), "-linux")+output.extension)
	}
	if slices.ContainsFunc(baselines, s.pathExists) {
		return nil
	}
	return sortUnique(baselines)
}
