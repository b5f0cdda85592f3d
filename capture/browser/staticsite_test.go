package browser

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"redline/internal/testpage"
)

func writeDirectory(t *testing.T, files map[string]string) string {
	project := testpage.Project{TB: t, Dir: t.TempDir()}
	for name, text := range files {
		project.WriteFile(name, []byte(text))
	}
	return project.Dir
}

func TestAStaticSiteServesOnlyItsOwnFiles(t *testing.T) {
	dir := writeDirectory(t, map[string]string{"site/index.html": "home", "site/a.html": "a", "site/b/index.html": "b", "site/c/d.css": "d", "site/.env": "no", "site/.git/config": "no", "outside": "no"})
	requireNoError(t, os.Symlink(filepath.Join("..", "outside"), filepath.Join(dir, "site", "link")))
	f, err := serveDirectory(filepath.Join(dir, "site"))
	requireNoError(t, err)
	defer func() { requireNoError(t, f.close()) }()
	ask := func(address string) string {
		reply := httptest.NewRecorder()
		f.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, address, nil))
		if reply.Code != http.StatusOK {
			return reply.Header().Get("Location")
		}
		return reply.Body.String()
	}
	for route, expected := range map[string]string{
		"": "home", "index.html": "home", "a": "a", "b/": "b", "b": "/b/", "c/d.css": "d",
		"c/": "", ".env": "", ".git/config": "", "../outside": "", "%2e%2e/outside": "", "link": "",
	} {
		if actual := ask(f.address.String() + route); actual != expected {
			t.Errorf("/%s gives %q, not %q", route, actual, expected)
		}
	}
	if actual := ask("http://other.test/"); actual != "" {
		t.Errorf("another host is given %q", actual)
	}
	for _, bad := range []string{"site/c", "absent"} {
		if _, err := serveDirectory(filepath.Join(dir, bad)); err == nil || !strings.Contains(err.Error(), filepath.Join(dir, bad)) {
			t.Errorf("%s gives %v", bad, err)
		}
	}
}

func TestEveryPageOfAStaticSiteIsCaptured(t *testing.T) {
	t.Parallel()
	profile := parseProfile(t, "locale: en")
	profile.Directory = writeDirectory(t, map[string]string{"a.html": "<a href=b>b</a>", "b/index.html": "<a href=../a>a</a>", ".cache/c.html": "c"})
	takeAllShots(t, openSite(t, profile)).assertNames(t, "auto_a auto_b")
}
