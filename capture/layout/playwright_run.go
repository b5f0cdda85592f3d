package layout

import (
	"crypto/sha1"
	"encoding/hex"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"redline/capture"
	"redline/capture/playwright"
)

const (
	// lastRunFile is written when a Playwright run ends.
	lastRunFile  = ".last-run.json"
	statusPassed = "passed"
	statusFailed = "failed"
)

var (
	// retriesSetting matches a literal, or the value for CI in "process.env.CI ? 2 : 0".
	retriesSetting     = compileLazily(`(?m)^(?:[^/*\n]*[\s{,])?retries\s*:\s*(?:process\.env\.CI\s*\?\s*(\d+)|(\d+))?`)
	projectNameSetting = compileLazily("name\\s*:\\s*['\"`]([^'\"`]+)['\"`]")
	testTitleLine      = compileLazily(`(?m)^- Name: (.+?)\r?$`)
)

// lastRun is the content of lastRunFile. FailedTests omits the tests that passed on a retry.
type lastRun struct {
	Status      string
	FailedTests []string
}

// playwrightRun is what one output directory records about its run.
type playwrightRun struct {
	lastRun
	// attemptsByTest holds each test's directory names, by retry index. An attempt that passed usually has none.
	attemptsByTest map[string]map[int]string
	// retryLimit is how often a test that always fails is known to be retried.
	retryLimit int
	// failedTests holds the keys of attemptsByTest that are known to be in FailedTests.
	failedTests map[string]bool
	// snapshotsByName holds the entries of JSON reports, by the base name of their actual image.
	snapshotsByName map[string][]reportedSnapshot
}

type reportedSnapshot struct {
	playwright.Snapshot
	reportTime int64
}

func (t *tree) readLastRun(directory string) lastRun {
	return parseJSON[lastRun](t.readText(path.Join(directory, lastRunFile)))
}

func (s *search) loadPlaywrightRun(directory string) *playwrightRun {
	if run := s.playwrightRuns[directory]; run != nil {
		return run
	}
	run := &playwrightRun{
		lastRun:         s.readLastRun(directory),
		attemptsByTest:  map[string]map[int]string{},
		retryLimit:      s.readConfiguredRetries(directory),
		snapshotsByName: s.readJSONReports(directory),
	}
	entries, _ := os.ReadDir(s.toAbsolute(directory))
	for _, entry := range entries {
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		test, retry := parseAttemptName(entry.Name())
		if run.attemptsByTest[test] == nil {
			run.attemptsByTest[test] = map[int]string{}
		}
		run.attemptsByTest[test][retry] = entry.Name()
		run.retryLimit = max(run.retryLimit, retry)
	}
	run.failedTests = s.identifyFailedTests(directory, run)
	s.playwrightRuns[directory] = run
	return run
}

// parseAttemptName returns the directory name of a test's first attempt, and the retry index.
func parseAttemptName(name string) (test string, retry int) {
	groups := attemptSuffix().FindStringSubmatch(name)
	retry, _ = strconv.Atoi(groups[1])
	return strings.TrimSuffix(name, groups[0]) + groups[2], retry
}

// readJSONReports reads the reports in an output directory and in its parent.
func (s *search) readJSONReports(resultsDirectory string) map[string][]reportedSnapshot {
	snapshotsByName := map[string][]reportedSnapshot{}
	for _, directory := range []string{resultsDirectory, path.Dir(resultsDirectory)} {
		entries, _ := os.ReadDir(s.toAbsolute(directory))
		for _, entry := range entries {
			file := path.Join(directory, entry.Name())
			if path.Ext(file) != ".json" {
				continue
			}
			reportTime := s.getModificationTime(file)
			for _, snapshot := range playwright.ReadJSONReport(s.toAbsolute(file)) {
				name := path.Base(snapshot.ActualPath)
				snapshotsByName[name] = append(snapshotsByName[name], reportedSnapshot{snapshot, reportTime})
			}
		}
	}
	return snapshotsByName
}

// findReportedSnapshot returns the zero value if no JSON report lists the output.
func (s *search) findReportedSnapshot(output playwrightOutput) playwright.Snapshot {
	suffix := strings.TrimPrefix(output.path, output.resultsDirectory+"/")
	for _, reported := range s.loadPlaywrightRun(output.resultsDirectory).snapshotsByName[path.Base(suffix)] {
		if !hasPathSuffix(reported.ActualPath, suffix) {
			continue
		}
		if s.options.ResultsDirectory == "" && reported.reportTime < s.getModificationTime(output.path) {
			reported.Outcome = "" // the report describes an earlier run
		}
		return reported.Snapshot
	}
	return playwright.Snapshot{}
}

// listApplicableConfigs returns the configurations that may have written an output directory.
func (s *search) listApplicableConfigs(directory string) []string {
	return filterPaths(s.playwrightConfigs, func(config string) bool {
		return s.options.ResultsDirectory != "" || isInside(directory, path.Dir(config))
	})
}

// readConfiguredRetries returns the lowest value of "retries" in the configurations. It returns 0 if
// one has none, or has an expression. Imported results are taken to be from CI.
func (s *search) readConfiguredRetries(directory string) int {
	var values []int
	for _, config := range s.listApplicableConfigs(directory) {
		settings := retriesSetting().FindAllStringSubmatch(string(s.readText(config)), -1)
		if len(settings) == 0 {
			return 0
		}
		for _, groups := range settings {
			text := groups[2]
			if s.options.ResultsDirectory != "" {
				text += groups[1]
			}
			value, _ := strconv.Atoi(text)
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return 0
	}
	return slices.Min(values)
}

// identifyFailedTests matches directories with the IDs in FailedTests. An ID ends with a hash of the
// project's name and the test's titles, which the directory's error context contains.
func (s *search) identifyFailedTests(directory string, run *playwrightRun) map[string]bool {
	const hashLength = 20
	failedHashes := map[string]bool{}
	for _, id := range run.FailedTests {
		failedHashes[id[max(len(id)-hashLength, 0):]] = true
	}
	var configuredProjects []string
	for _, config := range s.listApplicableConfigs(directory) {
		for _, groups := range projectNameSetting().FindAllSubmatch(s.readText(config), -1) {
			configuredProjects = append(configuredProjects, string(groups[1]))
		}
	}
	failedTests := map[string]bool{}
	for test := range run.attemptsByTest {
		groups := testTitleLine().FindSubmatch(s.readText(path.Join(directory, test, playwright.ErrorContextFile)))
		if groups == nil {
			continue
		}
		titles := strings.ReplaceAll(string(groups[1]), " >> ", "\x1e")
		projects := filterPaths(configuredProjects, func(project string) bool {
			return strings.HasSuffix(test, "-"+playwright.SanitizeName(project))
		})
		// With projects "chrome" and "mobile chrome", the longer name is the test's.
		project := slices.MaxFunc(append(projects, ""), func(x, y string) int { return len(x) - len(y) })
		digest := sha1.Sum([]byte("[project=" + project + "]" + titles))
		if failedHashes[hex.EncodeToString(digest[:])[:hashLength]] {
			failedTests[test] = true
		}
	}
	return failedTests
}

// applyPlaywrightRun sets the flags of a capture. If the page never stabilised, it also returns the
// previous frame as a second capture of the shot, which makes the shot unstable.
func (s *search) applyPlaywrightRun(c candidate, file capture.File) []capture.File {
	if !playwright.IsActualImage(c.path) {
		return []capture.File{file}
	}
	output := s.parsePlaywrightOutput(c)
	run := s.loadPlaywrightRun(output.resultsDirectory)
	if s.pathExists(output.getPath("expected")) {
		file.Flaky = s.isFlaky(output, run)
	} else {
		// --update-snapshots also writes no expected image, but its run passes.
		file.SavedAsBaseline = run.Status != statusPassed
	}
	if !s.pathExists(output.getPath("previous")) {
		return []capture.File{file}
	}
	previous := file
	previous.Path = s.toAbsolute(output.getPath("previous"))
	return []capture.File{file, previous}
}

// isFlaky reports whether a later attempt passed the snapshot. The most reliable evidence is tested first.
func (s *search) isFlaky(output playwrightOutput, run *playwrightRun) bool {
	outcome := s.findReportedSnapshot(output).Outcome
	if run.Status == statusPassed || outcome == playwright.OutcomeFlaky {
		return true
	}
	test, lastRetry := parseAttemptName(output.attemptName)
	lastAttempt := output
	for retry, name := range run.attemptsByTest[test] {
		if retry > lastRetry {
			lastRetry = retry
			lastAttempt.attemptName = name
		}
	}
	switch {
	case !s.pathExists(lastAttempt.getPath("actual")):
		return true
	case outcome != "" || run.failedTests[test]:
		return false
	case run.Status == "":
		return lastRetry < run.retryLimit
	case run.Status != statusFailed || len(run.FailedTests) >= len(run.attemptsByTest):
		return false // the run was interrupted, or every test in the directory may have failed
	}
	allFailuresIdentified := len(run.failedTests) > 0 && len(run.failedTests) == len(run.FailedTests)
	return allFailuresIdentified || lastRetry < run.retryLimit
}
