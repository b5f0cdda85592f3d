package seed

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// maxPages limits the search of a paginated list.
const maxPages = 100

// nextPageFields are where Django REST framework, JSON:API, Laravel, HAL and OData name a list's next page.
var nextPageFields = [][]string{
	{"next"}, {"links", "next"}, {"links", "next", "href"}, {"next_page_url"}, {"_links", "next", "href"}, {"@odata.nextLink"},
}

var nextLinkPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<([^>]*)>[^<]*;\s*rel="?next\b`) })

// findNextPage returns the URL of a list's next page, or nil.
func (resp response) findNextPage(body any) *url.URL {
	var candidates []string
	if match := nextLinkPattern().FindStringSubmatch(strings.Join(resp.links, ",")); match != nil {
		candidates = append(candidates, match[1])
	}
	for _, fields := range nextPageFields {
		value, _ := lookupPath(body, fields)
		if text, isText := value.(string); isText {
			candidates = append(candidates, text)
		}
	}
	for _, text := range candidates {
		// Only the query is taken, so a reply cannot lead to another host or resource. A server behind a
		// proxy names the wrong host anyway.
		if next, err := url.Parse(text); err == nil && next.RawQuery != "" && next.RawQuery != resp.finalURL.RawQuery {
			page := *resp.finalURL
			page.RawQuery = next.RawQuery
			return &page
		}
	}
	return nil
}
