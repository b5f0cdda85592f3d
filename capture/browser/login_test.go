package browser

import (
	"fmt"
	"net/http"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"redline/capture/site"
	"redline/internal/testsite"
)

const showStorage = `<script>
	document.body.append([document.cookie, localStorage.a, sessionStorage.b].join(' '));
	const opening = indexedDB.open('db');
	opening.onupgradeneeded = () => opening.result.createObjectStore('s');
	const store = () => opening.result.transaction('s', 'readwrite').objectStore('s');
	opening.onsuccess = () => { store().get('c').onsuccess = ({ target }) => document.body.append(' ', target.result ?? 'empty') };</script>`

func TestEveryKindOfStoragePersistsAfterLogin(t *testing.T) {
	t.Parallel()
	address := startServer(t, newPageMux(map[string]string{"/": showStorage + `<input onchange="
		document.cookie = 'id=cookie'; localStorage.a = 'local'; sessionStorage.b = 'session'; store().put('indexed', 'c'); this.remove()">`}))
	shots := takeAllShots(t, openSite(t, parseProfile(t, "url: "+address+`
login: {route: /, steps: [fill: {input: me}, press: Enter]}
pages: {in: /, out: {route: /, signed_out: true}}`)))
	shots.assertText(t, "in", "id=cookie local session", "indexed")
	if text := site.NewContent(shots.getShot(t, "out").Snapshot).Text; text != "empty" {
		t.Errorf("the signed-out page says %q", text)
	}
}

func writeLoginState(t *testing.T, address string) string {
	return filepath.Join(writeDirectory(t, map[string]string{"state.json": "\uFEFF" + `{"cookies": [{"name": "id", "value": "saved", "domain": "127.0.0.1"}], "origins": [{"origin": "` +
		address + `", "localStorage": [{"name": "a", "value": "local"}], "sessionStorage": [{"name": "b", "value": "session"}]}]}`}), "state.json")
}

func TestSavedStateAndAPasswordInTheAddressReachPagesAndTheAPI(t *testing.T) {
	t.Parallel()
	pages := newPageMux(map[string]string{"/": showStorage})
	pages.HandleFunc("POST /api", func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie("id"); err != nil || cookie.Value != "saved" {
			w.WriteHeader(http.StatusForbidden)
		}
	})
	address := startServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != testsite.Password {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		pages.ServeHTTP(w, r)
	}))
	profile := parseProfile(t, fmt.Sprintf("url: %q\nseed: {post: /api}", strings.Replace(address, "//", "//me:{{secrets."+testsite.PasswordVariable+"}}@", 1)))
	profile.Login.State = writeLoginState(t, address)
	takeAllShots(t, openSite(t, profile)).assertText(t, "auto_index", "id=saved local session")
}

func TestAFlowThatSignsOutAffectsNoOther(t *testing.T) {
	t.Parallel()
	shop := testsite.NewSite(testsite.Stable)
	profile := testsite.NewProfile(startServer(t, shop))
	own := parseProfile(t, "pages: {a: {route: /about, steps: [click: text=Sign out]}, b: {route: /about, steps: [click: text=Sign out]}, c: {route: /about, steps: [click: h1]}}")
	profile.Pages, profile.Variants, profile.Crawl = own.Pages, own.Variants, site.Crawl{}
	shots := takeAllShots(t, openSite(t, profile))
	shots.assertText(t, "a", "Sign in")
	shots.assertText(t, "b", "Sign in")
	shots.assertText(t, "c", "three of us")
}

func TestAReusedTabHasNoStateFromEarlierPages(t *testing.T) {
	t.Parallel()
	var fetched atomic.Int32
	mux := newPageMux(map[string]string{"/": showStorage + `<script src=/cached.js></script><script>
		document.body.append(` + "` [${name}] ${history.length} ${localStorage.late} ${sessionStorage.late}`" + `);
		document.cookie = 'id=changed'; document.cookie = 'more=1'; localStorage.a = sessionStorage.b = name = 'changed';
		setTimeout(() => { store().put('changed', 'c'); history.pushState(0, '') }, 100);
		onpagehide = onbeforeunload = () => { localStorage.late = sessionStorage.late = 'late' }</script>`})
	mux.HandleFunc("/cached.js", func(w http.ResponseWriter, _ *http.Request) {
		fetched.Add(1)
		w.Header().Set("Cache-Control", "max-age=1000")
	})
	address, pages := startServer(t, mux), min(runtime.GOMAXPROCS(0)+2, maxTabs)+2
	lines := "url: " + address + "\ncrawl: false\npages:"
	for i := range pages {
		lines += fmt.Sprintf("\n\tp%d: /", i)
	}
	profile := parseProfile(t, lines)
	profile.Login.State = writeLoginState(t, address)
	v := openSite(t, profile)
	before, tabs := fetched.Load(), v.(*visit).tabCount.Load()
	shots := takeAllShots(t, v)
	for name := range shots {
		shots.assertText(t, name, "id=saved local session", "[] 2 undefined undefined", "empty")
	}
	if opened := int(v.(*visit).tabCount.Load() - tabs); opened >= pages || int(fetched.Load()-before) < pages {
		t.Errorf("%d pages opened %d tabs, and fetched their script %d times", pages, opened, fetched.Load()-before)
	}
}
