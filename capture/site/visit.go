package site

import (
	"context"
	"slices"
	"strings"

	"redline/capture/dom"
	"redline/internal/record"
	"redline/internal/shot"
)

// Browser takes screenshots of sites.
type Browser interface {
	// Open connects to the site, logs in and seeds it. Its errors, like a Visit's, contain no secret.
	Open(context.Context, Job) (Session, error)
}

// Job is a site to open.
type Job struct {
	// Profile has either URL or Folder set.
	Profile Profile
	// Root is the directory that the profile's paths are relative to.
	Root string
	// Secrets names environment variables to keep out of pages' records, besides the profile's own.
	Secrets []string
	// SkipSeed is set for a site that must get none of the profile's seeding requests.
	SkipSeed bool
	// Say, if set, receives status messages for slow steps, such as "Setting up the browser driver".
	ReportStatus func(string)
}

// Session is a site that is ready to be captured, any number of times.
type Session interface {
	CaptureShots(context.Context, Callbacks) (Coverage, error)
	Close() error
}

// Callbacks holds the callbacks for one pass over a site. They are called concurrently.
type Callbacks struct {
	// Wants, if set, selects the shots to take.
	ShouldCapture func(shot.Name) bool
	// OnShot receives each shot, and returns false to end its flow. A flow's last shot is delivered
	// again, with an error, if a later step fails.
	OnShot func(Shot) bool
	// Progress, if set, is called after each shot. The total grows as the crawler finds pages.
	OnProgress func(done, total int)
}

// Coverage describes the pages that a pass did not capture.
type Coverage struct {
	// Truncated is set if the crawler found more pages than its limit.
	Truncated bool
	// MissingPages names, without variants, the linked pages that do not exist.
	MissingPages []shot.Name
}

// CrawledPrefix starts the name of each page that the crawler adds.
const CrawledPrefix = "auto_"

// MayBeUncrawled reports whether a missing shot may belong to a page beyond the crawler's limit.
func (c Coverage) MayBeUncrawled(name shot.Name) bool {
	return c.Truncated && strings.HasPrefix(string(name), CrawledPrefix) && !slices.Contains(c.MissingPages, name.WithVariant(""))
}

// Shot is one screenshot, or the failure to take it.
type Shot struct {
	// Name includes the variant.
	Name shot.Name
	// Route is the path that was visited.
	Route string
	// StoryFile is set for a story of Storybook.
	StoryFile string
	PNG       []byte
	// Snapshot describes PNG, but is not bound to it yet.
	Snapshot dom.Snapshot
	// Problems lists the errors that the page had, although it could be captured.
	Problems []record.PageProblem
	// EarlierFrames is set if the page never gave two equal frames in a row. It holds those just before PNG.
	EarlierFrames [][]byte
	Err           error
	// Missing is set if Err is because the site has no page at any of the routes.
	Missing bool
	// Retake retakes the shot, and is valid only during Took. It uses a new page, unless the flow has
	// written to the server, since a replay would write again.
	Retake func() Shot
}
