package browser

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"redline/capture/site"
	"redline/internal/shot"
)

func TestTheCrawlerAddsPagesAndNothingElse(t *testing.T) {
	t.Parallel()
	forbidden := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was requested", r.URL) })
	mux := newPageMux(map[string]string{
		"/": `<a href=/listed/>a</a> <a href=/old>b</a> <a href=/new?from=home#top>c</a> <a href=/moved>d</a> <a href=/broken>e</a> <a href=/data>f</a> <a href=/export>g</a>
			<a href=/failing>h</a> <a href="#/users">i</a> <a href=mailto:a@b>j</a> <a href=` + startServer(t, forbidden) + `>k</a> <a href=/no/Log_Out>l</a> <a href=/no/1>Sign out</a> <a href=/no/1></a>
			<a href=/no/2><i class="fa fa-sign-out"></i></a> <a href=/no/3?action=delete>m</a> <a href=/no/4 data-method=post>n</a> <a href=/no/5 download>o</a>
			<a href=/no/6.pdf>p</a> <a href=/private/a>q</a> <script>document.body.append(location.hash)</script>`,
		"/listed": "listed", "/new": "new", "/target": "target",
	})
	mux.Handle("/no/", forbidden)
	mux.Handle("/private/", forbidden)
	mux.Handle("/old", http.RedirectHandler("/new", http.StatusFound))
	mux.Handle("/moved", http.RedirectHandler("/target", http.StatusFound))
	mux.HandleFunc("/failing", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	mux.HandleFunc("/data", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "{}") })
	mux.HandleFunc("/export", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = fmt.Fprint(w, "<html>")
	})
	shots, coverage := takeShots(t, openSite(t, parseProfile(t, "url: "+startServer(t, mux)+"\ncrawl: {except: /private}\npages: {mine: /listed}")), site.Callbacks{})
	shots.assertNames(t, "auto__users auto_failing auto_index auto_new auto_target mine")
	shots.assertText(t, "auto__users", "#/users")
	shots.assertError(t, "auto_failing", "/failing answered 500 Internal Server Error")
	if coverage.Truncated {
		t.Error("the crawl is truncated")
	}
}

func TestShardsOfATruncatedCrawlAgree(t *testing.T) {
	t.Parallel()
	v := openSite(t, parseProfile(t, "url: "+startServer(t, newPageMux(map[string]string{
		"/docs/": "<a href=b>b</a><a href=a>a</a>", "/docs/a": "<a href=z>z</a>", "/docs/b": "<a href=y>y</a><a href=gone>x</a>", "/docs/y": "y", "/docs/z": "z",
	}))+"/docs/\ncrawl: 4"))
	all, coverage := takeShots(t, v, site.Callbacks{})
	all.assertNames(t, "auto_a auto_b auto_index auto_y")
	shard, _ := takeShots(t, v, site.Callbacks{ShouldCapture: func(name shot.Name) bool { return name >= "auto_y" }})
	shard.assertNames(t, "auto_y")
	if !coverage.Truncated {
		t.Error("the crawl is not truncated")
	}
}

func TestPagesAreNamedAfterTheirPaths(t *testing.T) {
	for route, expected := range map[string]shot.Name{
		"/": "auto_index", "/index.html#/": "auto_index", "/shop/gift-cards/?a=1#b": "auto_shop_gift-cards", "/a/index.html": "auto_a", "/a.html": "auto_a",
		"/#!/users/7?tab=1": "auto__users_7", "/app#/x": "auto_app__x", "/価格": "auto_価格", "/About": "auto_about~", "/a_b": "auto_a-b~", "/@me": "auto_-me~",
	} {
		address, err := url.Parse(route)
		requireNoError(t, err)
		if actual := buildCrawledName(computePageKey(address)); strings.TrimRight(string(actual), "0123456789abcdef") != string(expected) && actual != expected {
			t.Errorf("%s is %s, not %s", route, actual, expected)
		}
	}
}

func TestNamesAreValidAndUniqueOnAnyFileSystem(t *testing.T) {
	part := rapid.SampledFrom([]string{"/", "/", "a", "A", "_", "-", "#", "#/", ".", "..", "index", ".html", "é", "e\u0301", "ß", "ss", "@", "\\", ":", "\n", "\xff", "~", strings.Repeat("語", 40)})
	text := rapid.Map(rapid.SliceOfN(part, 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		keys := map[string]string{}
		for range 60 {
			key := computePageKey(&url.URL{Path: text.Draw(t, "path"), Fragment: text.Draw(t, "fragment")})
			name := buildCrawledName(key)
			if name.Validate() != nil || strings.ContainsAny(string(name), `/@<>:"|?*.`) || len(name) > 120 || name != shot.NormalizeName(string(name)) {
				t.Fatalf("%q is named %q", key, name)
			}
			onDisk := norm.NFD.String(cases.Fold().String(string(name)))
			if other, taken := keys[onDisk]; taken && other != key {
				t.Fatalf("%q and %q are both %q", key, other, name)
			}
			keys[onDisk] = key
		}
	})
}

func TestDestructiveLinksAreDetectedByKeyword(t *testing.T) {
	for expected, texts := range map[bool][]string{
		true:  {"/logout", "/users/sign_out", "/Account/LogOff", "/wp-login.php?action=logout", "/dologout", "Log me out", "Abmelden", "Se déconnecter", "/%E9%80%80%E5%87%BA", "/deleteUser/3", "Выйти"},
		false: {"/blog/outdoors", "/catalog-outlet", "/login", "/cancellation-policy", "/deleted-scenes", "Design office", "About"},
	} {
		for _, text := range texts {
			if isDestructive(text) != expected {
				t.Errorf("%q: harmful is %t", text, !expected)
			}
		}
	}
}
