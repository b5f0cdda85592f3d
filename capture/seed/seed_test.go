package seed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"redline/capture/site"
	"redline/internal/secret"
)

// server responds from a table, and records its requests.
type server struct {
	API
	mutex    sync.Mutex
	requests []string
	headers  []http.Header
}

// startServer maps "METHOD /path" to a sequence of "STATUS text" responses, of which the last repeats.
// The text of a redirect is its Location. Any other path returns an HTML page.
func startServer(t *testing.T, replies map[string][]string) *server {
	t.Helper()
	s := &server{}
	httpServer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.requests = append(s.requests, strings.TrimSpace(r.Method+" "+r.RequestURI+" "+string(body)))
		s.headers = append(s.headers, r.Header)
		key := r.Method + " " + r.URL.Path
		queue := append(slices.Clone(replies[key]), "200 <!doctype html>Sign in")
		if len(replies[key]) > 1 {
			replies[key] = replies[key][1:]
		}
		code, text, _ := strings.Cut(queue[0], " ")
		var status int
		_, _ = fmt.Sscan(code, &status)
		if status/100 == 3 {
			w.Header().Set("Location", text)
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, text)
	}))
	t.Cleanup(httpServer.Close)
	s.Base, _ = url.Parse(httpServer.URL)
	jar, _ := cookiejar.New(nil)
	jar.SetCookies(s.Base, []*http.Cookie{{Name: "session", Value: "s1"}})
	s.Client = &http.Client{Jar: jar}
	s.Token = "t0ken-from-the-page"
	s.Secrets = secret.NewSet(nil)
	return s
}

func (s *server) runCalls(t *testing.T, calls ...site.Call) Replies {
	t.Helper()
	replies, err := Run(t.Context(), s.API, calls, nil)
	if err != nil {
		t.Fatal(err)
	}
	return replies
}

func (s *server) assertRequests(t *testing.T, expected ...string) {
	t.Helper()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !slices.Equal(s.requests, expected) {
		t.Errorf("the server was asked:\n%s\nexpected:\n%s", strings.Join(s.requests, "\n"), strings.Join(expected, "\n"))
	}
}

func newPostCall(name, path, body string) site.Call {
	return site.Call{Line: 7, Name: name, Method: http.MethodPost, Path: path, Body: json.RawMessage(body)}
}

func assertFilled(t *testing.T, fill func(string) (string, error), text, expected string) {
	t.Helper()
	if actual, err := fill(text); actual != expected || err != nil {
		t.Errorf("%s: got %q, %v; expected %q", text, actual, err, expected)
	}
}

func assertErrorContains(t *testing.T, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("got %v, expected %q", err, expected)
	}
}

func TestALaterCallUsesAnEarlierReply(t *testing.T) {
	t.Setenv("PIN", "0042")
	s := startServer(t, map[string][]string{
		"POST /users":                     {`201 {"id": 9007199254740993, "admin": true, "tags": [{"name": "a/b"}], "bio": "{{secrets.PIN}} \"x\""}`},
		"POST /users/9007199254740993/me": {"204"},
	})
	replies := s.runCalls(t, newPostCall("user", "/users", `{"pin": "{{secrets.PIN}}"}`),
		newPostCall("", "/users/{{user.id}}/me?tag={{user.tags[0].name}}&q=a b",
			`{"a": "{{user.id}}", "b": "#{{user.id}}", "c": ["{{user.admin}}", "{{user.tags}}"], "d": "I am {{user.bio}}", "{{user.id}}": 1.50}`))
	s.assertRequests(t, `POST /users {"pin":"0042"}`, `POST /users/9007199254740993/me?tag=a%2Fb&q=a%20b `+
		`{"9007199254740993":1.50,"a":9007199254740993,"b":"#9007199254740993","c":[true,[{"name":"a/b"}]],"d":"I am {{secrets.PIN}} \"x\""}`)
	assertFilled(t, replies.Fill, `{{user.tags.0.name}} \{{user.id}}`, "a/b {{user.id}}")
	for text, expected := range map[string]string{"{{user.idd}}": "which has admin, bio, id, tags", "{{user.tags}}": "cannot stand in a text",
		"{{user.tags[1].name}}": "not in the reply", "{{usr.id}}": "no earlier call", "{{secrets.NOT_SET}}": "NOT_SET is not set"} {
		_, err := replies.Fill(text)
		assertErrorContains(t, err, expected)
	}
}

func TestEachCallSendsTheLoginCredentials(t *testing.T) {
	s := startServer(t, map[string][]string{"POST /a": {"204"}})
	own := newPostCall("", "/a", "")
	none := newPostCall("", "/a", "")
	asForm := newPostCall("", "/a", `{"q": "a&b", "n": 1}`)
	own.Headers = map[string]string{"authorization": "Token {{token}}"}
	none.Headers = map[string]string{"Authorization": ""}
	asForm.Headers = map[string]string{"content-type": "application/x-www-form-urlencoded"}
	s.runCalls(t, newPostCall("", "/a", ""), own, none, asForm)
	s.assertRequests(t, "POST /a", "POST /a", "POST /a", "POST /a n=1&q=a%26b")
	for i, expected := range []string{"Bearer " + s.Token, "Token " + s.Token, ""} {
		if actual := s.headers[i]; actual.Get("Authorization") != expected || actual.Get("Cookie") != "session=s1" {
			t.Errorf("call %d has %v", i, actual)
		}
	}
}

func TestFindReusesARecord(t *testing.T) {
	const ann, bob = `{"id": 1, "name": "Ann", "plan": {"price": 9.5}}`, `{"id": 2, "name": "Bob", "plan": {"price": 9.5}}`
	where := map[string]string{"name": "Bob", "plan.price": "9.50"}
	for _, c := range []struct {
		reply string
		where map[string]string
		id    string
	}{
		{"200 [" + ann + "," + bob + "]", where, "2"},
		{`200 {"users": [` + ann + "," + bob + `], "total": 2}`, where, "2"},
		{`200 {"data": {"items": [` + bob + `]}, "included": [` + ann + `]}`, where, "2"},
		{`200 {"_embedded": {"users": [` + bob + `]}}`, where, "2"},
		{`200 {"user": ` + bob + `}`, where, "2"},
		{"200 \uFEFF" + bob, where, "2"},
		{`200 {"results": [` + bob + `], "count": 1}`, nil, "2"},
		{`200 [{"id": 9007199254740992}]`, map[string]string{"id": "9007199254740993"}, "3"},
		{`200 {"name": "Bob", "results": []}`, map[string]string{"name": "Bob"}, "3"},
		{`200 {"owner": ` + bob + `, "users": []}`, where, "3"},
		{`200 {"users": [], "total": 0}`, nil, "3"},
		{`200 {"data": null}`, nil, "3"},
		{`200 {"users": null, "total": 0}`, nil, "3"},
		{"200 [" + ann + "]", where, "3"},
		{"200 null", nil, "3"},
		{"404 No such user", nil, "3"},
	} {
		t.Run(c.reply, func(t *testing.T) {
			s := startServer(t, map[string][]string{"GET /users": {c.reply}, "POST /users": {`201 {"data": {"id": 3}}`}})
			call := newPostCall("user", "/users", "")
			call.Find = site.Lookup{Path: "/users", Where: c.where}
			assertFilled(t, s.runCalls(t, call).Fill, "{{user.id}}", c.id)
			if made := slices.Contains(s.requests, "POST /users"); made != (c.id == "3") {
				t.Errorf("the server was asked %q", s.requests)
			}
		})
	}
}

func TestAReferenceResolvesInCreatedAndFoundRecords(t *testing.T) {
	s := startServer(t, map[string][]string{"GET /u": {`200 {"users": []}`, `200 {"users": [{"id": 5}]}`}, "POST /u": {`201 {"user": {"id": 5}}`}})
	call := newPostCall("u", "/u", "")
	call.Find.Path = "/u"
	for range 2 {
		replies := s.runCalls(t, call)
		assertFilled(t, replies.Fill, "{{u.id}} {{u.user.id}}", "5 5")
		_, err := replies.Fill("{{u.team.id}}")
		assertErrorContains(t, err, "not in the reply")
	}
	s.assertRequests(t, "GET /u", "POST /u", "GET /u")
}

func TestFieldsThatAnOlderVersionRejectsAreDropped(t *testing.T) {
	const body = `{"color":"red","lines":[{"gift":true,"sku":1}],"name":"a"}`
	call := newPostCall("", "/a", body)
	call.DropOn422 = []string{"color", "lines.gift"}
	s := startServer(t, map[string][]string{"POST /a": {`422 {"gift": "unknown"}`, "201 {}"}})
	s.runCalls(t, call)
	s.assertRequests(t, "POST /a "+body, `POST /a {"color":"red","lines":[{"sku":1}],"name":"a"}`)

	s = startServer(t, map[string][]string{"POST /a": {"422 No"}})
	_, err := Run(t.Context(), s.API, []site.Call{call}, nil)
	assertErrorContains(t, err, "answered 422 Unprocessable Entity: No")
	s.assertRequests(t, "POST /a "+body, `POST /a {"lines":[{"sku":1}],"name":"a"}`)
}

func TestUntilPollsAJob(t *testing.T) {
	s := startServer(t, map[string][]string{"POST /a": {"204"}, "POST /jobs": {`202 {"id": 4, "link": "/jobs/4?full=1"}`},
		"GET /jobs/4": {"404", "503 Busy", `200 {"state": "running", "results": [{"state": "done"}]}`, `200 {"state": "done", "report": 8}`}})
	job := newPostCall("job", "/jobs", "")
	job.Until = site.Lookup{Path: "{{job.link}}", Where: map[string]string{"state": "done"}}
	replies, err := Run(t.Context(), s.API, []site.Call{newPostCall("", "/a", "")}, []site.Call{job})
	if err != nil {
		t.Fatal(err)
	}
	s.assertRequests(t, append([]string{"POST /a", "POST /jobs"}, slices.Repeat([]string{"GET /jobs/4?full=1"}, 4)...)...)
	assertFilled(t, replies.FillRoute, "/jobs/{{job.id}}/reports/{{job.report}}", "/jobs/4/reports/8")

	job.Until.Where["state"], job.Until.Timeout = "archived", time.Millisecond
	_, err = Run(t.Context(), s.API, nil, []site.Call{job})
	assertErrorContains(t, err, `after_seed call "job" on line 7: until has no match after 1ms; GET {{job.link}} answered 200 OK: {"report":8,"state":"done"}`)
}

func TestAnUnresponsiveServerTimesOut(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	httpServer := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/cancel" {
			cancel()
		}
		<-r.Context().Done()
	}))
	defer httpServer.Close()
	base, _ := url.Parse(httpServer.URL)
	_, err := Run(ctx, API{Base: base, Timeout: 20 * time.Millisecond}, []site.Call{newPostCall("", "/a", "")}, nil)
	assertErrorContains(t, err, "seed call on line 7: POST /a: no answer in 20ms")
	if _, err := Run(ctx, API{Base: base}, []site.Call{newPostCall("", "/cancel", "")}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAnErrorNamesItsCauseAndContainsNoSecret(t *testing.T) {
	t.Setenv("KEY", "hunter2/é")
	for reply, expected := range map[string]string{
		`500 {"error": "bad key hunter2\/\u00e9"}`:      `seed call "a" on line 7: POST /a?key={{secrets.KEY}} answered 500 Internal Server Error: {"error":"bad key {{secrets.KEY}}"}`,
		"401 t0ken-from-the-page\n\x1b[2J hunter2-jwt!": "401 Unauthorized: {{token}} [2J {{in.access_token}}",
		"400 " + strings.Repeat("x", 191) + "hunter2/é": "x{{secret…",
		"302 /login": "redirected to the page /login",
		"301 /a/":    "it has moved to /a/",
		"307 /a":     "redirected more than 10 times",
		"200 " + strings.Repeat("x", maxResponseBytes+1): "over the limit of 16 MB",
	} {
		s := startServer(t, map[string][]string{"POST /in": {`200 {"access_token": "hunter2-jwt!"}`}, "POST /a": {reply}})
		call := newPostCall("a", "/a?key={{secrets.KEY}}", "")
		call.Headers = map[string]string{"Authorization": "Bearer {{in.access_token}}"}
		_, err := Run(t.Context(), s.API, []site.Call{newPostCall("in", "/in", ""), call, newPostCall("", "/never", "")}, nil)
		assertErrorContains(t, err, expected)
		if strings.Contains(fmt.Sprint(err), "hunter2") || slices.Contains(s.requests, "POST /never") {
			t.Errorf("got %v after %q", err, s.requests)
		}
	}
	for reply, expected := range map[string]string{"200 <html>": "not JSON", "403 No": "answered 403", "200 []": "find has no match"} {
		s := startServer(t, map[string][]string{"GET /a": {reply}})
		_, err := Run(t.Context(), s.API, []site.Call{{Find: site.Lookup{Path: "/a"}}}, nil)
		assertErrorContains(t, err, expected)
	}
}

func TestOnlyTheProfileChoosesAnotherHost(t *testing.T) {
	other := startServer(t, map[string][]string{"POST /x": {"204"}})
	otherURL := other.Base
	s := startServer(t, map[string][]string{"POST /away": {"307 " + otherURL.String() + "/x"}, "POST /r": {fmt.Sprintf(
		`200 {"url": "%s/x", "bare": "//%s/x", "port": %s, "empty": "", "up": "..", "lines": "a\r\nX-More: b"}`, otherURL, otherURL.Host, otherURL.Port())}})
	for path, expected := range map[string]string{
		"/away":                                "which is another site",
		"{{r.url}}":                            "not an address on this site",
		"{{r.bare}}":                           "not an address on this site",
		"http://127.0.0.1:{{r.port}}/x":        "host is spelled out",
		"/{{r.empty}}/" + otherURL.Host + "/x": "another path",
		"/users/{{r.up}}/x":                    "another path",
	} {
		_, err := Run(t.Context(), s.API, []site.Call{newPostCall("r", "/r", ""), newPostCall("", path, "")}, nil)
		assertErrorContains(t, err, expected)
	}
	split := newPostCall("", "/r", "")
	split.Headers = map[string]string{"X-Name": "{{r.lines}}"}
	_, err := Run(t.Context(), s.API, []site.Call{newPostCall("r", "/r", ""), split}, nil)
	assertErrorContains(t, err, "invalid header field value")
	other.assertRequests(t)

	s.runCalls(t, newPostCall("", otherURL.String()+"/x", ""))
	other.assertRequests(t, "POST /x")
}

func TestSecretsAreFilledWithNoCalls(t *testing.T) {
	t.Setenv("KEY", "a b&c/d\n")
	assertFilled(t, Replies{}.Fill, "<{{ secrets.KEY }}>", "<a b&c/d>")
	assertFilled(t, Replies{}.FillRoute, "/in?key={{secrets.KEY}}", "/in?key=a%20b%26c%2Fd")
	_, err := Replies{}.Fill("{{token}}")
	assertErrorContains(t, err, "token_js")
}

func FuzzFillRoute(f *testing.F) {
	f.Add("a/b?c#d", "")
	f.Add("http://site.test//other.test", "/x")
	f.Add(`/\other.test`, "")
	f.Add("/", "/other.test")
	f.Add("{{r.v}}", "")
	f.Add("https", "://other.test")
	base, _ := url.Parse("http://site.test")
	f.Fuzz(func(t *testing.T, value, after string) {
		r := Replies{api: API{Base: base}, byName: map[string][]record{"r": {{value: map[string]any{"v": value}}}}}
		if route, err := r.FillRoute("{{r.v}}" + after); err == nil {
			if actual, err := base.Parse(route); err != nil || actual.Host != base.Host || strings.HasPrefix(route, `/\`) && !strings.Contains(after, `\`) {
				t.Fatalf("%q leaves the site", route)
			}
		}
		if route, err := r.FillRoute("/a/{{r.v}}?q={{r.v}}"); err == nil {
			if actual, err := base.Parse(route); err != nil || actual.Path != "/a/"+value || actual.Query().Get("q") != value {
				t.Fatalf("%q became %q", value, route)
			}
		}
	})
}
