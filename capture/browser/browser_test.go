package browser

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"

	"redline/capture/site"
	"redline/internal/testpage"
	"redline/internal/testsite"
)

func assertOpenError(t *testing.T, profile site.Profile, message string) {
	t.Helper()
	v, err := Playwright{}.Open(t.Context(), site.Job{Profile: profile})
	if err == nil {
		requireNoError(t, v.Close())
	}
	if err == nil || err.Error() != message {
		t.Errorf("got %v\nexpected %s", err, message)
	}
}

func TestOpenErrorsNameTheirCause(t *testing.T) {
	t.Parallel()
	closed := httptest.NewServer(nil)
	closed.Close()
	assertOpenError(t, parseProfile(t, "url: "+closed.URL), closed.URL+" cannot be reached: nothing is listening there")
	assertOpenError(t, parseProfile(t, "url: "+closed.URL+"\nvariants: {a: {device: iPhon 15}}"),
		`there is no device "iPhon 15"; the nearest names are "iPhone 15", "iPhone 11" and "iPhone 12", and there are also desktop, tablet and phone`)

	shop := testsite.NewProfile(startServer(t, testsite.NewSite(testsite.Stable)))
	shop.Login.Steps[1].Text = "wrong"
	shop.Login.Steps = append(shop.Login.Steps, site.Step{Action: site.Wait, Target: "nav"})
	assertOpenError(t, shop, "the login did not get past its form; check the user name and the password")

	state := filepath.Join(writeDirectory(t, map[string]string{"state.json": "token=abc"}), "state.json")
	shop.Login = site.Login{State: state}
	assertOpenError(t, shop, state+` is not saved browser state: Playwright's is JSON with "cookies" and "origins"`)
}

func TestAMissingBrowserIsReported(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "chrome")
	t.Setenv("REDLINE_BROWSER", absent)
	assertOpenError(t, parseProfile(t, "url: "+startServer(t, nil)), "there is no browser at "+absent+", which REDLINE_BROWSER names")
	t.Setenv("PLAYWRIGHT_BROWSERS_PATH", t.TempDir())
	t.Setenv("PLAYWRIGHT_DOWNLOAD_HOST", startServer(t, http.NotFoundHandler()))
	profile := parseProfile(t, "url: "+startServer(t, nil)+"\nvariants: {f: {browser: firefox}}")
	assertOpenError(t, profile, "firefox is not installed and could not be downloaded; check the connection")
}

// wrapBrowser starts the browser through a script, and returns the file that receives its PID.
func wrapBrowser(t *testing.T, flags string) string {
	if runtime.GOOS == "windows" {
		t.Skip("this needs a shell")
	}
	chromium, err := findChromium()
	requireNoError(t, err)
	script := filepath.Join(t.TempDir(), "browser")
	requireNoError(t, os.WriteFile(script, fmt.Appendf(nil, "#!/bin/sh\necho $$ > \"$0.pid\"\nexec %q %s \"$@\"\n", chromium, flags), 0o755))
	t.Setenv("REDLINE_BROWSER", script)
	return script + ".pid"
}

func TestCancellingLeavesNoProcess(t *testing.T) {
	pidFile := wrapBrowser(t, "")
	for _, during := range []string{"/", "/page"} {
		ctx, cancel := context.WithCancel(t.Context())
		address := startServer(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if r.URL.Path == during {
				cancel()
				<-r.Context().Done()
			}
		}))
		v, err := Playwright{}.Open(ctx, site.Job{Profile: parseProfile(t, "url: "+address+"\ntimeout: 30m\npages: {a: /page}")})
		if err == nil {
			_, err = v.CaptureShots(ctx, site.Callbacks{OnShot: func(s site.Shot) bool { t.Errorf("%s was handed over", s.Name); return true }})
			requireNoError(t, v.Close())
		}
		if !errors.Is(err, context.Canceled) {
			t.Errorf("cancelling at %s gave %v", during, err)
		}
		process, err := os.ReadFile(pidFile)
		requireNoError(t, err)
		if exec.Command("sh", "-c", "kill -0 "+string(process)).Run() == nil {
			t.Errorf("the browser outlived a cancel at %s", during)
		}
	}
}

func TestTheBrowserMakesNoBackgroundRequests(t *testing.T) {
	proxy := startServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("the browser asked for %s%s", r.Host, r.URL.Path)
		w.WriteHeader(http.StatusForbidden)
	}))
	wrapBrowser(t, "--proxy-server="+proxy)
	profile := testsite.NewProfile(startServer(t, testsite.NewSite(testsite.Stable)))
	profile.Pages = profile.Pages[3:]
	profile.Crawl = site.Crawl{}
	takeAllShots(t, openSite(t, profile)).assertText(t, "order/note@desktop", "Ring twice")
}

func TestTheDriverIsInstalledOnceAndAtomically(t *testing.T) {
	installed, err := getDriverDirectory(t.Context())
	requireNoError(t, errors.Join(err, installDriver(t.Context(), installed, func(string) {})))
	if tool, err := runWithoutLogs(installed, playwright.NewDriver); err != nil || tool.Version != driverVersion {
		t.Fatalf("driverVersion is not playwright-go's: %v", err)
	}
	archive, err := exec.Command("tar", "-czf", "-", "-C", installed, "package/cli.js", "package/lib/coreBundle.js").Output()
	requireNoError(t, err)
	var downloads atomic.Int32
	t.Setenv(nodeVariable, "node")
	t.Setenv("PLAYWRIGHT_GO_NPM_REGISTRY", startServer(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if downloads.Add(1) == 1 {
			_, _ = w.Write(archive[:len(archive)/2])
		} else {
			_, _ = w.Write(archive)
		}
	})))
	directory := filepath.Join(t.TempDir(), "new", "driver")
	if err := installDriver(t.Context(), directory, func(string) {}); err == nil || pathExists(directory) {
		t.Fatalf("half a download gave %v", err)
	}
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			if err := installDriver(t.Context(), directory, func(string) {}); err != nil || !pathExists(filepath.Join(directory, "package", "lib", "coreBundle.js")) {
				t.Errorf("the driver is not whole: %v", err)
			}
		})
	}
	group.Wait()
	if downloads.Load() != 2 {
		t.Errorf("it was downloaded %d times", downloads.Load()-1)
	}
}

func TestARemoteServerCapturesASiteOnThisMachine(t *testing.T) {
	t.Parallel()
	directory, err := getDriverDirectory(t.Context())
	requireNoError(t, errors.Join(err, installDriver(t.Context(), directory, func(string) {})))
	chromium, err := findChromium()
	requireNoError(t, err)
	server := exec.Command(os.Getenv(nodeVariable), "-e", `require(process.argv[1]).chromium.launchServer({host: '127.0.0.1', executablePath: process.argv[2], args: process.argv.slice(3)})
		.then((server) => { console.log(server.wsEndpoint()); process.stdin.on('end', () => server.close()).resume() })`, "--", filepath.Join(directory, "package"), chromium)
	server.Args = append(server.Args, chromiumFlags(false)...)
	input, errInput := server.StdinPipe()
	output, errOutput := server.StdoutPipe()
	requireNoError(t, errors.Join(errInput, errOutput, server.Start()))
	stop := sync.OnceFunc(func() { requireNoError(t, errors.Join(input.Close(), server.Wait())) })
	defer stop()
	address, err := bufio.NewReader(output).ReadString('\n')
	requireNoError(t, err)
	address = strings.TrimSpace(address)

	mux := newPageMux(map[string]string{"/": "<script>document.write(new Date().getFullYear())</script>"})
	profile := parseProfile(t, "url: "+startServer(t, mux)+"\nserver: "+address+"?key=abc")
	v := openSite(t, profile)
	takeAllShots(t, v).assertText(t, "auto_index", "2026")
	stop()
	if _, err := v.CaptureShots(t.Context(), site.Callbacks{}); err == nil || err.Error() != "the browser closed before all pages were captured" {
		t.Errorf("without the server, a pass gave %v", err)
	}
	assertOpenError(t, profile, "the Playwright server at "+address+" cannot be reached: nothing is listening there")
}

func TestCancellingWhilePagesOpenEndsACapture(t *testing.T) {
	project := testpage.NewProject(t)
	for i := range 40 {
		project.WriteFile(fmt.Sprint("site/", i, ".html"), []byte("<h1>Page"))
	}
	profile := site.DefaultProfile()
	profile.Directory = "site"
	for _, delay := range []time.Duration{20, 80, 200} {
		visit, err := Playwright{}.Open(t.Context(), site.Job{Profile: profile, Root: project.Dir})
		project.RequireNoError(err)
		ctx, cancel := context.WithTimeout(t.Context(), delay*time.Millisecond)
		if _, err := visit.CaptureShots(ctx, site.Callbacks{}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("after %d ms, got %v", delay, err)
		}
		cancel()
		project.RequireNoError(visit.Close())
	}
}
