package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"redline/compare"
	"redline/internal/cause"
	"redline/internal/format"
	"redline/internal/queue"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
	// Output lists the causes.
	Output string `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *struct{}     `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Type    compare.Status `xml:"type,attr"`
	Message string         `xml:"message,attr"`
	Details string         `xml:",chardata"`
}

// renderJUnit returns a test suite with a test case for each shot and each unchecked variant.
func renderJUnit(project string, report queue.Report, strict bool) ([]byte, error) {
	suite := junitSuite{Name: "Redline: " + project, Timestamp: report.Run.At.UTC().Format("2006-01-02T15:04:05")}
	suite.Output = formatCauses(format.NewCauseList(report.Results))
	causes := cause.NewIndex(report.Results)
	for _, item := range report.Results {
		suite.addCase(newShotCase(project, item, causes, strict))
	}
	for _, variant := range report.Run.UncheckedVariants {
		suite.addCase(newUncheckedVariantCase(project, variant, strict))
	}
	data, err := xml.MarshalIndent(junitFile{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data), err
}

func formatCauses(list format.CauseList) string {
	var lines []string
	for _, change := range list.Causes {
		lines = append(lines, fmt.Sprintf("Cause %s (%s): %s, on %s", change.ID, change.Aspect, format.DescribeCause(change), format.CauseExtent(change)))
	}
	return strings.TrimSpace(strings.Join(append(lines, list.FormatOmitted()), "\n"))
}

func (s *junitSuite) addCase(testCase junitCase) {
	s.Cases = append(s.Cases, testCase)
	s.Tests++
	switch {
	case testCase.Error != nil:
		s.Errors++
	case testCase.Failure != nil:
		s.Failures++
	case testCase.Skipped != nil:
		s.Skipped++
	}
}

func newShotCase(project string, item queue.Item, causes cause.Index, strict bool) junitCase {
	testCase := junitCase{Name: string(item.Shot), Class: cmp.Or(item.Shot.Directory(), project)}
	problem := &junitProblem{
		Type:    item.Status,
		Message: cmp.Or(format.ResultSummary(item.Result), string(item.Status)),
		Details: formatDetails(item, causes),
	}
	switch verdict := item.EffectiveVerdict(); {
	case verdict == compare.VerdictError:
		testCase.Error = problem
	case verdict == compare.VerdictFail, verdict == compare.VerdictStale, verdict == compare.VerdictWarn && strict:
		testCase.Failure = problem
	case verdict == compare.VerdictNone:
		testCase.Skipped = &struct{}{}
	case item.Status != compare.Identical || len(item.Assertions) > 0:
		testCase.Output = problem.Details
	}
	return testCase
}

func newUncheckedVariantCase(project, variant string, strict bool) junitCase {
	testCase := junitCase{Name: "variant " + variant, Class: project}
	message := format.UncheckedVariants([]string{variant})
	if strict {
		testCase.Failure = &junitProblem{Type: "unchecked", Message: message}
	} else {
		testCase.Output = message
	}
	return testCase
}

func formatDetails(item queue.Item, causes cause.Index) string {
	lines := []string{strings.TrimSuffix(formatLabel(item)+": "+format.ResultSummary(item.Result), ": ")}
	for _, region := range listCroppedRegions(item) {
		lines = append(lines, fmt.Sprintf("%s at %s (cause %s)", region.Describe(), region.Box, causes.FindCause(item.Shot, region.Signature).Cause))
	}
	for _, assertion := range item.Assertions {
		line := fmt.Sprintf("%s (%s) %s", assertion.Text, format.Finding(assertion.Finding), assertion.Reason)
		lines = append(lines, strings.TrimSpace(line))
	}
	if evidence := format.AssertionEvidence(item.AssertionCall); evidence != "" {
		lines = append(lines, evidence)
	}
	if hasDiff(item) {
		lines = append(lines, format.PixelCounts(item.Result.Result), getDiffDirectory(item.Shot)+"/"+compare.DiffFileName)
	}
	return strings.Join(lines, "\n")
}
