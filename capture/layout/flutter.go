package layout

import (
	"slices"

	"redline/compare/decode"
)

func newFlutterLayout() Layout {
	return Layout{
		Tool:               "Flutter",
		Captures:           "{dir...}/failures/{name}_testImage.png",
		BaselineCopy:       "{dir...}/failures/{name}_masterImage.png",
		Baselines:          "{any...}/{name}.png",
		FailuresOnly:       true,
		KeepsOldFailures:   true,
		AmbiguousBaselines: true,
		findBaselines:      (*search).findFlutterBaselines,
		readRecord:         (*search).readFlutterRecord,
	}
}

// findFlutterBaselines matches by name and by the pixels of the master image, which Flutter re-encodes.
func (s *search) findFlutterBaselines(c candidate) ([]string, error) {
	sameName, err := s.findBaselinesByPattern(c)
	matches := sameName
	if master := s.hashMasterImage(c); master != "" {
		// A baseline with the capture's pixels has been approved since the run.
		expected := []decode.PixelHash{master, s.hashPixels(c.path)}
		matches = filterPaths(sameName, func(file string) bool {
			hash := s.hashPixels(file)
			return hash != "" && slices.Contains(expected, hash)
		})
	}
	if len(matches) == 0 {
		isNewer := func(file string) bool { return s.getModificationTime(file) >= s.getModificationTime(c.path) }
		if len(sameName) == 0 || slices.ContainsFunc(sameName, isNewer) {
			return nil, errOutdated
		}
		matches = sameName
	}
	return preferPaths(matches, func(file string) bool { return isInside(file, c.values["dir"]) }), err
}

// readFlutterRecord compares the master image with the baseline.
func (s *search) readFlutterRecord(c candidate, baseline string) evidence {
	switch master := s.hashMasterImage(c); {
	case master == "" || baseline == "":
		return noEvidence
	case master == s.hashPixels(baseline):
		return baselineUnchanged
	}
	return notInLastRun
}

func (s *search) hashMasterImage(c candidate) decode.PixelHash {
	master, _ := c.copy.expandPath(c.values)
	return s.hashPixels(master)
}

// hashPixels returns "" if file cannot be decoded.
func (s *search) hashPixels(file string) decode.PixelHash {
	hash, err := decode.HashPixels(s.readImage(file))
	if err != nil {
		return ""
	}
	return hash
}
