package main

import (
	"cmp"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"redline/internal/testsite"
)

func TestCaptureScripts(t *testing.T) { testscript.Run(t, newCaptureScriptParams("testdata/capture")) }

func TestRealToolScripts(t *testing.T) {
	modulesDirectory := os.Getenv("NODE_MODULES")
	if modulesDirectory == "" {
		t.Skip("NODE_MODULES is not set; `make test-tools` installs the tools and runs this test")
	}
	chromiumPath, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	params := newCaptureScriptParams("testdata/tools")
	setUpCapture := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("CHROMIUM", chromiumPath)
		env.Setenv("PATH", env.Getenv("PATH")+string(filepath.ListSeparator)+filepath.Join(env.WorkDir, "node_modules", ".bin"))
		env.Setenv("NODE_MODULES", modulesDirectory)
		return setUpCapture(env)
	}
	testscript.Run(t, params)
}

func newCaptureScriptParams(directory string) testscript.Params {
	params := newScriptParams(directory)
	setUpHome := params.Setup
	params.Setup = func(env *testscript.Env) error {
		// The scripts share the user's browser driver, rather than each downloading one.
		cacheDirectory, err := os.UserCacheDir()
		if err != nil {
			return err
		}
		env.Setenv("XDG_CACHE_HOME", cacheDirectory)
		env.Setenv(testsite.PasswordVariable, testsite.Password)
		return setUpHome(env)
	}
	params.Cmds["serve"] = startServer
	params.Cmds["profile"] = writeProfile
	return params
}

func newShopHandler(release string) http.Handler {
	releases := map[string]testsite.Release{"stable": testsite.Stable, "new": testsite.New}
	return testsite.NewSite(releases[release])
}

// runShop is "shop ADDRESS", which serves the release that the file "release" names.
func runShop() {
	release, err := os.ReadFile("release")
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe(os.Args[1], newShopHandler(strings.TrimSpace(string(release)))))
}

// startServer is "serve VARIABLE CONTENT", which sets the variable to a host and port. CONTENT is a release
// of the shop, a directory of pages, or "nothing" for a closed port.
func startServer(ts *testscript.TestScript, _ bool, args []string) {
	variable, content := args[0], args[1]
	handler := newPageHandler(ts.MkAbs(content))
	if content == "stable" || content == "new" {
		handler = newShopHandler(content)
	}
	server := httptest.NewServer(handler)
	ts.Defer(server.Close)
	if content == "nothing" {
		server.Close()
	}
	ts.Setenv(variable, server.Listener.Addr().String())
}

// newPageHandler serves the pages in root. It replaces VISIT with a number that differs in each response,
// and MORE with a word that is longer in each.
func newPageHandler(root string) http.Handler {
	var visitCount atomic.Int64
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		directory, name := path.Split(r.URL.Path)
		page, err := os.ReadFile(filepath.Join(root, directory, cmp.Or(name, "index")+".html"))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		visit := int(visitCount.Add(1))
		replacer := strings.NewReplacer("VISIT", fmt.Sprint(1000+37*visit), "MORE", strings.Repeat("m", visit))
		_, _ = fmt.Fprint(w, "<!doctype html>", replacer.Replace(string(page)))
	})
}

// writeProfile is "profile HOST [LINE...]", which writes the shop's redline.yaml with more lines under site.
func writeProfile(ts *testscript.TestScript, _ bool, args []string) {
	text := testsite.YAML("http://" + args[0])
	for _, line := range args[1:] {
		text += "  " + line + "\n"
	}
	ts.Check(os.WriteFile(ts.MkAbs("redline.yaml"), []byte(text), 0o666))
}
