package browser

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"redline/capture/dom"
	"redline/capture/site"
)

//go:embed page/*.js
var scripts embed.FS

// scriptNames lists the files in page, in the order in which they run.
var scriptNames = []string{
	"basics", "boxes", "overrides", "clock", "work", "motion", "visibility", "reveals", "scrollers", "settle",
	"masks", "expand", "arrange", "tiles", "links", "problems", "storybook", "start",
}

// scriptOptions is the argument of the script that is injected into each frame.
type scriptOptions struct {
	Now          int64     `json:"now"`
	MaxImageSide int       `json:"maxImageSide"`
	Storage      []storage `json:"storage"`
	SigningIn    bool      `json:"signingIn"`
	Stories      bool      `json:"stories"`
	Chromium     bool      `json:"chromium"`
}

func (s scriptOptions) buildScript() string {
	var script strings.Builder
	script.WriteString("((setup) => {\n'use strict';\nif (window.__redline) return;\n")
	script.WriteString(dom.BuildScript())
	for _, name := range scriptNames {
		text, _ := scripts.ReadFile("page/" + name + ".js")
		script.Write(text)
	}
	argument, _ := json.Marshal(s)
	return fmt.Sprintf("%s})(%s);", script.String(), argument)
}

// tab is a page with cookies, storage and a cache of its own.
type tab struct {
	*visit
	// ctx is cancelled, with the cause, when the tab closes.
	ctx     context.Context
	cancel  context.CancelCauseFunc
	close   func()
	variant browserVariant
	page    playwright.Page
	network *networkTracker
	// devTools is opened by the first openDevTools.
	devTools playwright.CDPSession
	// fullPage is set if more than the viewport will be shown.
	fullPage bool
	// reveals is set while the page settles for, and takes, a screenshot of more than the viewport.
	reveals bool
	// submitted is set once a login form has been left.
	submitted bool
	// interacting is set from a flow's first click or key.
	interacting bool
	round       int
	// unresponsive holds the frames in which a command failed or timed out.
	unresponsive map[playwright.Frame]bool
}

// newContext returns a browser context that has the session's cookies.
func (v *visit) newContext(l browserVariant, s session) (playwright.BrowserContext, error) {
	options := l.buildContextOptions(v.Profile)
	if s.file != "" {
		options.StorageStatePath = &s.file
	} else if len(s.cookies) > 0 {
		options.StorageState = playwright.StorageState{Cookies: s.cookies, Origins: []playwright.Origin{}}.ToOptionalStorageState()
	}
	if v.user != nil {
		password, _ := v.user.Password()
		options.HttpCredentials = &playwright.HttpCredentials{Username: v.user.Username(), Password: password, Origin: new(formatOrigin(v.base))}
	}
	browserContext, err := l.browsers[int(v.tabCount.Add(1))%len(l.browsers)].NewContext(options)
	if err != nil {
		return nil, fmt.Errorf("the browser cannot open a page: %s", v.describeError(err))
	}
	browserContext.SetDefaultTimeout(*toMilliseconds(v.Profile.Timeout))
	return browserContext, nil
}

func (v *visit) newTab(ctx context.Context, l browserVariant, s session) (*tab, error) {
	if err := ctx.Err(); err != nil {
		return nil, context.Cause(ctx)
	}
	browserContext, err := v.newContext(l, s)
	if err != nil {
		return nil, err
	}
	t := &tab{visit: v, variant: l, unresponsive: map[playwright.Frame]bool{}}
	t.ctx, t.cancel = context.WithCancelCause(ctx)
	t.close = sync.OnceFunc(func() {
		t.cancel(nil)
		_ = browserContext.Close() // fails only if the browser has exited
	})
	script := scriptOptions{
		Now:          v.Profile.Now.UnixMilli(),
		MaxImageSide: maxImageSide,
		Storage:      s.storage,
		SigningIn:    s.signingIn,
		Stories:      v.storybook != nil,
		Chromium:     l.Engine == site.Chromium,
	}.buildScript()
	if err = browserContext.AddInitScript(playwright.Script{Content: &script}); err == nil {
		t.page, err = browserContext.NewPage()
	}
	if err != nil {
		defer t.close()
		return nil, fmt.Errorf("the browser cannot open a page: %w", t.simplifyError(err))
	}
	// Playwright never answers for a page whose context is closed while it opens.
	context.AfterFunc(t.ctx, t.close)
	t.network = watchNetwork(t.page, formatOrigin(v.base), v.Profile.Timeout, s.signingIn)
	t.page.OnCrash(func(playwright.Page) { t.cancel(errors.New("the page crashed")) })
	return t, nil
}

// openDevTools returns the tab's session of Chromium's DevTools protocol.
func (t *tab) openDevTools() (_ playwright.CDPSession, err error) {
	if t.devTools == nil {
		t.devTools, err = t.page.Context().NewCDPSession(t.page)
	}
	return t.devTools, err
}

// simplifyError returns the cause of the tab's cancellation, or else a short form of err.
func (t *tab) simplifyError(err error) error {
	switch {
	case err == nil:
		return nil
	case t.ctx.Err() != nil:
		return context.Cause(t.ctx)
	}
	return errors.New(t.describeError(err))
}

// startWatchdog cancels the tab unless the returned function is called within the timeout. Playwright has none for scripts.
func (t *tab) startWatchdog() func() bool {
	return time.AfterFunc(t.Profile.Timeout, func() { t.cancel(fmt.Errorf("the page did not respond for %s", t.Profile.Timeout)) }).Stop
}

// runCommand runs one of the commands in page/start.js.
func runCommand[Reply any](t *tab, frame playwright.Frame, command string, argument any) (reply Reply, err error) {
	sent, _ := json.Marshal(argument)
	type outcome struct {
		value any
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := frame.Evaluate(fmt.Sprintf("window.__redline?.run(%q, %s)", command, quoteJSON(string(sent))))
		done <- outcome{value, err}
	}()
	var timeout <-chan time.Time
	if frame == t.page.MainFrame() {
		defer t.startWatchdog()()
	} else {
		timeout = time.After(longPollTimeout)
	}
	select {
	case result := <-done:
		if text, answered := result.value.(string); answered {
			return reply, json.Unmarshal([]byte(text), &reply)
		} else if result.err == nil {
			return reply, errNoScript
		}
		return reply, result.err
	case <-timeout:
		return reply, errNoScript
	case <-t.ctx.Done():
		return reply, context.Cause(t.ctx)
	}
}

var errNoScript = errors.New("the page runs no scripts")

func quoteJSON(text string) []byte {
	quoted, _ := json.Marshal(text)
	return quoted
}

// listFrames returns the responsive frames that have a document, the main one first.
func (t *tab) listFrames() []playwright.Frame {
	frames := []playwright.Frame{t.page.MainFrame()}
	for _, frame := range t.page.Frames() {
		if frame != frames[0] && frame.URL() != "" && !strings.HasPrefix(frame.URL(), "chrome-") && !t.unresponsive[frame] {
			frames = append(frames, frame)
		}
	}
	return frames
}

// settlePage advances the page's clock by duration, or by the load time in a new document, and waits
// for the requests and work that this starts.
func (t *tab) settlePage(duration time.Duration) error { return t.settleFrames(duration, 0) }

// settleFrames is settlePage for the frames of listFrames from firstIndex on.
func (t *tab) settleFrames(duration time.Duration, firstIndex int) error {
	t.round++
	options := struct {
		Round    int   `json:"round"`
		Duration int64 `json:"duration"`
		FullPage bool  `json:"fullPage"`
		Reveals  bool  `json:"reveals"`
	}{t.round, duration.Milliseconds(), t.fullPage, t.reveals}
	// One slow request may use up a timeout by itself.
	deadline := time.Now().Add(3 * t.Profile.Timeout)
	for before, settled := -1, false; time.Now().Before(deadline); {
		started, err := t.network.waitForIdle(t.ctx)
		if err != nil || settled && started == before {
			return err
		}
		before = started
		settled = true
		for _, frame := range t.listFrames()[firstIndex:] {
			done, err := runCommand[bool](t, frame, "settle", options)
			switch {
			case err == nil:
				settled = settled && done
			case t.ctx.Err() == nil && isNavigationError(err):
				settled = false
			case frame != t.page.MainFrame():
				t.unresponsive[frame] = true
			case strings.HasPrefix(frame.URL(), "chrome-error:"):
				return errors.New("it led to a page that could not be loaded")
			default:
				return t.simplifyError(err)
			}
		}
	}
	return fmt.Errorf("the page did not settle in %s", 3*t.Profile.Timeout)
}

func isNavigationError(err error) bool {
	return strings.Contains(err.Error(), "context was destroyed") || strings.Contains(err.Error(), "navigat")
}

// noPageError is returned for a URL that has no page to capture.
type noPageError struct {
	status int
	// redirectURL is set for a redirect.
	redirectURL *url.URL
	message     string
}

func (r *noPageError) Error() string { return r.message }

// loadURL opens address, follows any redirect, and lets the page settle.
func (t *tab) loadURL(address *url.URL) error {
	_, err := t.page.Goto(address.String(), playwright.PageGotoOptions{WaitUntil: playwright.WaitUntilStateDomcontentloaded})
	status, mediaType := t.network.getDocumentResponse()
	switch {
	case status >= 400:
		return &noPageError{status: status, message: "answered " + formatStatus(status)}
	case err != nil && strings.Contains(err.Error(), "Download is starting"),
		err != nil && strings.Contains(err.Error(), "ERR_ABORTED") && t.ctx.Err() == nil && status == 0,
		mediaType != "" && !strings.Contains(mediaType, "html"):
		return &noPageError{message: "is not a web page"}
	case err != nil && (t.ctx.Err() != nil || status == 0 || errors.Is(err, playwright.ErrTimeout)):
		return fmt.Errorf("could not be loaded: %w", t.simplifyError(err))
	}
	if err := t.settlePage(stepSettleTime); err != nil {
		return fmt.Errorf("could not be loaded: %w", err)
	}
	return nil
}

// loadWithoutRedirect is loadURL, but returns a noPageError for a redirect to another page.
func (t *tab) loadWithoutRedirect(address *url.URL) error {
	err := t.loadURL(address)
	finalURL, parseErr := url.Parse(t.page.URL())
	if parseErr != nil || finalURL.Host == "" || isSamePage(address, finalURL) {
		return err
	}
	location := finalURL.EscapedPath() + getHashRoute(finalURL)
	if formatOrigin(finalURL) != formatOrigin(address) {
		location = formatOrigin(finalURL) + location
	}
	return &noPageError{redirectURL: finalURL, message: "redirects to " + location}
}
