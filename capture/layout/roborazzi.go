package layout

import (
	"path"
	"slices"
	"strings"
)

func newRoborazziLayout(captures, baselines Pattern) Layout {
	return Layout{
		Tool:             "Roborazzi",
		Captures:         captures,
		Baselines:        baselines,
		FailuresOnly:     true,
		KeepsOldFailures: true,
		Skip:             []string{"*_compare.png", "*.annotated.png"},
		readRecord:       (*search).readRoborazziRecord,
	}
}

// roborazziSummary is a results-summary.json, which describes the last run of one build variant.
type roborazziSummary struct {
	Results []roborazziResult

	moduleDirectory  string
	modificationTime int64
}

// roborazziResult has an Actual path only if its test failed.
type roborazziResult struct {
	Golden string `json:"golden_file_path"`
	Actual string `json:"actual_file_path"`
}

func (t *tree) readRoborazziSummary(file string) roborazziSummary {
	summary := parseJSON[roborazziSummary](t.readText(file))
	summary.modificationTime = t.getModificationTime(file)
	summary.moduleDirectory = path.Dir(file)
	if index := strings.LastIndex("/"+file, "/build/"); index >= 0 {
		summary.moduleDirectory = path.Clean(file[:index])
	}
	summary.Results = slices.DeleteFunc(summary.Results, func(r roborazziResult) bool { return r.Golden == "" })
	for i := range summary.Results {
		result := &summary.Results[i]
		result.Golden = t.resolvePath(file, result.Golden)
		if result.Actual != "" {
			result.Actual = t.resolvePath(file, result.Actual)
		}
	}
	return summary
}

func (r roborazziSummary) hasResults() bool { return len(r.Results) > 0 }

// listLayouts returns a layout for each failure.
func (r roborazziSummary) listLayouts() []Layout {
	var layouts []Layout
	for _, result := range r.Results {
		if result.Actual != "" {
			layouts = append(layouts, newRoborazziLayout(Pattern(result.Actual), Pattern(result.Golden)))
		}
	}
	return layouts
}

// findResult falls back to the base name, since the run may have had another root, as in a container,
// and a passed result does not say where its old failure image is.
func (r roborazziSummary) findResult(baseline string) (roborazziResult, bool) {
	var sameName []roborazziResult
	for _, result := range r.Results {
		if result.Golden == baseline {
			return result, true
		} else if path.Base(toSlash(result.Golden)) == path.Base(baseline) {
			sameName = append(sameName, result)
		}
	}
	if len(sameName) == 0 {
		return roborazziResult{}, false
	}
	failedIndex := slices.IndexFunc(sameName, func(result roborazziResult) bool { return result.Actual != "" })
	return sameName[max(failedIndex, 0)], true
}

// readRoborazziRecord uses the module's latest summary that lists the baseline.
func (s *search) readRoborazziRecord(c candidate, baseline string) evidence {
	writeTime := s.getModificationTime(c.path)
	record := noEvidence
	var recordTime int64
	for _, summary := range s.roborazziSummaries {
		if !isInside(c.path, summary.moduleDirectory) || summary.modificationTime < recordTime {
			continue
		}
		result, isListed := summary.findResult(baseline)
		switch {
		case result.Actual != "":
			record = failedInLastRun
			recordTime = summary.modificationTime
		case summary.modificationTime < writeTime:
		case isListed:
			record = passedInLastRun
			recordTime = summary.modificationTime
		case record == noEvidence:
			record = notInLastRun
		}
	}
	return record
}
