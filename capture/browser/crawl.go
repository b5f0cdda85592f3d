package browser

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"redline/capture/site"
	"redline/internal/shot"
)

const (
	// A label that is longer than this is a headline, and not a command.
	maxCommandLabelLength = 40
	// maxAttemptsPerPage bounds the links that may turn out to be redirects, files or broken.
	maxAttemptsPerPage = 5
)

// link is an anchor element, as page/links.js describes it.
type link struct {
	Address string
	Labels  []string
	// Marks are the ids and classes of the link and its icon.
	Marks string
	// Acts is set for a download, or a link that sends a form or asks to confirm.
	Acts bool
}

func (l link) isUnsafe() bool {
	return l.Acts || isSignOut(l.Marks) || slices.ContainsFunc(l.Labels, func(label string) bool {
		return len([]rune(strings.Join(strings.Fields(label), " "))) <= maxCommandLabelLength && isDestructive(label)
	})
}

// crawler searches breadth-first, and sorts each level by page key, so that the result does not depend
// on response order.
type crawler struct {
	*capturePass
	mutex sync.Mutex
	// found has the addresses of the next level, by their routes.
	found map[string]*url.URL
	// seen has page keys, and banned has the routes of unsafe links.
	seen, banned map[string]bool
	// gone has the names of the links that led to no page.
	gone []shot.Name
}

func newCrawler(p *capturePass) *crawler {
	return &crawler{capturePass: p, found: map[string]*url.URL{}, seen: map[string]bool{}, banned: map[string]bool{}}
}

// stripAnchor drops the credentials, and a fragment that is not a hash route.
func stripAnchor(address url.URL) *url.URL {
	address.User = nil
	if getHashRoute(&address) == "" {
		address.Fragment = ""
		address.RawFragment = ""
	}
	return &address
}

// markSeen keeps address from being crawled.
func (c *crawler) markSeen(address *url.URL) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if formatOrigin(address) == formatOrigin(c.base) {
		c.seen[computePageKey(address)] = true
	}
}

func (c *crawler) enqueueLinks(links ...link) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, l := range links {
		address, err := c.base.Parse(l.Address)
		if err != nil || !c.containsURL(address) {
			continue
		}
		address = stripAnchor(*address)
		if route := formatRoute(address); l.isUnsafe() || isDestructive(route) {
			c.banned[route] = true
		} else if !isDownload(address.Path) && !c.isExcluded(c.listPathForms(address)...) {
			c.found[route] = address
		}
	}
}

// listPathForms returns the forms of address that an except glob may match.
func (c *crawler) listPathForms(address *url.URL) []string {
	return []string{
		address.Path,
		computePageKey(address),
		computePageKey(c.stripMount(*address)),
		strings.TrimPrefix(getHashRoute(address), "#"),
	}
}

// collectLinks enqueues the links of the tab's page.
func (c *crawler) collectLinks(t *tab) error {
	if finalURL, err := url.Parse(t.page.URL()); err == nil {
		c.markSeen(finalURL) // it may have gained a hash route
	}
	links, err := runCommand[[]link](t, t.page.MainFrame(), "links", nil)
	c.enqueueLinks(links...)
	return t.simplifyError(err)
}

func isDownload(file string) bool {
	return shot.IsImage(file) || slices.Contains(strings.Fields(`.pdf .zip .gz .tgz .tar .rar .7z .dmg .exe .msi .pkg .deb .apk .iso .csv .tsv .xls .xlsx .doc .docx .ppt
		.pptx .txt .xml .rss .atom .json .ics .svg .ico .avif .mp3 .mp4 .mov .webm .wav .css .woff .woff2`), strings.ToLower(path.Ext(file)))
}

// isExcluded reports whether an except glob matches one of paths, or a parent directory.
func (v *visit) isExcluded(paths ...string) bool {
	return slices.ContainsFunc(v.Profile.Crawl.Except, func(glob string) bool {
		glob = strings.Trim(glob, "/")
		return slices.ContainsFunc(paths, func(file string) bool {
			trimmed := strings.Trim(file, "/")
			return file != "" && (doublestar.MatchUnvalidated(glob, trimmed) || glob != "" && doublestar.MatchUnvalidated(glob+"/**", trimmed))
		})
	})
}

// takeNextLevel returns one address for each page that was found since the last call, and not seen before.
func (c *crawler) takeNextLevel() (addresses []*url.URL) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, address := range slices.SortedFunc(maps.Values(c.found), func(a, b *url.URL) int {
		return cmp.Or(
			cmp.Compare(computePageKey(a), computePageKey(b)),
			cmp.Compare(a.RawQuery, b.RawQuery),
			cmp.Compare(formatRoute(a), formatRoute(b)),
		)
	}) {
		if !c.seen[computePageKey(address)] && !c.banned[formatRoute(address)] {
			c.seen[computePageKey(address)] = true
			addresses = append(addresses, address)
		}
	}
	clear(c.found)
	return addresses
}

// crawlPages captures the pages that are not listed. The links of the listed ones are enqueued already.
func (c *crawler) crawlPages() (truncated bool) {
	limit := c.Profile.Crawl.Limit
	var queue []*url.URL
	start := stripAnchor(*c.base)
	hasStartPage := c.static == nil || c.static.hasFile("index.html")
	if hasStartPage && !c.seen[computePageKey(start)] && (len(c.Profile.Pages) == 0 || !c.isExcluded(computePageKey(start))) {
		c.markSeen(start)
		queue = append(queue, start)
	}
	remainingPages := max(limit, 1)
	remainingAttempts := maxAttemptsPerPage * (limit + 1)
	for first := true; c.ctx.Err() == nil; first = false {
		if len(queue) == 0 {
			queue = c.takeNextLevel()
		}
		if len(queue) == 0 && c.static != nil {
			c.enqueueLinks(c.static.listPages()...)
			queue = c.takeNextLevel()
		}
		if len(queue) == 0 || remainingPages == 0 || remainingAttempts <= 0 {
			break
		}
		batch := queue[:min(len(queue), remainingPages)]
		queue = queue[len(batch):]
		remainingAttempts -= len(batch)
		captured := make([]bool, len(batch))
		c.addToTotal(len(batch))
		c.runParallel(len(batch), func(i int) { captured[i] = c.captureIfPage(batch[i], first && len(c.Profile.Pages) == 0) })
		for _, isPage := range captured {
			if isPage {
				remainingPages--
			}
		}
	}
	return limit > 0 && len(queue) > 0
}

// captureIfPage captures address, and reports whether it is a page. If required is set, a missing page gives failed shots.
func (c *crawler) captureIfPage(address *url.URL, required bool) bool {
	defer c.addToTotal(-1)
	key := c.secrets.Mask(computePageKey(c.stripMount(*address)))
	r := pageJob{
		capturePass: c.capturePass,
		variant:     c.variants[0],
		Page:        site.Page{Name: buildCrawledName(key), Framing: c.Profile.Framing},
		addresses:   []*url.URL{address},
	}
	if slices.ContainsFunc(c.Profile.Pages, func(page site.Page) bool { return strings.EqualFold(string(page.Name), string(r.Name)) }) {
		r.Name = appendKeyHash(r.Name, key)
	}
	t, err := r.openPage()
	if noPage := (*noPageError)(nil); errors.As(err, &noPage) {
		redirected := noPage.redirectURL != nil && c.containsURL(noPage.redirectURL)
		if redirected {
			c.enqueueLinks(link{Address: noPage.redirectURL.String()})
		}
		if redirected || !required && noPage.status < http.StatusInternalServerError && noPage.status != http.StatusTooManyRequests {
			c.mutex.Lock()
			defer c.mutex.Unlock()
			c.gone = append(c.gone, r.Name)
			return false
		}
	}
	for _, l := range c.variants[1:] {
		other := r
		other.variant = l
		c.deferJob(other)
	}
	c.addToTotal(len(r.listPendingShots()))
	r.takeShots(t, err, c)
	return true
}
