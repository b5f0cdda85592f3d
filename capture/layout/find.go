package layout

import (
	"crypto/sha256"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"redline/capture"
	"redline/internal/shot"
)

// Options configure a search.
type Options struct {
	// CustomLayouts are the user's layouts, which take precedence over the known ones.
	CustomLayouts []Layout
	// CustomLayoutsOnly disables the known layouts.
	CustomLayoutsOnly bool
	// ExcludedPaths lists the absolute paths of directories to exclude.
	ExcludedPaths []string
	// Results, if set, is a Playwright output directory to read instead of the project's captures.
	ResultsDirectory string
	// MaxDirectories, if set, ends the search after that many directories.
	MaxDirectories int
	// WasComparedWith, if set, reports whether a capture is known to have been compared with the
	// current content of baselinePath. It is called only if the baseline is the newer file.
	WasComparedWith func(file capture.File, baselinePath string) bool
}

// SearchResult is the result of a search.
type SearchResult struct {
	Captures []capture.File
	// Baselines maps each baseline's project-relative path to its layout. A new shot's does not exist yet.
	Baselines map[string]*Layout
	// OutputDirectories are the directories where the next captures are expected, which need not exist.
	OutputDirectories []string
	// Passed is set if the project has a tool that writes only failures, no tool recorded a failed
	// run, and every capture is unverified.
	Passed bool
	// HasPlaywrightRun is set if Playwright recorded the end of a run.
	HasPlaywrightRun bool
}

// IsEmpty reports whether no layout was recognised.
func (f SearchResult) IsEmpty() bool {
	return len(f.Captures) == 0 && len(f.Baselines) == 0 && len(f.OutputDirectories) == 0 && !f.Passed
}

// Layouts returns the layout of each baseline.
func (f SearchResult) Layouts() []*Layout { return slices.Collect(maps.Values(f.Baselines)) }

// candidate is an image that matches a layout's Captures pattern.
type candidate struct {
	*compiledLayout
	path   string
	values placeholderValues
}

// search is the state of one call to Find.
type search struct {
	tree
	options    Options
	found      SearchResult
	outputs    map[string]bool
	candidates []candidate
	// imagesByName holds the images that are not candidates, by base name. Any may be a baseline.
	imagesByName map[string][]string
	// unhashedBySize and imagesByDigest partition imagesByName, which is hashed on demand.
	unhashedBySize map[int64][]string
	imagesByDigest map[[sha256.Size]byte][]string
	// outdatedCount is the number of failure images that were discarded as outdated.
	outdatedCount int

	// These cache what the tools recorded, by directory.
	playwrightRuns map[string]*playwrightRun
	vitestCaches   map[string][]vitestCache

	roborazziSummaries []roborazziSummary
	// getSourceTime returns the latest modification time of a source file, in Unix nanoseconds.
	getSourceTime func() int64
}

// Find searches the project at root for all layouts in one traversal.
func Find(root string, options Options) SearchResult {
	s := &search{
		tree:           tree{root: root},
		options:        options,
		found:          SearchResult{Baselines: map[string]*Layout{}},
		outputs:        map[string]bool{},
		imagesByName:   map[string][]string{},
		playwrightRuns: map[string]*playwrightRun{},
		vitestCaches:   map[string][]vitestCache{},
	}
	s.getSourceTime = s.newSourceTimer()
	s.candidates = keepLatestRun(s.classifyImages(s.loadLayouts()))
	for _, c := range s.candidates {
		s.addCapture(c)
	}
	if !options.CustomLayoutsOnly && options.ResultsDirectory == "" {
		s.addTemplateBaselines()
		s.addJestFailures()
		s.markPartialCypressRun()
	}
	s.removeShadowedBaselines()
	s.found.Passed = s.hasPassed()
	s.found.HasPlaywrightRun = len(s.lastRunFiles) > 0
	s.found.OutputDirectories = s.listOutputs()
	return s.found
}

// loadLayouts traverses the project, and returns the layouts in order of precedence.
func (s *search) loadLayouts() []*compiledLayout {
	var known []Layout
	if !s.options.CustomLayoutsOnly {
		known = ListBuiltIn()
	}
	for _, l := range slices.Concat(s.options.CustomLayouts, known) {
		s.patterns += "/" + string(l.Captures) + "/" + string(l.Baselines)
	}
	s.walkDirectory(s.root, s.options)
	layouts := slices.Clone(s.options.CustomLayouts)
	if s.options.ResultsDirectory != "" {
		// An imported archive contributes images and run records, but no configuration.
		imported := tree{root: s.root, patterns: s.patterns}
		imported.walkDirectory(s.options.ResultsDirectory, s.options)
		s.images = append(s.images, imported.images...)
		s.lastRunFiles = imported.lastRunFiles
		layouts = append(layouts, newPlaywrightLayoutAt(s.toRelative(s.options.ResultsDirectory)))
	}
	if !s.options.CustomLayoutsOnly {
		layouts = slices.Concat(layouts, s.readConfiguredLayouts(), s.findVitestLayouts())
		for _, directory := range s.findPlaywrightOutputs() {
			layouts = append(layouts, newPlaywrightLayoutAt(directory))
		}
		swiftIndex := slices.IndexFunc(known, func(l Layout) bool { return l.Tool == swift })
		known[swiftIndex].Captures = s.addSwiftFailures()
	} else if directory := getSwiftArtifactsDirectory(); directory != "" {
		s.walkOnce(directory, s.options)
	}
	if len(s.images) == 0 {
		return nil
	}
	var compiled []*compiledLayout
	for _, l := range slices.Concat(layouts, known) {
		// A path from a tool's configuration may contain a brace, which is not a valid pattern.
		if c, err := l.compilePatterns(); err == nil {
			compiled = append(compiled, c)
		}
	}
	return compiled
}

// classifyImages records the baselines among the images, and returns the candidates.
func (s *search) classifyImages(layouts []*compiledLayout) []candidate {
	var candidates []candidate
	for _, file := range s.images {
		c, isCandidate := matchCapture(layouts, file)
		if !isCandidate {
			s.imagesByName[path.Base(file)] = append(s.imagesByName[path.Base(file)], file)
			s.addIfBaseline(layouts, file)
		} else if !c.skipsFile(file) && (s.options.ResultsDirectory == "" || isInside(file, s.toRelative(s.options.ResultsDirectory))) {
			candidates = append(candidates, c)
		}
	}
	return candidates
}

func matchCapture(layouts []*compiledLayout, file string) (candidate, bool) {
	for _, l := range layouts {
		if values := l.captures.matchPath(file); values != nil {
			return candidate{l, file, values}, true
		}
	}
	return candidate{}, false
}

func (s *search) addIfBaseline(layouts []*compiledLayout, file string) {
	for _, l := range layouts {
		if l.AmbiguousBaselines {
			continue
		}
		values := l.baselines.matchPath(file)
		if values == nil || l.skipsFile(file) || !IsValidBaselinePath(file) {
			continue
		}
		s.outputs[l.getOutputDirectory(values)] = true
		if s.found.Baselines[file] == nil {
			s.found.Baselines[file] = &l.Layout
		}
	}
}

// addCapture pairs a candidate with its baseline and records it, unless it is outdated.
func (s *search) addCapture(c candidate) {
	s.outputs[c.getOutputDirectory(c.values)] = true
	baseline, err := s.findBaseline(c)
	if errors.Is(err, errNotCapture) {
		return
	}
	file := capture.File{
		Shot:    ShotNameFromPath(strings.TrimPrefix(c.path, s.toRelative(s.options.ResultsDirectory)+"/")),
		Path:    s.toAbsolute(c.path),
		Tool:    c.Tool,
		Failed:  s.hasFailed(c),
		Partial: c.FailuresOnly,
		Err:     err,
	}
	if err == nil {
		file.Shot = ShotNameFromPath(baseline)
		s.found.Baselines[baseline] = &c.Layout
	}
	if c.KeepsOldFailures {
		state := s.getFreshness(c, file, baseline)
		if state == outdated {
			s.outdatedCount++
			if !s.pathExists(baseline) {
				delete(s.found.Baselines, baseline)
			}
			return
		}
		file.Unverified = state == unverified
	}
	if c.Tool == Playwright {
		s.found.Captures = append(s.found.Captures, s.applyPlaywrightRun(c, file)...)
		return
	}
	s.found.Captures = append(s.found.Captures, file)
}

// removeShadowedBaselines keeps one baseline for each shot, since "a.png" and "a.webp" share a shot
// name. It prefers the one with a capture's extension, which is the one that the tool reads.
func (s *search) removeShadowedBaselines() {
	captureExtensions := map[shot.Name]string{}
	for _, file := range s.found.Captures {
		captureExtensions[file.Shot] = path.Ext(file.Path)
	}
	selected := map[shot.Name]string{}
	for _, file := range slices.Sorted(maps.Keys(s.found.Baselines)) {
		name := ShotNameFromPath(file)
		previous, isDuplicate := selected[name]
		if isDuplicate && path.Ext(file) == path.Ext(previous) {
			continue
		} else if isDuplicate && path.Ext(file) != captureExtensions[name] {
			delete(s.found.Baselines, file)
			continue
		}
		delete(s.found.Baselines, previous)
		selected[name] = file
	}
}

func (s *search) listOutputs() []string {
	for _, file := range s.lastRunFiles {
		s.outputs[path.Dir(file)] = true
	}
	for _, file := range s.playwrightConfigs {
		s.outputs[path.Join(path.Dir(file), playwrightResultsDirectory)] = true
	}
	s.addVitestOutputs()
	delete(s.outputs, ".")
	delete(s.outputs, getTemporaryDirectory()) // too large to watch; addSwiftFailures adds subdirectories
	return slices.Sorted(maps.Keys(s.outputs))
}

// getOutputDirectory returns the directory that holds a baseline's captures from every run and test.
func (l *compiledLayout) getOutputDirectory(values placeholderValues) string {
	known := placeholderValues{"root": values["root"]}
	if directory, found := values["dir"]; found {
		known["dir"] = directory
	}
	prefix, _ := l.captures.expandPath(known)
	return path.Dir(prefix + "x")
}

// keepLatestRun removes the candidates whose {run} directory is not the last in name order.
func keepLatestRun(candidates []candidate) []candidate {
	latestRuns := map[string]string{}
	for _, c := range candidates {
		directory := c.getOutputDirectory(c.values)
		latestRuns[directory] = max(latestRuns[directory], c.values[runPlaceholder])
	}
	return slices.DeleteFunc(candidates, func(c candidate) bool {
		run := c.values[runPlaceholder]
		return run != "" && run != latestRuns[c.getOutputDirectory(c.values)]
	})
}

// hasFailed reports whether the tool's own test failed on a candidate.
func (s *search) hasFailed(c candidate) bool {
	if c.FailuresOnly || c.FailureMarker == "" {
		return c.FailuresOnly
	}
	marker, _ := c.failed.expandPath(c.values)
	return s.pathExists(marker)
}
