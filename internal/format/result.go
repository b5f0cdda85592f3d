package format

import (
	"strings"

	"redline/compare"
	"redline/internal/record"
)

// PixelCounts formats the counts of changed, noise and masked pixels.
func PixelCounts(result compare.Result) string {
	var parts []string
	if result.ChangedPixels > 0 {
		percentage := Percent(int(result.ChangedPct*1e6), 1e8)
		parts = append(parts, Count(result.ChangedPixels, "pixel")+" changed ("+percentage+")")
	}
	return strings.Join(append(parts, formatIgnoredPixels(result)...), "; ")
}

func formatIgnoredPixels(result compare.Result) (parts []string) {
	if result.NoisePixels > 0 {
		parts = append(parts, Count(result.NoisePixels, "pixel")+" of noise forgiven")
	}
	if result.MaskedPixels > 0 {
		parts = append(parts, Percent(result.MaskedPixels, result.Width*result.Height)+" masked")
	}
	return parts
}

// ResultSummary describes a result in one line.
func ResultSummary(result record.Result) string {
	var parts []string
	reason := Reason(result)
	if reason != "" {
		parts = append(parts, reason)
	}
	switch {
	case result.Reference.IsRevision() && FileChange(result) != "":
		parts = append(parts, FileChange(result))
	case result.RenamedFrom != "":
		parts = append(parts, "Same pixels as the removed "+string(result.RenamedFrom))
	case result.Status == compare.New && reason == "":
		parts = append(parts, "No baseline yet")
	case result.Status == compare.Removed:
		parts = append(parts, "No capture in this run")
	case len(result.Regions) > 0:
		parts = append(parts, describeUnnamedRegions(result))
	case result.Status == compare.Redrawn:
		parts = append(parts, compare.RedrawnDescription)
	case len(result.Moves) > 0:
		parts = append(parts, result.Moves[0].Describe())
	}
	if result.Reference == record.ReferenceDesignExport {
		parts = append(parts, "compared with "+result.Baseline.Path)
	}
	parts = append(parts, formatIgnoredPixels(result.Result)...)
	if location := PageLocation(result.Page); location != "" && result.Status == compare.Changed {
		parts = append(parts, "on "+location)
	}
	return joinClauses(parts)
}

// ChangedPixels formats the count of changed pixels only.
func ChangedPixels(result compare.Result) string {
	return PixelCounts(compare.Result{ChangedPixels: result.ChangedPixels, ChangedPct: result.ChangedPct})
}

// SideLabels names the two images of a result.
func SideLabels(reference record.ReferenceKind) [2]string {
	switch reference {
	case record.ReferenceDesignExport:
		return [2]string{"Design export", "Capture"}
	case record.ReferenceFirstCapture:
		return [2]string{"First capture", "Second capture"}
	}
	return [2]string{"Before", "After"}
}

// FileChange describes how a branch or a release added, removed or renamed a shot, or returns "".
func FileChange(result record.Result) string {
	switch {
	case result.Reference == record.ReferenceStable:
		return map[compare.Status]string{compare.New: "Only in the new release", compare.Removed: "Only in the stable release"}[result.Status]
	case result.RenamedFrom != "":
		return "Renamed from " + result.Baseline.Path
	}
	return map[compare.Status]string{compare.New: "Added on this branch", compare.Removed: "Deleted on this branch"}[result.Status]
}
