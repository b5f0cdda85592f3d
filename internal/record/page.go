package record

import "slices"

// Page describes the page that the browser took a capture of. It is zero for a capture from a file.
type Page struct {
	Route string `json:"route,omitempty"`
	// StoryFile is the file that defines a story, as Storybook names it.
	StoryFile string        `json:"story_file,omitempty"`
	Problems  []PageProblem `json:"problems,omitempty"`
}

// ProblemKind is what failed on a page.
type ProblemKind string

// The kinds of problem. All but ProblemException are resources that could not be loaded.
const (
	ProblemException  ProblemKind = "exception"
	ProblemImage      ProblemKind = "image"
	ProblemFont       ProblemKind = "font"
	ProblemStyleSheet ProblemKind = "stylesheet"
	ProblemScript     ProblemKind = "script"
)

// PageProblem is an error on a page that did not prevent its capture.
type PageProblem struct {
	Kind ProblemKind `json:"kind"`
	// Detail is an exception's message, or a resource's URL without its query.
	Detail string `json:"detail"`
}

// HasUnapprovedProblems reports whether the page has a problem that it did not have when its baseline was approved.
func (r Result) HasUnapprovedProblems() bool {
	return slices.ContainsFunc(r.Page.Problems, func(problem PageProblem) bool {
		return r.Approval == nil || !slices.Contains(r.Approval.Problems, problem)
	})
}

// CaptureKind distinguishes the shots that the browser takes from those that arrive as files.
type CaptureKind string

// The kinds of capture.
const (
	CaptureFromSite CaptureKind = "site"
	CaptureFromFile CaptureKind = "file"
)

// CaptureKind returns the kind of the result's capture.
func (r Result) CaptureKind() CaptureKind {
	if r.Page.Route != "" {
		return CaptureFromSite
	}
	return CaptureFromFile
}
