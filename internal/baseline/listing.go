package baseline

import (
	"redline/compare"
	"redline/internal/record"
	"redline/internal/shot"
)

// Status says how far a baseline can be trusted.
type Status string

// The statuses of a baseline.
const (
	StatusApproved   Status = "approved"
	StatusUnreviewed Status = "unreviewed"
	// StatusUnsealed is another tool's baseline, of which Redline keeps no seal.
	StatusUnsealed Status = "unsealed"
	StatusStale    Status = "stale"
	StatusError    Status = "error"
)

// Info describes one shot's baseline in a listing.
type Info struct {
	Shot    shot.Name `json:"shot"`
	Variant string    `json:"variant"`
	record.Image
	Status Status `json:"state"`
	// Reason is the error message of a stale or unreadable baseline.
	Reason   string           `json:"reason,omitempty"`
	Approval *record.Approval `json:"approved,omitempty"`
	Masks    []compare.Mask   `json:"masks,omitempty"`
}

// Info returns the baseline's entry in a listing.
func (s State) Info() Info {
	info := Info{Shot: s.Shot, Variant: s.Shot.Variant().Label(), Image: s.Image, Approval: s.Seal.Approval, Masks: s.Settings.Ignore}
	if err := s.CheckCurrent(); err != nil {
		info.Reason = err.Error()
	}
	switch {
	case s.Err != nil:
		info.Status = StatusError
	case s.Staleness != "":
		info.Status = StatusStale
	case s.Sealless:
		info.Status = StatusUnsealed
	case s.Seal.Approval == nil:
		info.Status = StatusUnreviewed
	default:
		info.Status = StatusApproved
	}
	return info
}
