package record

// ReasonCode identifies why a result's verdict is not the one that its pixels alone give.
type ReasonCode string

// The reason codes. Package format turns each into a sentence.
const (
	// ReasonMessage carries text that Redline does not interpret, such as an error's, in Detail.
	ReasonMessage ReasonCode = "message"
	// ReasonStale is further specified by the result's Staleness.
	ReasonStale ReasonCode = "stale"
	// ReasonAutoAccepted is a first capture that on_new saved as an unreviewed baseline.
	ReasonAutoAccepted ReasonCode = "auto_accepted"
	// ReasonApprovedEarlier is a pair of revisions that the user By approved in another run.
	ReasonApprovedEarlier ReasonCode = "approved_earlier"

	// ReasonToolFailed is a capture that the result's Tool failed.
	ReasonToolFailed ReasonCode = "tool_failed"
	// ReasonSavedByTool is a baseline that the Tool wrote itself, and that nobody has approved.
	ReasonSavedByTool ReasonCode = "saved_by_tool"
	// ReasonUnverified is a failure image that the Tool may have left behind in an earlier run.
	ReasonUnverified ReasonCode = "unverified"
	// ReasonPassedOnRetry is a test that the Tool failed and then passed.
	ReasonPassedOnRetry ReasonCode = "passed_on_retry"
	// ReasonRetriesDiffer is a capture that differs from the retry at the path Detail.
	ReasonRetriesDiffer ReasonCode = "retries_differ"

	// ReasonRecaptureFailed is a second capture that failed with the error Detail.
	ReasonRecaptureFailed ReasonCode = "recapture_failed"
	// ReasonSizesDiffer is two captures of one build with different sizes.
	ReasonSizesDiffer ReasonCode = "sizes_differ"
	// ReasonCapturedOnce is a shot that only one of two captures of a build has.
	ReasonCapturedOnce ReasonCode = "captured_once"
	// ReasonCapturesDiffer is two captures of one build that differ, at Elements if those are known.
	ReasonCapturesDiffer ReasonCode = "captures_differ"
	// ReasonNeverSettled is a page whose last frames differ, at Elements if those are known.
	ReasonNeverSettled ReasonCode = "never_settled"
)

// Reason is a code with its parameters. The zero value means that the pixels decide the verdict.
type Reason struct {
	Code   ReasonCode `json:"code"`
	By     string     `json:"by,omitempty"`
	Detail string     `json:"detail,omitempty"`
	// Site names the stable release, if the reason concerns its capture.
	Site     string            `json:"site,omitempty"`
	Elements []UnstableElement `json:"elements,omitempty"`
}

// UnstableElement is a page element that differs between two captures of one build.
type UnstableElement struct {
	Selector string `json:"selector"`
	// Resized is set if its size differs, as the size of a mask painted over it then would.
	Resized bool `json:"resized,omitempty"`
}

// NewMessageReason returns the reason that carries text. Empty text gives the zero Reason.
func NewMessageReason(text string) Reason {
	if text == "" {
		return Reason{}
	}
	return Reason{Code: ReasonMessage, Detail: text}
}

// IsZero reports whether there is no reason.
func (r Reason) IsZero() bool { return r.Code == "" }

// Staleness is the way in which a baseline differs from its seal.
type Staleness string

// The kinds of staleness.
const (
	StalePixels      Staleness = "pixels"
	StaleMissing     Staleness = "missing"
	StaleUnsealed    Staleness = "unsealed"
	StaleSeal        Staleness = "seal"
	StaleMasks       Staleness = "masks"
	StaleSharedMasks Staleness = "shared-masks"
	StaleSources     Staleness = "sources"
	StaleUnmerged    Staleness = "unmerged"
)
