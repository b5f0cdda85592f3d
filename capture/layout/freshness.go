package layout

import (
	"bytes"
	"errors"
	"sync"

	"redline/capture"
	"redline/capture/sources"
)

// freshness says whether a failure image comes from the current code and baseline.
type freshness int

const (
	current freshness = iota
	unverified
	outdated
)

// evidence is what a tool's own record says about a failure image.
type evidence int

const (
	noEvidence evidence = iota
	// baselineUnchanged means that the image was compared with the current baseline.
	baselineUnchanged
	failedInLastRun
	passedInLastRun
	// notInLastRun means that the record does not describe the run that wrote the image.
	notInLastRun
)

// getFreshness classifies a failure image of a tool that does not delete old ones. baseline is ""
// if file.Err is set.
func (s *search) getFreshness(c candidate, file capture.File, baseline string) freshness {
	record := noEvidence
	if c.readRecord != nil {
		record = c.readRecord(s, c, baseline)
	}
	if record == passedInLastRun || errors.Is(file.Err, errOutdated) {
		return outdated
	}
	switch {
	case s.isCurrent(c, file, baseline, record):
		return current
	case file.Err != nil:
		return outdated // it can be neither approved nor shown to be a failure
	case bytes.Equal(s.readImage(c.path), s.readImage(baseline)):
		return current // it has been approved
	}
	return unverified
}

func (s *search) isCurrent(c candidate, file capture.File, baseline string, record evidence) bool {
	if record == notInLastRun {
		return false
	}
	writeTime := s.getModificationTime(c.path)
	if record != baselineUnchanged && baseline != "" && s.getModificationTime(baseline) > writeTime {
		// Undoing an approval rewrites the baseline with the content that the tool compared.
		if s.options.WasComparedWith == nil || !s.options.WasComparedWith(file, baseline) {
			return false
		}
	}
	return record == failedInLastRun || s.getSourceTime() <= writeTime
}

// newSourceTimer returns a function that lists the source files on its first call.
func (s *search) newSourceTimer() func() int64 {
	return sync.OnceValue(func() int64 {
		// A baseline affects only its own shot, and approving one must not invalidate other captures.
		isScreenshot := s.newScreenshotFilter()
		return sources.FindLatestModification(s.root, func(file string) bool {
			for _, directory := range s.options.ExcludedPaths {
				if relative := s.toRelative(directory); relative != "." && isInside(file, relative) {
					return true
				}
			}
			return isScreenshot(file)
		})
	})
}

// newScreenshotFilter returns a predicate for the images that are a tool's baselines or output.
func (s *search) newScreenshotFilter() func(file string) bool {
	screenshots := map[string]bool{}
	for _, c := range s.candidates {
		screenshots[c.path] = true
		if baseline, err := s.findBaseline(c); err == nil {
			screenshots[baseline] = true
		}
	}
	return func(file string) bool { return screenshots[file] || s.found.Baselines[file] != nil }
}
