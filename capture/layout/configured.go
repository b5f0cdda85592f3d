package layout

import (
	"cmp"
	"path"
	"path/filepath"
)

// The files in which tools record where their images are.
const (
	backstopConfigFile   = "backstop.json"
	regCLIReportFile     = "reg.json"
	roborazziSummaryFile = "results-summary.json"
)

func isLayoutConfig(name string) bool {
	return name == backstopConfigFile || name == regCLIReportFile || name == roborazziSummaryFile
}

// readConfiguredLayouts returns the layouts that the files in layoutConfigs define.
func (s *search) readConfiguredLayouts() []Layout {
	var layouts []Layout
	for _, file := range s.layoutConfigs {
		switch path.Base(file) {
		case backstopConfigFile:
			layouts = append(layouts, s.readBackstopLayouts(file)...)
		case regCLIReportFile:
			layouts = append(layouts, s.readRegCLILayouts(file)...)
		case roborazziSummaryFile:
			summary := s.readRoborazziSummary(file)
			s.roborazziSummaries = append(s.roborazziSummaries, summary)
			layouts = append(layouts, summary.listLayouts()...)
		}
	}
	return layouts
}

func (t *tree) readBackstopLayouts(file string) []Layout {
	paths := parseJSON[struct {
		Paths struct {
			References string `json:"bitmaps_reference"`
			Tests      string `json:"bitmaps_test"`
		}
	}](t.readText(file)).Paths
	if paths.References == "" && paths.Tests == "" {
		return nil
	}
	references := t.resolvePath(file, cmp.Or(paths.References, "bitmaps_reference"))
	tests := t.resolvePath(file, cmp.Or(paths.Tests, "bitmaps_test"))
	return []Layout{newBackstopLayout(Pattern(references), Pattern(tests))}
}

func (t *tree) readRegCLILayouts(file string) []Layout {
	report := parseJSON[struct{ ActualDir, ExpectedDir, DiffDir string }](t.readText(file))
	// reg-suit downloads its baselines into .reg for each run, which would overwrite an approval.
	if report.ActualDir == "" || report.ExpectedDir == "" || path.Base(path.Dir(file)) == ".reg" {
		return nil
	}
	makePattern := func(directory string) Pattern { return Pattern(t.resolvePath(file, directory) + "/{name...}.png") }
	return []Layout{{
		Tool:          "reg-cli",
		Captures:      makePattern(report.ActualDir),
		Baselines:     makePattern(report.ExpectedDir),
		FailureMarker: makePattern(report.DiffDir),
	}}
}

// resolvePath converts a path that appears in configFile to a path in the tree.
func (t *tree) resolvePath(configFile, configured string) string {
	if filepath.IsAbs(configured) {
		return t.toRelative(configured)
	}
	return path.Join(path.Dir(configFile), toSlash(configured))
}
