package browser

import (
	"maps"
	"net/url"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"redline/capture/stylesheet"
)

// styleCache holds what the tabs of one pass have read of the site's style sheets.
type styleCache struct {
	parsed stylesheet.Cache
	// foreignTexts holds the text of each sheet from another origin, by URL.
	foreignTexts sync.Map
}

// isStyleSource reports whether the response to request may hold style rules.
func isStyleSource(request playwright.Request) bool {
	return request.ResourceType() == "stylesheet" || request.ResourceType() == "document"
}

func (n *networkTracker) recordStyleSource(response playwright.Response) {
	if isStyleSource(response.Request()) {
		n.styleSources[findFirstURL(response.Request())] = response
		n.styleSources[response.URL()] = response
	}
}

// findFirstURL returns the URL before any redirect, by which the page knows a sheet.
func findFirstURL(request playwright.Request) string {
	if earlier := request.RedirectedFrom(); earlier != nil {
		return findFirstURL(earlier)
	}
	return request.URL()
}

// getStyleSources omits an unfinished response, since reading its body would block.
func (n *networkTracker) getStyleSources() map[string]playwright.Response {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	sources := maps.Clone(n.styleSources)
	maps.DeleteFunc(sources, func(_ string, response playwright.Response) bool { return !n.isSourceFinished[response.Request()] })
	return sources
}

// styleLoader implements stylesheet.Loader for a tab.
type styleLoader struct{ tab *tab }

func (l styleLoader) ReadResponse(address string) string {
	response := l.tab.network.getStyleSources()[address]
	if response == nil {
		return ""
	}
	defer l.tab.startWatchdog()()
	text, _ := response.Text() // the rules then have no lines
	return text
}

// FetchSourceMap requests only the site's own origin, since a browser would request no source map at all.
func (l styleLoader) FetchSourceMap(address string) string {
	if !l.isOwnOrigin(address) {
		return ""
	}
	options := playwright.APIRequestContextGetOptions{MaxRedirects: new(0), Timeout: toMilliseconds(longPollTimeout)}
	response, err := l.tab.page.Context().Request().Get(address, options)
	if err != nil {
		return ""
	}
	defer func() { _ = response.Dispose() }() // fails only if the tab is closed
	text, _ := response.Text()
	return text
}

func (l styleLoader) isOwnOrigin(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && formatOrigin(parsed) == formatOrigin(l.tab.base)
}

// readForeignSheets returns the text of the sheets from other origins, whose rules a script cannot read.
func (l styleLoader) readForeignSheets() map[string]string {
	texts := map[string]string{}
	for address, response := range l.tab.network.getStyleSources() {
		if response.Request().ResourceType() != "stylesheet" || l.isOwnOrigin(response.URL()) {
			continue
		}
		cached, found := l.tab.styles.foreignTexts.Load(address)
		if !found {
			cached = l.ReadResponse(address)
		}
		if text := cached.(string); text != "" && len(text) <= stylesheet.MaxSize {
			l.tab.styles.foreignTexts.Store(address, text)
			texts[address] = text
		}
	}
	return texts
}

func (t *tab) newStyleLocator() stylesheet.Locator {
	return stylesheet.Locator{Root: t.Root, Loader: styleLoader{t}, Cache: &t.styles.parsed}
}
