package layout

import "redline/internal/shot"

const cypress = "cypress-image-diff"

// cypressSpecPrefix matches a shot name up to the end of the spec's name, which starts the file name by default.
var cypressSpecPrefix = compileLazily(`^.*/baseline/.*?\.(cy|spec)(\.[cm]?[jt]sx?)?[-/]`)

// markPartialCypressRun marks the captures as partial if a baseline's spec may not have run. Cypress
// deletes all captures at every start, so that baseline's missing capture is not a removal.
func (s *search) markPartialCypressRun() {
	capturedShots := map[shot.Name]bool{}
	capturedSpecs := map[string]bool{}
	for _, file := range s.found.Captures {
		if file.Tool == cypress {
			capturedShots[file.Shot] = true
			capturedSpecs[cypressSpecPrefix().FindString(string(file.Shot))] = true
		}
	}
	delete(capturedSpecs, "")
	isPartial := false
	for file, l := range s.found.Baselines {
		if l.Tool == cypress && !capturedShots[ShotNameFromPath(file)] {
			isPartial = isPartial || !capturedSpecs[cypressSpecPrefix().FindString(string(ShotNameFromPath(file)))]
		}
	}
	for i, file := range s.found.Captures {
		if isPartial && file.Tool == cypress {
			s.found.Captures[i].Partial = true
		}
	}
}
