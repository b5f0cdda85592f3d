// Package site describes a website to capture, and the results. It has no browser dependency, so that
// reviewing needs none.
package site

import (
	"encoding/json"
	"net/url"
	"strings"
	"time"

	"redline/internal/shot"
)

// Profile configures the capture of a site. Its strings may contain {{secrets.NAME}} and {{step.field}}.
type Profile struct {
	// At most one of URL and Folder is set. Folder is a static site or a Storybook build.
	URL, Directory string
	// Server is the address of a remote Playwright server, or "" for a browser on this machine.
	Server   string
	Variants []Variant
	Pages    []Page
	Crawl    Crawl
	// Framing is the default for pages and screenshot steps.
	Framing
	// Now is the initial time of the page's clock.
	Now              time.Time
	TimeZone, Locale string
	// Timeout is how long one navigation, step or request may take.
	Timeout time.Duration
	Login   Login
	// Seed runs first, and AfterSeed then triggers jobs and waits for them.
	Seed, AfterSeed []Call
	// SeedSites are the addresses besides URL that may be seeded when two releases are compared.
	SeedSites []string
	// Up starts the site from a checkout, and Down stops it.
	Up, Down string
}

// DefaultProfile is the profile of a project that has none.
func DefaultProfile() Profile {
	return Profile{
		Variants: []Variant{{Name: Desktop, Engine: Chromium, Device: Desktop, Scheme: Light}},
		Crawl:    Crawl{Limit: 50},
		Framing:  Framing{Area: FullPage},
		Now:      time.Date(2026, time.January, 15, 10, 30, 0, 0, time.UTC),
		TimeZone: "UTC", Locale: "en-US", Timeout: 30 * time.Second,
	}
}

// Engine is a kind of browser.
type Engine string

// The engines.
const (
	Chromium Engine = "chromium"
	Firefox  Engine = "firefox"
	WebKit   Engine = "webkit"
)

// Scheme is the value of prefers-color-scheme.
type Scheme string

// The schemes.
const (
	Light Scheme = "light"
	Dark  Scheme = "dark"
)

// Redline's own devices. Any other is one of Playwright's presets, such as "iPhone 15".
const (
	Desktop = "desktop"
	Tablet  = "tablet"
	Phone   = "phone"
)

// Variant is a browser, device and colour scheme to capture every page in. Each has a name, so that a
// check of other captures does not report these shots as removed.
type Variant struct {
	Name   shot.Variant
	Engine Engine
	Device string
	Scheme Scheme
	// Width, Height and Scale replace the device's own where they are not 0.
	Width, Height int
	Scale         float64
}

// Area is how much of a page a screenshot holds.
type Area string

// The areas.
const (
	FullPage Area = "page"
	Viewport Area = "viewport"
)

// Framing selects what a screenshot shows. That of a page or step includes the inherited values.
type Framing struct {
	Area Area
	// Element, if set, is the selector of the one element to show instead.
	Element string
	// Mask selectors are painted over, and Hide selectors are made invisible.
	Mask, Hide []string
}

// ExceedsViewport reports whether the screenshot may show what is outside the viewport.
func (f Framing) ExceedsViewport() bool { return f.Area != Viewport || f.Element != "" }

// Page is a shot or, with screenshot steps, a flow whose shots are in the directory Name.
type Page struct {
	Name shot.Name
	// Routes are tried in order, and the first that does not redirect is used.
	Routes []string
	Steps  []Step
	Framing
	// SignedOut pages are visited without the login.
	SignedOut bool
}

// Action is what a step does.
type Action string

// The verbs.
const (
	Click      Action = "click"
	Fill       Action = "fill"
	Press      Action = "press"
	Hover      Action = "hover"
	Scroll     Action = "scroll"
	Wait       Action = "wait"
	Screenshot Action = "screenshot"
)

// Step is one action on a page.
type Step struct {
	// Line is its line number in redline.yaml.
	Line   int
	Action Action
	// Target is a selector, the key for Press, or the name for Screenshot.
	Target string
	// Text is what Fill types, or chooses in a drop-down.
	Text string
	// With no Target, Scroll goes to Offset pixels from the top, and Wait lasts for Pause.
	Offset int
	Pause  time.Duration
	// Framing applies only to Screenshot.
	Framing
}

// Crawl bounds the search for pages that are not listed.
type Crawl struct {
	// Limit is the maximum number of pages to add. 0 disables the crawler.
	Limit int
	// Except lists globs of paths to exclude.
	Except []string
}

// Login is done once, and every page then starts from its cookies and storage.
type Login struct {
	// Route is the form's page, and Steps fill it in.
	Route string
	Steps []Step
	// State is a file of saved browser state, in Playwright's format.
	State string
	// TokenJS is an expression that reads the API's token from the signed-in page.
	TokenJS string
}

// Call is one request to the site's API.
type Call struct {
	Line int
	// Name identifies its response in later references.
	Name   string
	Method string
	// Path is "" for a call that only finds or only waits.
	Path    string
	Headers map[string]string
	Body    json.RawMessage
	// Find, if it has a path, looks for a record to use instead of making the call.
	Find Lookup
	// DropOn422 lists fields of Body to omit in a retry after status 422.
	DropOn422 []string
	// Until, if it has a path, is polled after the call until it has a match.
	Until Lookup
}

// Lookup is a GET whose reply is searched for a record.
type Lookup struct {
	Path string
	// Where holds the values that the record's fields must have.
	Where map[string]string
	// Timeout limits the polling of Until. 0 means the profile's timeout.
	Timeout time.Duration
}

// BasePath returns the base path of a site whose address ends in a slash, as a preview build's often
// does. Otherwise it returns "".
func BasePath(address *url.URL) string {
	if basePath, found := strings.CutSuffix(address.Path, "/"); found {
		return basePath
	}
	return ""
}
