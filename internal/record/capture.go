package record

import (
	"cmp"
	"errors"

	"redline/compare"
)

// Capture is a stored image that waits to be evaluated, with what its source knows about it. It is
// zero for a removed shot.
type Capture struct {
	Image
	// ModTime, in Unix nanoseconds, distinguishes a new capture from an old file with the same bytes.
	ModTime int64
	// Err is why the capture cannot be evaluated.
	Err error
	// Instability is why the capture cannot be relied on.
	Instability Reason
	// The remaining fields are copied to the Result.
	ToolFailed    bool
	SavedByTool   bool
	Unverified    bool
	SecretsAbsent []string
	Page          Page
}

// RecoverCapture returns the capture of a stored result, so that it can be evaluated again.
func (r Result) RecoverCapture() Capture {
	capture := Capture{
		Image:         r.Capture,
		ToolFailed:    r.ToolFailed,
		SavedByTool:   r.SavedByTool,
		Unverified:    r.Unverified,
		SecretsAbsent: r.SecretsAbsent,
		Page:          r.Page,
		Err:           r.RecoverImageError(r.Capture),
	}
	if r.Status == compare.Unstable {
		capture.Instability = r.Reason
	}
	return capture
}

// RecoverImageError returns the error of one of the result's images, or nil if that was decoded or is absent.
func (r Result) RecoverImageError(image Image) error {
	if image.Path == "" || image.Width > 0 {
		return nil
	}
	return errors.New(cmp.Or(r.Reason.Detail, image.Path+": it could not be read"))
}
