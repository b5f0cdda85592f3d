package record

// Scope is the subject of a review. Each scope has its own queue, so a run in one never replaces the
// undecided results of another.
type Scope string

// The scopes.
const (
	// ScopeCaptures compares this machine's captures with the baselines.
	ScopeCaptures Scope = "captures"
	// ScopeImport compares another machine's captures with the baselines.
	ScopeImport Scope = "import"
	// ScopeBranch compares the working tree with a merge base.
	ScopeBranch Scope = "branch"
	// ScopeReleases compares two releases of a site.
	ScopeReleases Scope = "releases"
	// ScopeSelfCheck compares two captures of one site.
	ScopeSelfCheck Scope = "self-check"
)

// NewReviewScope returns the scope of the runs whose Review has key.
func NewReviewScope(key string) Scope { return Scope("review " + key) }

// BaselineScopes lists the scopes whose approvals write baselines.
var BaselineScopes = []Scope{ScopeCaptures, ScopeImport}

// HasBaselines reports whether the scope's references are baselines. The other scopes compare two
// revisions of an image.
func (s Scope) HasBaselines() bool { return s == ScopeCaptures || s == ScopeImport }

// Scope returns the scope that the run belongs to.
func (r Run) Scope() Scope {
	switch {
	case r.Review.Key != "":
		return NewReviewScope(r.Review.Key)
	case r.Against != Against{}:
		return ScopeBranch
	case r.Versus.SelfCheck:
		return ScopeSelfCheck
	case r.Versus != Versus{}:
		return ScopeReleases
	case r.Imported:
		return ScopeImport
	}
	return ScopeCaptures
}

// UpdatesQueue reports whether the run's results become the current ones of their shots' baselines.
func (r Run) UpdatesQueue() bool { return r.Scope().HasBaselines() && r.Source != SourceRecheck }

// ReferenceKind is the kind of image that a capture was compared with.
type ReferenceKind string

// The kinds of reference.
const (
	ReferenceBaseline ReferenceKind = "baseline"
	// ReferenceDesignExport is an image from the references directory.
	ReferenceDesignExport ReferenceKind = "stand-in"
	// ReferenceMergeBase is the file in a branch's merge base.
	ReferenceMergeBase ReferenceKind = "merge-base"
	// ReferenceCommitted is a baseline as a commit has it, which is not checked out.
	ReferenceCommitted ReferenceKind = "committed"
	// ReferenceStable is the stable release's capture.
	ReferenceStable ReferenceKind = "stable"
	// ReferenceFirstCapture is a self-check's first capture.
	ReferenceFirstCapture ReferenceKind = "first-take"
)

// IsRevision reports whether the reference is an earlier revision of the image, which has no seal.
func (k ReferenceKind) IsRevision() bool {
	return k == ReferenceMergeBase || k == ReferenceCommitted || k == ReferenceStable || k == ReferenceFirstCapture
}

// Reference returns the kind of image that the run's captures were compared with.
func (r Run) Reference() ReferenceKind {
	switch {
	case r.Against != Against{}:
		return ReferenceMergeBase
	case r.Review.Key != "":
		return ReferenceCommitted
	case r.Versus.SelfCheck:
		return ReferenceFirstCapture
	case r.Versus != Versus{}:
		return ReferenceStable
	}
	return ReferenceBaseline
}
