package seed

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"redline/capture/site"
)

// servePagedList serves a list with one user on each page. NEXT in a header or body leads to the following page.
func servePagedList(t *testing.T, pages int, link, body string) API {
	httpServer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || r.URL.Path != "/users" {
			_, _ = fmt.Fprint(w, `{"id": "made"}`)
			return
		}
		page, _ := strconv.Atoi(r.FormValue("page"))
		next := ""
		if page+1 < pages {
			next = fmt.Sprint("http://behind-a-proxy.invalid/v1/users?page=", page+1)
		}
		fill := strings.NewReplacer("NEXT", next, "LIST", fmt.Sprintf(`[{"id": %d, "name": "user %[1]d"}]`, page))
		w.Header().Set("Link", fill.Replace(link))
		_, _ = fmt.Fprint(w, fill.Replace(body))
	}))
	t.Cleanup(httpServer.Close)
	base, _ := url.Parse(httpServer.URL)
	return API{Base: base}
}

func newFindOrCreateCalls(name string) []site.Call {
	call := newPostCall("user", "/users", "{}")
	call.Find = site.Lookup{Path: "/users", Where: map[string]string{"name": name}}
	return []site.Call{call}
}

func TestFindReadsEveryPageOfAList(t *testing.T) {
	for _, test := range [][2]string{
		{`</users?page=0>; rel="prev", <NEXT>; rel="next", </users?page=9>; rel="last"`, "LIST"},
		{"", `{"count": 3, "next": "NEXT", "results": LIST}`},
		{"", `{"data": LIST, "links": {"next": "NEXT"}}`},
		{"", `{"data": LIST, "links": {"next": {"href": "NEXT"}}}`},
		{"", `{"data": LIST, "next_page_url": "NEXT"}`},
		{"", `{"_embedded": {"users": LIST}, "_links": {"next": {"href": "NEXT"}}}`},
		{"", `{"value": LIST, "@odata.nextLink": "NEXT"}`},
	} {
		for name, expected := range map[string]string{"user 2": "2", "nobody": "made"} {
			replies, err := Run(t.Context(), servePagedList(t, 3, test[0], test[1]), newFindOrCreateCalls(name), nil)
			if err != nil {
				t.Fatal(test, err)
			}
			assertFilled(t, replies.Fill, "{{user.id}}", expected)
		}
	}
}

func TestAListOverThePageLimitIsAnError(t *testing.T) {
	_, err := Run(t.Context(), servePagedList(t, maxPages+1, "<NEXT>; rel=next", "LIST"), newFindOrCreateCalls("nobody"), nil)
	assertErrorContains(t, err, "GET /users has no match in its first 100 pages")
}
