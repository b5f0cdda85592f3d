package browser

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"redline/capture/site"
	"redline/internal/shot"
	"redline/internal/testsite"
)

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startServer(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// newPageMux serves some HTML by path. More handlers can be added.
func newPageMux(pages map[string]string) *http.ServeMux {
	mux := http.NewServeMux()
	for route, page := range pages {
		if strings.HasSuffix(route, "/") {
			route += "{$}"
		}
		mux.HandleFunc(route, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = fmt.Fprint(w, `<!doctype html><link rel=icon href="data:,"><body style="margin:0">`, page)
		})
	}
	return mux
}

// parseProfile reads lines of the site key, indented with tabs. The first is line 2. A small window is quicker.
func parseProfile(t testing.TB, lines string) site.Profile {
	t.Helper()
	if !strings.Contains(lines, "variants:") {
		lines += "\nvariants: {s: {width: 400, height: 300}}"
	}
	return testsite.ParseProfile("site:\n  " + strings.NewReplacer("\n", "\n  ", "\t", "  ").Replace(lines))
}

func openSite(t testing.TB, profile site.Profile) site.Session {
	t.Helper()
	v, err := Playwright{}.Open(t.Context(), site.Job{Profile: profile})
	requireNoError(t, err)
	t.Cleanup(func() { requireNoError(t, v.Close()) })
	return v
}

type shotMap map[shot.Name]site.Shot

func takeShots(t testing.TB, v site.Session, order site.Callbacks) (shotMap, site.Coverage) {
	t.Helper()
	var mutex sync.Mutex
	shots := shotMap{}
	took := order.OnShot
	done := 0
	total := 0
	order.OnProgress = func(d, all int) { done, total = d, all }
	order.OnShot = func(s site.Shot) bool {
		mutex.Lock()
		if _, twice := shots[s.Name]; twice {
			t.Errorf("%s came twice", s.Name)
		}
		shots[s.Name] = s
		mutex.Unlock()
		return took == nil || took(s)
	}
	coverage, err := v.CaptureShots(t.Context(), order)
	requireNoError(t, err)
	if done != len(shots) || total < done {
		t.Errorf("progress ended at %d of %d, after %d shots", done, total, len(shots))
	}
	return shots, coverage
}

func takeAllShots(t testing.TB, v site.Session) shotMap {
	t.Helper()
	shots, _ := takeShots(t, v, site.Callbacks{})
	return shots
}

func (a shotMap) sortedNames() []shot.Name { return slices.Sorted(maps.Keys(a)) }

func (a shotMap) assertNames(t testing.TB, names string) {
	t.Helper()
	if actual := strings.ReplaceAll(fmt.Sprint(a.sortedNames()), "@s", ""); actual != "["+names+"]" {
		t.Errorf("the shots are %s, not [%s]", actual, names)
	}
}

func (a shotMap) getShot(t testing.TB, name shot.Name) site.Shot {
	t.Helper()
	if name.Variant() == "" {
		name += "@s"
	}
	s, taken := a[name]
	if !taken {
		t.Fatalf("there is no %s among %s", name, a.sortedNames())
	}
	return s
}

func (a shotMap) assertText(t testing.TB, name shot.Name, texts ...string) {
	t.Helper()
	s := a.getShot(t, name)
	for _, text := range texts {
		if s.Err != nil || !strings.Contains(site.NewContent(s.Snapshot).Text, text) {
			t.Errorf("%s says %q, not %q (error: %v)", name, site.NewContent(s.Snapshot).Text, text, s.Err)
		}
	}
}

func (a shotMap) assertError(t testing.TB, name shot.Name, message string) {
	t.Helper()
	if s := a.getShot(t, name); s.Err == nil || s.Err.Error() != message || s.PNG != nil {
		t.Errorf("%s failed with %v, not %q", name, s.Err, message)
	}
}

func (a shotMap) decodeImage(t testing.TB, name shot.Name) image.Image {
	t.Helper()
	s := a.getShot(t, name)
	requireNoError(t, s.Err)
	img, err := png.Decode(bytes.NewReader(s.PNG))
	requireNoError(t, err)
	return img
}

// assertPixel checks a screenshot's size, and its colour at a point.
func (a shotMap) assertPixel(t testing.TB, name shot.Name, size, at image.Point, colour string) {
	t.Helper()
	img := a.decodeImage(t, name)
	r, g, b, _ := img.At(at.X, at.Y).RGBA()
	if actual := fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8); actual != colour || img.Bounds().Size() != size {
		t.Errorf("%s is %v with %s at %v, not %v with %s", name, img.Bounds().Size(), actual, at, size, colour)
	}
}

// listDiffering returns the shots in both maps whose pixels differ, or that failed in b.
func (a shotMap) listDiffering(b shotMap) (names []shot.Name) {
	for _, name := range a.sortedNames() {
		if other, both := b[name]; both && (other.Err != nil || !bytes.Equal(a[name].PNG, other.PNG)) {
			names = append(names, name)
		}
	}
	return names
}
