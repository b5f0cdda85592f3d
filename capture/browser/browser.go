// Package browser takes repeatable screenshots of a site with Playwright.
package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mxschmitt/playwright-go"

	"redline/capture/seed"
	"redline/capture/site"
	"redline/internal/secret"
)

// Playwright implements site.Browser. It installs its driver at first use.
type Playwright struct{}

// visit is an open site.
type visit struct {
	site.Job
	secrets *secret.Set
	// base has no user or password. They are in user.
	base   *url.URL
	user   *url.Userinfo
	static *staticSite
	// storybook is nil unless the site is one.
	storybook *storybook
	driver    *driver
	variants  []browserVariant
	// session and replies change only while no page is open.
	session session
	replies seed.Replies
	// styles is replaced for each pass, since the site may change between them.
	styles styleCache
	// tabCount counts the opened tabs, to distribute them over the browsers round-robin.
	tabCount atomic.Int32
	// passMutex lets one Take run at a time.
	passMutex sync.Mutex
	closeOnce sync.Once
}

// Open starts the browsers, connects to the site, logs in and seeds it.
func (Playwright) Open(ctx context.Context, job site.Job) (site.Session, error) {
	if job.ReportStatus == nil {
		job.ReportStatus = func(string) {}
	}
	v := &visit{Job: job, secrets: secret.NewSet(append(job.Profile.SecretNames(), job.Secrets...))}
	if err := v.prepareSite(ctx); err != nil {
		_ = v.Close() // report the original error
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, v.secrets.MaskError(err)
	}
	return v, nil
}

func (v *visit) prepareSite(ctx context.Context) (err error) {
	if len(v.Profile.Variants) == 0 {
		return errors.New("the site has no variants to capture")
	}
	if err := v.resolveBaseURL(); err != nil {
		return err
	}
	v.driver, err = startDriver(ctx, v.ReportStatus)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, v.driver.stopProcess)()
	if err := v.launchBrowsers(ctx); err != nil {
		return err
	}
	if v.static == nil {
		if err := v.probeSite(ctx); err != nil {
			return err
		}
	}
	if err := v.signIn(ctx); err != nil {
		return err
	}
	v.storybook, err = v.findStorybook()
	if err != nil {
		return err
	}
	if v.SkipSeed {
		v.replies = seed.Skip(v.newSeedAPI())
		return nil
	}
	if len(v.Profile.Seed)+len(v.Profile.AfterSeed) > 0 {
		v.ReportStatus("Seeding the site")
	}
	v.replies, err = seed.Run(ctx, v.newSeedAPI(), v.Profile.Seed, v.Profile.AfterSeed)
	return err
}

// resolveBaseURL sets base, and starts the server for a static site.
func (v *visit) resolveBaseURL() (err error) {
	if v.Profile.URL == "" && v.Profile.Directory != "" {
		v.static, err = serveDirectory(v.resolvePath(v.Profile.Directory))
		if err == nil {
			v.base = v.static.address
		}
		return err
	}
	// A password may hold any character, so it is escaped. The rest may be a whole address.
	userInfoEnd := strings.IndexByte(v.Profile.URL, '@') + 1
	if strings.Count(v.Profile.URL[:userInfoEnd], "/") != 2 {
		userInfoEnd = 0
	}
	user, errUser := v.replies.FillRoute(v.Profile.URL[:userInfoEnd])
	rest, errRest := v.replies.Fill(v.Profile.URL[userInfoEnd:])
	if err := cmp.Or(errUser, errRest); err != nil {
		return err
	}
	v.base, err = url.Parse(user + rest)
	if err != nil || v.base.Hostname() == "" || v.base.Scheme != "http" && v.base.Scheme != "https" {
		return errors.New("the site's address must be like http://localhost:3000 or https://example.com")
	}
	v.user = v.base.User
	v.base.User = nil
	if password, set := v.user.Password(); set && !v.secrets.FoundIn(password) {
		v.secrets.Add("{{password}}", password)
	}
	return nil
}

// probeSite checks that the site responds, and follows a redirect to https or www.
func (v *visit) probeSite(ctx context.Context) error {
	t, err := v.newTab(ctx, v.variants[0], session{})
	if err != nil {
		return err
	}
	defer t.close()
	response, err := t.page.Goto(v.base.String(), playwright.PageGotoOptions{WaitUntil: playwright.WaitUntilStateCommit})
	switch status, _ := t.network.getDocumentResponse(); {
	case status == 401 && v.user != nil:
		return fmt.Errorf("%s refused the user name and password in its address", formatOrigin(v.base))
	case status >= 502 && status <= 504:
		return fmt.Errorf("%s cannot be reached: it answered %s", formatOrigin(v.base), formatStatus(status))
	case err != nil && status == 0:
		return fmt.Errorf("%s cannot be reached: %w", formatOrigin(v.base), t.simplifyError(err))
	case response == nil:
		return nil
	}
	trimWWW := func(address *url.URL) string { return strings.TrimPrefix(address.Hostname(), "www.") }
	finalURL, err := url.Parse(response.URL())
	if err != nil {
		return nil //nolint:nilerr // the site has responded, so base stays as it is
	}
	// Links use the host as the browser normalises it.
	isSameSite := trimWWW(finalURL) == trimWWW(v.base) && (finalURL.Port() == v.base.Port() || finalURL.Scheme != v.base.Scheme)
	if response.Request().RedirectedFrom() == nil || isSameSite {
		v.base.Scheme = finalURL.Scheme
		v.base.Host = finalURL.Host
	}
	return nil
}

func (v *visit) resolvePath(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(v.Root, filepath.FromSlash(file))
}

// resolveRoute turns a route of the profile into an address.
func (v *visit) resolveRoute(route string) (*url.URL, error) {
	filled, err := v.replies.FillRoute(route)
	if err != nil {
		return nil, err
	}
	address, err := v.base.Parse(filled)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("%s is not a route, such as /pricing", route)
	}
	if strings.HasPrefix(filled, "/") && !strings.HasPrefix(filled, "//") && !v.containsURL(address) {
		return v.base.Parse("." + filled)
	}
	return address, nil
}

func (v *visit) mount() string { return site.BasePath(v.base) }

// containsURL reports whether an address is a page of the site.
func (v *visit) containsURL(address *url.URL) bool {
	return formatOrigin(address) == formatOrigin(v.base) && strings.HasPrefix(address.Path+"/", v.mount()+"/")
}

// stripMount returns address without the site's base path.
func (v *visit) stripMount(address url.URL) *url.URL {
	if v.mount() != "" && v.containsURL(&address) {
		address.Path = strings.TrimPrefix(address.Path, v.mount())
		address.RawPath = ""
	}
	return &address
}

func isLoopback(address *url.URL) bool {
	host := address.Hostname()
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()
}

// Close ends the browsers and their driver.
func (v *visit) Close() (err error) {
	v.closeOnce.Do(func() {
		if v.driver != nil {
			v.driver.stopProcess()
		}
		if v.static != nil {
			err = v.static.close()
		}
		err = errors.Join(err, v.session.removeTempFile())
	})
	return err
}
