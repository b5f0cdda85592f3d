package browser

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/mxschmitt/playwright-go"
)

const (
	// longPollTimeout is how long a script's request may stay open or repeat before it counts as a long poll.
	longPollTimeout = 5 * time.Second
	// streamTimeout is the time that a stream gets for its first message.
	streamTimeout = 300 * time.Millisecond
)

// networkTracker tracks a tab's requests. Playwright calls it on the goroutine that reads from the
// driver, so its handlers must not block.
type networkTracker struct {
	origin    string
	timeout   time.Duration
	signingIn bool
	changed   chan struct{}

	mutex sync.Mutex
	networkState
}

// networkState is the tab's network activity since it was opened or reset.
type networkState struct {
	open map[playwright.Request]*request
	// polls holds the keys of requests that are no longer waited for.
	polls map[string]bool
	// startedCount counts requests that are waited for.
	startedCount   int
	streamDeadline time.Time
	// status and mediaType are those of the main frame's document.
	status    int
	mediaType string
	// wrote is set by a request that may have changed something on the server.
	wrote, signedOut bool
	// leftOrigin is set once a frame has navigated to another origin.
	leftOrigin bool
	// failures holds the resources of the current document that could not be loaded.
	failures []resourceFailure
	// styleSources holds the documents and style sheets by URL, and isSourceFinished marks those with a complete body.
	styleSources     map[string]playwright.Response
	isSourceFinished map[playwright.Request]bool
}

func newNetworkState() networkState {
	return networkState{
		open:             map[playwright.Request]*request{},
		polls:            map[string]bool{},
		styleSources:     map[string]playwright.Response{},
		isSourceFinished: map[playwright.Request]bool{},
	}
}

type request struct {
	// key is equal for the repeated requests of one poll.
	key     string
	address *url.URL
	timeout time.Duration
	// required is set for the site's own resources, without which a screenshot would be wrong.
	required bool
}

func watchNetwork(page playwright.Page, origin string, timeout time.Duration, signingIn bool) *networkTracker {
	n := &networkTracker{
		origin:       origin,
		timeout:      timeout,
		signingIn:    signingIn,
		changed:      make(chan struct{}, 1),
		networkState: newNetworkState(),
	}
	end := func(r playwright.Request) { n.updateState(func() { delete(n.open, r) }) }
	page.OnRequest(func(r playwright.Request) { n.updateState(func() { n.handleRequest(r) }) })
	page.OnRequestFinished(func(r playwright.Request) {
		n.updateState(func() { n.isSourceFinished[r] = isStyleSource(r) })
		end(r)
	})
	page.OnRequestFailed(func(r playwright.Request) {
		n.updateState(func() { n.recordRequestFailure(r) })
		end(r)
	})
	page.OnConsole(func(message playwright.ConsoleMessage) { n.updateState(func() { n.recordFontFailure(message.Text()) }) })
	page.OnResponse(func(r playwright.Response) { n.updateState(func() { n.handleResponse(r, page.MainFrame()) }) })
	page.OnWebSocket(func(playwright.WebSocket) { n.updateState(n.trackStream) })
	// No event reports the end of a detached frame's requests.
	page.OnFrameDetached(func(frame playwright.Frame) { n.updateState(func() { n.dropFrameRequests(frame, nil) }) })
	return n
}

func (n *networkTracker) updateState(change func()) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	change()
	select {
	case n.changed <- struct{}{}:
	default:
	}
}

func (n *networkTracker) trackStream() {
	if n.streamDeadline.IsZero() {
		n.streamDeadline = time.Now().Add(streamTimeout)
	}
}

func (n *networkTracker) dropFrameRequests(frame playwright.Frame, except playwright.Request) {
	for r := range n.open {
		if r != except && r.Frame() == frame {
			delete(n.open, r)
		}
	}
}

func (n *networkTracker) handleRequest(r playwright.Request) {
	address, err := url.Parse(r.URL())
	if err != nil || !strings.HasPrefix(address.Scheme, "http") {
		return
	}
	n.wrote = n.wrote || isWriteRequest(r)
	n.signedOut = n.signedOut || isServerCall(r) && isSignOut(formatRoute(address))
	n.leftOrigin = n.leftOrigin || r.IsNavigationRequest() && formatOrigin(address) != n.origin
	entry := &request{key: r.URL(), address: address, timeout: longPollTimeout}
	switch r.ResourceType() {
	case "eventsource":
		n.trackStream()
		return
	case "media", "ping", "beacon", "websocket", "manifest", "prefetch", "other":
		return
	case "fetch", "xhr":
		body, _ := r.PostData()
		entry.key = strings.Join(strings.FieldsFunc(r.Method()+r.URL()+body, unicode.IsDigit), "")
		if slices.ContainsFunc([]string{"transport=polling", "/xhr_streaming", "longpoll", "long-poll", "/cometd", "/message-bus/", "/listen/channel"},
			func(mark string) bool { return strings.Contains(strings.ToLower(r.URL()), mark) }) {
			entry.key = address.Path
			entry.timeout = streamTimeout
		} else if n.signingIn && isWriteRequest(r) {
			// A slow login must not be reported as rejected.
			entry.timeout = n.timeout
		}
	default:
		entry.required = formatOrigin(address) == n.origin || r.IsNavigationRequest() && r.Frame() != nil && r.Frame().ParentFrame() == nil
		if entry.required {
			entry.timeout = n.timeout
		}
	}
	if !n.polls[entry.key] {
		n.open[r] = entry
		n.startedCount++
	}
}

func (n *networkTracker) handleResponse(r playwright.Response, main playwright.Frame) {
	mediaType, _, _ := strings.Cut(strings.ToLower(r.Headers()["content-type"]), ";")
	if requested := r.Request(); requested.IsNavigationRequest() && r.Status()/100 != 3 && r.Status() != 204 {
		n.dropFrameRequests(requested.Frame(), requested)
		if requested.Frame() == main {
			n.failures = nil
			n.status = r.Status()
			n.mediaType = strings.TrimSpace(mediaType)
		}
	}
	n.recordResponseFailure(r, mediaType)
	n.recordStyleSource(r)
	entry := n.open[r.Request()]
	switch {
	case entry == nil:
	case mediaType == "text/event-stream" || mediaType == "multipart/x-mixed-replace" || mediaType == "application/x-ndjson":
		entry.timeout = streamTimeout
		entry.required = false
	case isServerCall(r.Request()) && !entry.required && (r.Status() >= 400 || r.Status() == 204):
		// Chromium never ends a request whose body is not read.
		delete(n.open, r.Request())
	}
}

// isServerCall distinguishes documents and API requests from static resources.
func isServerCall(r playwright.Request) bool {
	return slices.Contains([]string{"document", "fetch", "xhr"}, r.ResourceType())
}

// isWriteRequest reports whether a request may change something on the server.
func isWriteRequest(r playwright.Request) bool {
	address, err := url.Parse(r.URL())
	isSafeMethod := slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, r.Method())
	return isServerCall(r) && (!isSafeMethod || err == nil && isDestructive(formatRoute(address)))
}

// waitForIdle waits until only polls and streams are open, and returns startedCount.
func (n *networkTracker) waitForIdle(ctx context.Context) (int, error) {
	since := map[string]time.Time{}
	for {
		wait, started, err := n.computeIdleWait(since)
		if wait <= 0 || err != nil {
			return started, err
		}
		select {
		case <-n.changed:
		case <-time.After(wait):
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		}
	}
}

// computeIdleWait returns the time until the next request times out, or 0 if the network is idle.
func (n *networkTracker) computeIdleWait(since map[string]time.Time) (wait time.Duration, started int, err error) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	wait = time.Until(n.streamDeadline)
	for r, entry := range n.open {
		if since[entry.key].IsZero() {
			since[entry.key] = time.Now()
		}
		switch left := entry.timeout - time.Since(since[entry.key]); {
		case left > 0 && (wait <= 0 || left < wait):
			wait = left
		case left > 0:
		case entry.required:
			return 0, 0, fmt.Errorf("%s was still loading after %s", entry.address.EscapedPath(), n.timeout)
		default:
			n.polls[entry.key] = true
			delete(n.open, r)
		}
	}
	return wait, n.startedCount, nil
}

// getDocumentResponse returns the status and media type of the page.
func (n *networkTracker) getDocumentResponse() (status int, mediaType string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.status, n.mediaType
}

func (n *networkTracker) stayedOnOrigin() bool {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return !n.leftOrigin
}

// getSideEffects reports whether the tab's requests may have written to the server or signed out.
func (n *networkTracker) getSideEffects() (wrote, signedOut bool) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.wrote, n.signedOut
}
