package layout

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"redline/capture/playwright"
)

const playwrightResultsDirectory = "test-results"

var (
	attemptSuffix  = compileLazily(`(?:-retry(\d+))?(-repeat\d+)?$`)
	platformSuffix = compileLazily(`-(linux|darwin|win32)$`)
	// repeatSuffix is appended to the output name of a snapshot that one test uses twice.
	repeatSuffix = compileLazily(`-\d+$`)
	// truncationHash replaces the middle of a long name.
	truncationHash    = compileLazily(`-[0-9a-f]{5}-`)
	punctuationOrDash = compileLazily(`[^\pL\pN]`)
)

// compileLazily keeps regular expressions out of the program's start-up time.
func compileLazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func newPlaywrightLayout() Layout {
	return Layout{
		Tool:          Playwright,
		Captures:      "{root...}/test-results/{test}/{output...}-actual.{extension}",
		Baselines:     "{dir...}/{spec}-snapshots/{name...}.{extension}",
		FailuresOnly:  true,
		MaskExample:   "toHaveScreenshot({ mask: [page.locator('.clock')] })",
		findBaselines: (*search).findPlaywrightBaselines,
	}
}

// newPlaywrightLayoutAt returns the layout of an output directory at any depth below directory.
func newPlaywrightLayoutAt(directory string) Layout {
	l := newPlaywrightLayout()
	l.Captures = Pattern(directory + "/{results...}/{test}/{output}-actual.{extension}")
	return l
}

// playwrightOutput is a candidate whose path is RESULTS/ATTEMPT/NAME-actual.EXTENSION.
type playwrightOutput struct {
	candidate
	resultsDirectory, attemptName, name, extension string
}

// parsePlaywrightOutput finds the attempt's directory, which is not the parent if the name has slashes.
func (s *search) parsePlaywrightOutput(c candidate) playwrightOutput {
	stem := strings.TrimSuffix(trimExtension(c.path), "-actual")
	attemptDirectory := path.Dir(stem)
	if name := c.values["output"]; name != "" && hasPathSuffix(stem, name) {
		attemptDirectory = path.Clean(strings.TrimSuffix(stem, name))
	}
	for directory := path.Dir(stem); directory != path.Dir(directory); directory = path.Dir(directory) {
		if s.pathExists(path.Join(directory, playwright.ErrorContextFile)) || s.pathExists(path.Join(directory, "..", lastRunFile)) {
			attemptDirectory = directory
			break
		}
	}
	return playwrightOutput{
		candidate:        c,
		resultsDirectory: path.Dir(attemptDirectory),
		attemptName:      path.Base(attemptDirectory),
		name:             strings.TrimPrefix(stem, attemptDirectory+"/"),
		extension:        path.Ext(c.path),
	}
}

// getPath returns the path of the attempt's "actual", "expected" or "previous" image.
func (o playwrightOutput) getPath(kind string) string {
	return path.Join(o.resultsDirectory, o.attemptName, o.name+"-"+kind+o.extension)
}

// getTestName returns the attempt's directory name without its retry and repeat suffixes.
func (o playwrightOutput) getTestName() string {
	return attemptSuffix().ReplaceAllString(o.attemptName, "")
}

// findPlaywrightBaselines matches by content, since output names are truncated and omit the spec's directory.
func (s *search) findPlaywrightBaselines(c candidate) ([]string, error) {
	output := s.parsePlaywrightOutput(c)
	// A baseline with the capture's bytes was written by Playwright, or has been approved since the run.
	identical := slices.Concat(s.findIdenticalImages(output.getPath("expected")), s.findIdenticalImages(c.path))
	isIdentical := func(file string) bool { return slices.Contains(identical, file) }
	reported := s.findReportedSnapshot(output)
	matches := s.findFirstBaselines(output, reported)
	if len(matches) > 0 && !slices.ContainsFunc(matches, s.pathExists) {
		return matches, nil
	}
	switch {
	case len(matches) > 0:
	case reported.BaselineSuffix != "":
		matches = filterPaths(s.imagesByName[path.Base(reported.BaselineSuffix)], func(file string) bool {
			return hasPathSuffix(file, reported.BaselineSuffix)
		})
		matches = preferPaths(preferPaths(matches, output.isInPackage), isIdentical)
	default:
		firstWord := punctuationOrDash().Split(path.Base(output.name), 2)[0]
		matches = filterPaths(identical, func(file string) bool { return strings.Contains(file, firstWord) })
		matches = sortUnique(append(matches, s.findModifiedSiblings(output, matches)...))
		matches = output.selectBestMatches(matches, reported.SpecFile)
	}
	// If the best match has changed since the run, another file with its old content is not the baseline.
	if len(filterPaths(matches, isIdentical)) < len(matches) {
		return nil, nil
	}
	return matches, nil
}

// findModifiedSiblings returns the files that are newer than the capture and have the name of one of
// baselines on any platform. Each may have had the expected content during the run.
func (s *search) findModifiedSiblings(output playwrightOutput, baselines []string) []string {
	writeTime := s.getModificationTime(output.path)
	var siblings []string
	for _, baseline := range baselines {
		stem := platformSuffix().ReplaceAllString(trimExtension(path.Base(baseline)), "")
		for _, platform := range []string{"", "-linux", "-darwin", "-win32"} {
			siblings = append(siblings, s.imagesByName[stem+platform+output.extension]...)
		}
	}
	return filterPaths(siblings, func(file string) bool { return s.getModificationTime(file) > writeTime })
}

// selectBestMatches keeps the files whose paths fit the output best. specFile may be "".
func (o playwrightOutput) selectBestMatches(files []string, specFile string) []string {
	files = filterPaths(files, func(file string) bool {
		isOutput := hasSegments(file, playwrightResultsDirectory) || strings.HasPrefix(file, o.resultsDirectory+"/")
		return !isOutput && IsValidBaselinePath(file) && o.matchesName(file)
	})
	files = preferPaths(files, o.isInPackage)
	files = preferPaths(files, func(file string) bool { return strings.Contains("/"+file, "/"+specFile) })
	files = preferPaths(files, o.matchesSpec)
	return preferPaths(files, o.matchesProject)
}

// matchesName reports whether the name of baseline could have produced the output's name.
func (o playwrightOutput) matchesName(baseline string) bool {
	if values := o.baselines.matchPath(baseline); values != nil {
		return matchesDefaultName(values["name"], o.name, o.getTestName())
	}
	prefix, _, _ := splitTruncatedName(repeatSuffix().ReplaceAllString(path.Base(o.name), ""))
	return strings.Contains(baseline, prefix)
}

// isInPackage reports whether file is in the package that contains the output directory.
func (o playwrightOutput) isInPackage(file string) bool { return isInside(file, o.values["root"]) }

// matchesSpec reports whether a directory of file is named after the spec, which starts the test's name.
func (o playwrightOutput) matchesSpec(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(directory string) bool {
		spec, _, isSpec := strings.Cut(directory, ".")
		return isSpec && strings.Contains("-"+o.getTestName(), "-"+playwright.SanitizeName(spec)+"-")
	})
}

// matchesProject reports whether a directory of file is named after the project, which ends the test's name.
func (o playwrightOutput) matchesProject(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(directory string) bool {
		return strings.HasSuffix(o.getTestName(), "-"+playwright.SanitizeName(directory))
	})
}

// findPlaywrightOutputs returns the output directories that are not named test-results.
func (t *tree) findPlaywrightOutputs() []string {
	var directories []string
	for _, file := range t.lastRunFiles {
		directories = append(directories, path.Dir(file))
	}
	// lastRunFile is written only when a run ends.
	for _, file := range t.images {
		stem, isExpected := strings.CutSuffix(trimExtension(file), "-expected")
		if isExpected && len(t.playwrightConfigs) > 0 && t.pathExists(stem+"-actual"+path.Ext(file)) {
			directories = append(directories, path.Dir(path.Dir(file)))
		}
	}
	return filterPaths(sortUnique(directories), func(directory string) bool {
		return directory != "." && !hasSegments(directory+"/", playwrightResultsDirectory)
	})
}

// splitTruncatedName returns the text on each side of the truncationHash, or name if it has none.
func splitTruncatedName(name string) (prefix, suffix string, isTruncated bool) {
	const minPrefixLength = 21
	for _, bounds := range truncationHash().FindAllStringIndex(name, -1) {
		if bounds[0] >= minPrefixLength {
			return name[:bounds[0]], name[bounds[1]:], true
		}
	}
	return name, "", false
}

// matchesDefaultName reports whether baselineName, which is ARGUMENT-PROJECT-PLATFORM, could have
// produced outputName in the directory testName.
func matchesDefaultName(baselineName, outputName, testName string) bool {
	baselineName = platformSuffix().ReplaceAllString(baselineName, "")
	for i := range len(baselineName) + 1 {
		project := baselineName[i:]
		if project != "" && project[0] != '-' || !strings.HasSuffix(testName, project) {
			continue
		}
		argument := playwright.SanitizeName(baselineName[:i])
		for _, name := range []string{outputName, repeatSuffix().ReplaceAllString(outputName, "")} {
			name = playwright.SanitizeName(name)
			prefix, suffix, isTruncated := splitTruncatedName(name)
			if argument == name || isTruncated && strings.HasPrefix(argument, prefix) && strings.HasSuffix(argument, suffix) {
				return true
			}
		}
	}
	return false
}
