package browser

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"redline/capture/seed"
	"redline/capture/site"
)

// formHideTimeout is how long the login form may stay visible after the site's response.
const formHideTimeout = 2 * time.Second

// session is the cookies and storage that a tab starts with.
type session struct {
	cookies []playwright.Cookie
	storage []storage
	// file holds the state instead if it has IndexedDB, which playwright-go passes on in no other way.
	file      string
	token     string
	signingIn bool
}

type storage struct {
	Origin  string                 `json:"origin"`
	Local   []playwright.NameValue `json:"localStorage"`
	Session []playwright.NameValue `json:"sessionStorage"`
}

// writeTempFile writes state to a file that only the user can read.
func (s *session) writeTempFile(state []byte) error {
	file, err := os.CreateTemp("", "redline-state-*.json")
	if err != nil {
		return err
	}
	s.file = file.Name()
	_, err = file.Write(state)
	return errors.Join(err, file.Close())
}

func (s *session) removeTempFile() error {
	if s.file == "" {
		return nil
	}
	return os.Remove(s.file)
}

// loadStateFile reads a Playwright storage state file.
func (s *session) loadStateFile(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("the saved login cannot be read: %w", err)
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	var state struct {
		Cookies []playwright.Cookie
		Origins []storage
	}
	// The parser's message would quote the file, which is secret.
	if json.Unmarshal(data, &state) != nil || state.Cookies == nil && state.Origins == nil {
		return fmt.Errorf("%s is not saved browser state: Playwright's is JSON with \"cookies\" and \"origins\"", path)
	}
	for i, cookie := range state.Cookies {
		state.Cookies[i].Path = cmp.Or(cookie.Path, "/")
		state.Cookies[i].Expires = cmp.Or(cookie.Expires, -1)
	}
	s.cookies = state.Cookies
	s.storage = state.Origins
	if bytes.Contains(data, []byte(`"indexedDB"`)) {
		return s.writeTempFile(data)
	}
	return nil
}

func (v *visit) signIn(ctx context.Context) error {
	login := v.Profile.Login
	if err := v.session.removeTempFile(); err != nil {
		return err
	}
	v.session = session{}
	if login.State != "" {
		if err := v.session.loadStateFile(v.resolvePath(login.State)); err != nil {
			return err
		}
	}
	if login.Route == "" && len(login.Steps) == 0 && login.TokenJS == "" {
		return nil
	}
	v.ReportStatus("Logging in")
	address, err := v.resolveRoute(login.Route)
	if err != nil {
		return err
	}
	before := v.session
	before.signingIn = true
	t, err := v.newTab(ctx, v.variants[0], before)
	if err != nil {
		return err
	}
	defer t.close()
	if err := t.loadURL(address); err != nil {
		return fmt.Errorf("the login page %s %w", cmp.Or(login.Route, "/"), err)
	}
	if err := t.submitLogin(login.Steps); err != nil {
		return err
	}
	v.session.token, err = t.readToken(login.TokenJS)
	if err != nil {
		return err
	}
	return t.simplifyError(t.saveSession(&v.session))
}

var errLoginRejected = errors.New("the login did not get past its form; check the user name and the password")

// submitLogin runs the login steps, and checks that the form disappears.
func (t *tab) submitLogin(steps []site.Step) error {
	last := len(steps) - 1
	for last >= 0 && steps[last].Action == site.Wait {
		last--
	}
	var field string
	for i, step := range steps {
		if err := t.runStep(step, false); err != nil {
			return fmt.Errorf("the login stopped: %w", err)
		}
		if step.Action == site.Fill {
			field, _ = t.replies.Fill(step.Target)
		}
		// After a rejected login, the remaining wait steps would time out.
		if i == last && field != "" {
			if err := t.waitForFormHidden(t.locateVisible(field)); err != nil {
				return err
			}
		}
	}
	return nil
}

// waitForFormHidden waits until the form's last field is hidden.
func (t *tab) waitForFormHidden(field playwright.Locator) error {
	gone, err := t.waitUntil(formHideTimeout, func() (bool, error) { return field.IsHidden() })
	status, _ := t.network.getDocumentResponse()
	switch {
	case err != nil:
		return fmt.Errorf("the login stopped: %w", err)
	case status >= 500:
		return fmt.Errorf("the login failed: the site answered %s", formatStatus(status))
	case !gone || status >= 400 && status != http.StatusNotFound:
		return errLoginRejected
	}
	t.submitted = true
	return nil
}

func (t *tab) readToken(expression string) (string, error) {
	if expression == "" {
		return "", nil
	}
	expression, err := t.replies.Fill(expression)
	if err != nil {
		return "", err
	}
	defer t.startWatchdog()()
	var value any
	err = t.runWithClock(func() (err error) {
		value, err = t.page.Evaluate(expression)
		return err
	})
	if err != nil {
		// A script's error often quotes what it was reading.
		kind, _, _ := strings.Cut(err.Error(), `"`)
		return "", fmt.Errorf("token_js failed: %s", strings.TrimRight(kind, ", "))
	}
	token, _ := value.(string)
	token = strings.TrimSpace(token)
	if token == "" {
		return "", errors.New("token_js found no token on the page after the login")
	}
	t.secrets.Add("{{token}}", strings.TrimPrefix(token, "Bearer "))
	return token, nil
}

// saveSession copies the tab's cookies and storage into s.
func (t *tab) saveSession(s *session) error {
	defer t.startWatchdog()()
	var options playwright.BrowserContextStorageStateOptions
	if database, _ := runCommand[bool](t, t.page.MainFrame(), "hasDatabase", nil); database && s.file == "" {
		if err := s.writeTempFile(nil); err != nil {
			return err
		}
	}
	if s.file != "" {
		options.IndexedDB = new(true)
		options.Path = &s.file
	}
	state, err := t.page.Context().StorageState(options)
	if err != nil {
		return err
	}
	currentURL, err := url.Parse(t.page.URL())
	if err != nil {
		return err
	}
	current := storage{Origin: formatOrigin(currentURL)}
	current.Session, err = runCommand[[]playwright.NameValue](t, t.page.MainFrame(), "sessionStorage", nil)
	if err != nil {
		return err
	}
	// A rejected login may lead to another page, but a successful one always stores something.
	if t.submitted && len(state.Cookies)+len(state.Origins)+len(current.Session) == 0 {
		return errLoginRejected
	}
	s.cookies = state.Cookies
	s.storage = nil
	for _, origin := range state.Origins {
		if origin.Origin == current.Origin {
			current.Local = origin.LocalStorage
		} else {
			s.storage = append(s.storage, storage{Origin: origin.Origin, Local: origin.LocalStorage})
		}
	}
	s.storage = append(s.storage, current)
	return nil
}

// newSeedAPI returns an API client with the session's cookies and token.
func (v *visit) newSeedAPI() seed.API {
	jar, _ := cookiejar.New(nil)
	for _, cookie := range v.session.cookies {
		host, shared := strings.CutPrefix(cookie.Domain, ".")
		// Browsers send secure cookies to this machine without https.
		httpCookie := &http.Cookie{Name: cookie.Name, Value: cookie.Value, Path: cookie.Path, Secure: cookie.Secure && !isLoopback(v.base)}
		if shared {
			httpCookie.Domain = host
		}
		if len(httpCookie.Value) > 1 && strings.HasPrefix(httpCookie.Value, `"`) && strings.HasSuffix(httpCookie.Value, `"`) {
			httpCookie.Value = httpCookie.Value[1 : len(httpCookie.Value)-1]
			httpCookie.Quoted = true
		}
		jar.SetCookies(&url.URL{Scheme: "https", Host: host}, []*http.Cookie{httpCookie})
	}
	base := *v.base
	base.User = v.user
	return seed.API{Base: &base, Client: &http.Client{Jar: jar}, Token: v.session.token, Secrets: v.secrets, Timeout: v.Profile.Timeout}
}
