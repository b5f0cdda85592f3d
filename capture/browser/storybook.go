package browser

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mxschmitt/playwright-go"

	"redline/capture/site"
	"redline/internal/shot"
)

const (
	storyIndexFile   = "index.json"
	storyPreviewFile = "iframe.html"
	// maxStoryViewportSide limits the width and height that a story may ask for, in CSS pixels.
	maxStoryViewportSide = 10_000
	maxStoryErrorLength  = 20_000
)

// errStoryDisabled is returned for a story whose parameters opt out of snapshots.
var errStoryDisabled = errors.New("the story has chromatic.disableSnapshot")

// storyViewportError is returned for a story that must be opened again in another viewport.
type storyViewportError struct{ viewport playwright.Size }

func (e *storyViewportError) Error() string {
	return fmt.Sprintf("the story needs a viewport of %d × %d", e.viewport.Width, e.viewport.Height)
}

// storybook is a running or built Storybook.
type storybook struct {
	previewURL *url.URL
	// storyFiles has the file of each story, by its ID.
	storyFiles map[string]string
}

// findStorybook returns nil unless the site has Storybook's index and preview page.
func (v *visit) findStorybook() (*storybook, error) {
	browserContext, err := v.newContext(v.variants[0], v.session)
	if err != nil {
		return nil, err
	}
	defer func() { _ = browserContext.Close() }() // fails only if the browser has exited
	directory := url.URL{Scheme: v.base.Scheme, Host: v.base.Host, Path: "/" + strings.TrimPrefix(v.base.Path, "/")}
	if path.Ext(directory.Path) == ".html" {
		directory.Path = path.Dir(directory.Path)
	}
	fetchFile := func(name string) (status int, body string) {
		options := playwright.APIRequestContextGetOptions{MaxRedirects: new(0), Timeout: toMilliseconds(v.Profile.Timeout)}
		response, err := browserContext.Request().Get(directory.JoinPath(name).String(), options)
		if err != nil {
			return http.StatusNotFound, ""
		}
		body, _ = response.Text()
		return response.Status(), body
	}

	indexStatus, index := fetchFile(storyIndexFile)
	if indexStatus != http.StatusOK && indexStatus != http.StatusInternalServerError {
		return nil, nil
	}
	// A static host may redirect iframe.html to a path without the extension.
	previewStatus, preview := fetchFile(storyPreviewFile)
	files, err := parseStoryIndex(index)
	switch {
	case previewStatus >= http.StatusBadRequest, errors.Is(err, errNotStoryIndex) && !strings.Contains(preview, "storybook-root"):
		return nil, nil
	case indexStatus != http.StatusOK:
		return nil, fmt.Errorf("the Storybook cannot list its stories: %s", cleanStoryError(v.secrets.Mask(index)))
	case err != nil:
		return nil, fmt.Errorf("%s: %w", storyIndexFile, err)
	}
	return &storybook{previewURL: directory.JoinPath(storyPreviewFile), storyFiles: files}, nil
}

var errNotStoryIndex = errors.New("it is not Storybook's list of stories")

// parseStoryIndex returns, by ID, the files of the stories that do not opt out of tests.
func parseStoryIndex(text string) (map[string]string, error) {
	var index struct {
		Entries map[string]struct {
			Type, ImportPath string
			Tags             []string
		}
	}
	if json.Unmarshal([]byte(text), &index) != nil || index.Entries == nil {
		return nil, errNotStoryIndex
	}
	// From version 8.1, a story has the tags dev and test unless it negates them. Before, it has neither.
	hasDefaultTags := false
	for _, entry := range index.Entries {
		hasDefaultTags = hasDefaultTags || slices.Contains(entry.Tags, "dev") || slices.Contains(entry.Tags, "test")
	}
	files := map[string]string{}
	for id, entry := range index.Entries {
		optsOut := slices.Contains(entry.Tags, "!test") || hasDefaultTags && !slices.Contains(entry.Tags, "test")
		if entry.Type == "story" && !optsOut {
			files[id] = strings.TrimPrefix(entry.ImportPath, "./")
		}
	}
	if len(files) == 0 {
		return nil, errors.New("it lists no stories, or only stories with the tag !test")
	}
	return files, nil
}

var ansiPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`) })

// cleanStoryError removes the colour codes from message, and limits its length.
func cleanStoryError(message string) string {
	return truncateRunes(strings.TrimSpace(ansiPattern().ReplaceAllString(message, "")), maxStoryErrorLength)
}

// buildStoryName puts a component's stories in one directory: forms-button--primary is forms-button/primary.
// An id that is no portable shot name gets a slug and a hash, since the user cannot rename its capture.
func buildStoryName(id string) shot.Name {
	name := shot.NormalizeName(strings.Replace(id, "--", "/", 1))
	if name.Validate() == nil && name.CheckPortable() == nil {
		return name
	}
	slug := strings.Map(func(char rune) rune {
		if unicode.IsLetter(char) || unicode.IsDigit(char) {
			return char
		}
		return '-'
	}, id)
	return appendKeyHash(shot.Name(strings.ToValidUTF8(slug[:min(len(slug), maxNameLength)], "")), id)
}

func (p *capturePass) buildStoryJobs() (jobs []pageJob) {
	if p.storybook == nil {
		return nil
	}
	for _, id := range slices.Sorted(maps.Keys(p.storybook.storyFiles)) {
		name := buildStoryName(id)
		if p.isExcluded(string(name), id) || slices.ContainsFunc(p.Profile.Pages, func(page site.Page) bool { return page.Name == name }) {
			continue
		}
		address := p.storybook.previewURL.ResolveReference(&url.URL{RawQuery: url.Values{"id": {id}, "viewMode": {"story"}}.Encode()})
		for _, l := range p.variants {
			jobs = append(jobs, pageJob{
				capturePass: p,
				Page:        site.Page{Name: name, Framing: p.Profile.Framing},
				variant:     l,
				addresses:   []*url.URL{address},
				story:       true,
				storyFile:   p.storybook.storyFiles[id],
			})
		}
	}
	return jobs
}

// storyState is the reply of the story command.
type storyState struct {
	IsDone, IsDisabled bool
	Error              string
	// A side of Viewport is 0 if the story does not set it.
	Viewport playwright.Size
}

// resolveViewport returns the story's viewport, with the sides of current where it sets none.
func (s storyState) resolveViewport(current playwright.Size) playwright.Size {
	return playwright.Size{
		Width:  cmp.Or(min(s.Viewport.Width, maxStoryViewportSide), current.Width),
		Height: cmp.Or(min(s.Viewport.Height, maxStoryViewportSide), current.Height),
	}
}

// loadStory opens a story, and waits until it has rendered and played. With mayResize, it returns a
// *storyViewportError for a story that asks for another viewport.
func (t *tab) loadStory(address *url.URL, mayResize bool) error {
	if err := t.loadURL(address); err != nil {
		return fmt.Errorf("the story %w", err)
	}
	var story storyState
	viewport := *t.variant.device.Viewport
	needsResize := func() bool { return mayResize && story.resolveViewport(viewport) != viewport }
	pollCount := 0
	finished, err := t.waitUntil(t.Profile.Timeout, func() (_ bool, err error) {
		pollCount++
		story, err = runCommand[storyState](t, t.page.MainFrame(), "story", nil)
		return story.IsDone || story.IsDisabled || story.Error != "" || needsResize(), err
	})
	switch {
	case err != nil:
		return err
	case story.IsDisabled:
		return errStoryDisabled
	case needsResize():
		return &storyViewportError{viewport: story.resolveViewport(viewport)}
	case story.Error != "":
		return fmt.Errorf("the story failed: %s", cleanStoryError(t.secrets.Mask(story.Error)))
	case !finished:
		return fmt.Errorf("the story did not render in %s", t.Profile.Timeout)
	case pollCount > 1:
		return t.settlePage(stepSettleTime)
	}
	return nil
}
