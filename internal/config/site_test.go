package config

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"redline/capture/site"
)

func TestEveryProfileKeyIsDecoded(t *testing.T) {
	text := readFullExample(t)
	findLine := func(substring string) int {
		before, _, _ := strings.Cut(text, substring)
		return strings.Count(before, "\n") + 1
	}
	shared := site.Framing{Area: site.Viewport, Mask: []string{".avatar"}, Hide: []string{"#cookies"}}
	form := shared
	form.Element = "form"
	cart := shared
	cart.Mask = []string{".avatar", ".total"}
	card := cart
	card.Element = ".card"
	card.Mask = []string{".avatar", ".total", ".number"}
	stepLine := findLine("- click: text=Pay")
	expected := site.Profile{
		URL:      "http://localhost:3000",
		Server:   "ws://localhost:4000/",
		Up:       "docker compose up --wait",
		Down:     "docker compose down",
		Now:      time.Date(2026, time.July, 1, 7, 0, 0, 0, time.UTC),
		TimeZone: "Europe/Berlin",
		Locale:   "de-DE",
		Timeout:  45 * time.Second,
		Framing:  shared,
		Crawl:    site.Crawl{Limit: 20, Except: []string{"/admin/**"}},
		Variants: []site.Variant{
			{Name: "desktop", Engine: site.Chromium, Device: site.Desktop, Scheme: site.Light},
			{Name: "phone-dark", Engine: site.Chromium, Device: site.Phone, Scheme: site.Dark},
			{Name: "iphone", Engine: site.WebKit, Device: "iPhone 15", Scheme: site.Light, Width: 400, Height: 800, Scale: 2},
		},
		Pages: []site.Page{
			{Name: "home", Routes: []string{"/"}, Framing: shared},
			{Name: "pricing", Routes: []string{"/plans", "/pricing"}, Framing: shared},
			{Name: "café", Routes: []string{"/login"}, Framing: form, SignedOut: true},
			{Name: "checkout", Routes: []string{"/cart/{{order.id}}"}, Framing: cart, Steps: []site.Step{
				{Line: stepLine, Action: site.Click, Target: "text=Pay"},
				{Line: stepLine + 2, Action: site.Fill, Target: "#email", Text: "{{secrets.EMAIL}}"},
				{Line: stepLine + 3, Action: site.Fill, Target: "input[name=zip]", Text: "01234"},
				{Line: stepLine + 4, Action: site.Press, Target: "Enter"},
				{Line: stepLine + 5, Action: site.Hover, Target: ".help"},
				{Line: stepLine + 6, Action: site.Scroll, Offset: 600},
				{Line: stepLine + 7, Action: site.Scroll, Target: "footer"},
				{Line: stepLine + 8, Action: site.Wait, Pause: 500 * time.Millisecond},
				{Line: stepLine + 9, Action: site.Wait, Target: ".receipt"},
				{Line: stepLine + 10, Action: site.Screenshot, Target: "payment", Framing: card},
				{Line: stepLine + 13, Action: site.Screenshot, Target: "done", Framing: cart},
			}},
		},
		Login: site.Login{Route: "/login", State: "auth/state.json", TokenJS: `localStorage.getItem("token")`, Steps: []site.Step{
			{Line: findLine(`"#password"`), Action: site.Fill, Target: "#password", Text: "{{secrets.PASSWORD}}"},
			{Line: findLine("click: button"), Action: site.Click, Target: "button"},
		}},
		Seed: []site.Call{{
			Line: findLine("name: order"), Name: "order", Method: "POST", Path: "/api/orders",
			Headers: map[string]string{"X-Token": "{{token}}"},
			Body: []byte(`{"title":"Crème brûlée","id":12345678901234567890,"price":9.50,"zip":"01234","due":"2026-01-15",` +
				`"paid":true,"note":null,"lines":[{"sku":"A1"}]}`),
			Find:      site.Lookup{Path: "/api/orders", Where: map[string]string{"title": "Crème brûlée"}},
			DropOn422: []string{"due", "lines.sku"},
		}},
		SeedSites: []string{"https://staging.example.com", "https://pr-*.example.com"},
		AfterSeed: []site.Call{{
			Line: findLine("name: job"), Name: "job", Method: "PUT", Path: "/api/orders/{{order.id}}/invoice",
			Until: site.Lookup{Path: "/api/jobs/{{job.id}}", Where: map[string]string{"status": "done"}, Timeout: 2 * time.Minute},
		}},
	}
	for name, source := range map[string]string{
		"unmodified":                 text,
		"with CRLF":                  strings.ReplaceAll(text, "\n", "\r\n"),
		"in UTF-16":                  encodeUTF16(text),
		"with unquoted placeholders": strings.NewReplacer(`"{{`, "{{", `}}"`, "}}").Replace(text),
	} {
		assertEqual(t, name, mustParse(t, source).Site, expected)
	}
	assertEqual(t, "secrets", expected.SecretNames(), []string{"EMAIL", "PASSWORD"})
}

func TestSecretsInSelectorsAreListed(t *testing.T) {
	lines := "mask: ['text={{secrets.A}}', '#row-{{row.id}}']\n" +
		"seed: {name: row, post: /rows}\n" +
		wrapInPage("- {screenshot: b, hide: 'text={{secrets.B}}'}") + "\n" +
		"    element: text={{secrets.C}}"
	profile := mustParse(t, wrapInSite(lines)).Site
	assertEqual(t, "secrets", profile.SecretNames(), []string{"A", "B", "C"})
}

func TestShortFormsEqualLongForms(t *testing.T) {
	for short, long := range map[string]string{
		"crawl: false":                                     "crawl: {limit: 0}",
		"crawl: true\nmask:\n  # - .old":                   "crawl: {limit: 50}",
		"now: 1 Jul 2026 09:00":                            "now: 2026/07/01 9:00",
		"mask: main\u00A0.a":                               "mask: main .a",
		"crawl: 7":                                         "crawl: {limit: 7}",
		"crawl: {except: admin/**}":                        "crawl: {except: [/admin/**]}",
		"timeout: 90":                                      "timeout: 1m 30s",
		`folder: .\build\site\`:                            "folder: build/site",
		"now: 2026-03-01":                                  "now: 2026-03-01T01:00:00+01:00",
		"variants: dark":                                   "variants: {dark: {scheme: dark, device: Desktop, browser: chromium}}",
		"variants: {phone: , big: Pixel 7}":                "variants: [phone, big: {device: Pixel 7}]",
		"variants: {phone-xl: {width: 430}}":               "variants: {phone-xl: {device: phone, width: 430px}}",
		"mask: &m [.a]\nhide: [*m, .b]":                    "mask: .a\nhide: [.a, .b]",
		"pages: {<<: {a: /x, b: /y}, a: /z}":               "pages: {a: /z, b: {routes: [/y]}}",
		"<<: [{locale: de}, {locale: fr}]":                 "locale: de",
		`seed: {post: /a, body: '{"n":1}'}`:                "seed: [{post: /a, body: {n: 1}}]",
		"seed: {post: /a, find: '/a?n=1'}":                 "seed: {post: /a, find: {path: '/a?n=1'}}",
		wrapInPage("- scroll: top"):                        wrapInPage("- scroll: 0px"),
		"pages: {cafe\u0301: /}":                           "pages: {café: /}",
		"pages: {a: {<<: {mask: .x}, route: /, mask: .y}}": "pages: {a: {route: /, mask: .y}}",
	} {
		assertEqual(t, short, mustParse(t, wrapInSite(short)).Site, mustParse(t, wrapInSite(long)).Site)
	}
	if actual := mustParse(t, "site: example.com").Site; actual.URL != "https://example.com" || actual.Crawl.Limit != 50 {
		t.Errorf("a URL alone parses as %+v", actual)
	}
	page := mustParse(t, wrapInSite("element: main\npages: {a: {route: /, area: viewport}}")).Site.Pages[0]
	if page.Element != "" || page.Area != site.Viewport {
		t.Errorf("an area under an element parses as %+v", page)
	}
}

func TestProfileErrorsIncludeLineAndCause(t *testing.T) {
	const commentError = "YAML reads # as the start of a comment"
	for _, test := range []struct{ lines, expected string }{
		{"ulr: x", `line 2: unknown key "ulr"; did you mean "url"?`},
		{"url: x\nfolder: y", "line 3: folder: a site has either url or folder"},
		{"url: https://ann:hunter2@example.com", "line 2: url: a URL cannot contain a password"},
		{"server: wss://ann:hunter2@example.com", "cannot contain a password"},
		{"pages: {a: 'http://ann:hunter2@example.com/'}", "cannot contain a password"},
		{"server: localhost:4000", "such as ws://"},
		{"folder: ../dist", "inside the project"},
		{`folder: C:\dist`, "inside the project"},
		{"folder: .git", "inside the project"},
		{"login: {state: /etc/state.json}", "inside the project"},
		{"login: {state: ~/state.json}", "inside the project"},
		{"time_zone: Berlin", "such as UTC or Europe/Berlin"},
		{"seed_sites: new", "not the URL of a site"},
		{"now: 01/02/2026", "such as 2026-01-15"},
		{"locale: English (US)", "such as en-US"},
		{"timeout: 30000", "up to 30m"},
		{"crawl: -1", "outside the range 0 to 10000"},
		{"crawl: {except: ['/a[']}", "not a path pattern"},
		{"area: page\nelement: main", "line 3: element: a screenshot shows either"},
		{"variants: [mobile]", `variant "mobile" is not desktop`},
		{"variants: []", "variants is empty"},
		{"variants: [phone, Phone]", "two variants"},
		{"variants: {a/b: {width: 300}}", "cannot name a variant"},
		{"variants: {default: {width: 300}}", "cannot name a variant"},
		{"variants: [{name: wide, width: 1920}]", "belongs under a variant's name"},
		{"variants: {wide: 1920x1080}", "give a size as"},
		{"variants: {a: {browser: safari}}", "not chromium, firefox or webkit"},

		{"mask: #clock", "line 2: " + commentError},
		{"mask:\n  - .a\n  - #clock", "line 4: " + commentError},
		{"mask: [.a, #clock]\nlocale: de", "on line 2, # starts a comment"},
		{"element: main #chart", commentError},
		{"pages:\n  é: #/settings", "line 3: " + commentError},
		{wrapInPage("- click: #pay"), "line 6: " + commentError},
		{wrapInPage("- click: form #pay"), "line 6: " + commentError},
		{wrapInPage("- fill: {#email: a}"), "on line 6, # starts a comment"},
		{wrapInPage("- fill:\n    #email: a"), "line 7: " + commentError},
		{wrapInPage("- fill:\n    .name: a\n    #email: b"), "line 8: " + commentError},
		{wrapInPage("- fill:\n    .title: Order #12"), "line 7: " + commentError},
		{"seed:\n  post: /a\n  body:\n    color: #ff0000", "line 5: " + commentError},
		{"mask: [data-cy=avatar]", "needs its brackets"},
		{"mask: [img[alt=me]]", "on line 2, a selector with [ needs"},
		{wrapInPage("- click: [type=submit]"), "needs its brackets"},
		{wrapInPage("- click: [role=tab] a"), "on line 6, a selector with [ needs"},
		{wrapInPage("- fill:\n    [name=email]: a"), `line 7: a key that starts with [ or { needs "quotes"`},
		{"url: {{secrets.HOST}}/app", "on line 2, a string with {{ needs"},
		{"pages:\n  a: [/cart/{{order.id}}, /b]", "on line 3, a string with {{ needs"},
		{"seed:\n  headers: {Authorization: Bearer {{token}}}", "on line 3, a string with {{ needs"},
		{"seed: {post: /a, body: {title: Hello, world}}", `"world" has no value`},

		{"pages: [/, /pricing]", "a name for each"},
		{"pages:\n  home:", `line 3: the page "home" needs a route`},
		{"pages: {a: pricing}", "starts with one /"},
		{"pages: {a: //example.com}", "starts with one /"},
		{"pages: {a: 'file:///etc/hosts'}", "not a URL"},
		{"pages: {/pricing: /pricing}", "not a shot name"},
		{"pages: {home@phone: /}", "@ comes before the variant"},
		{"pages: {'what?': /}", "it names a file"},
		{"pages: {" + strings.Repeat("a", 201) + ": /}", "limit of 200 bytes"},
		{"pages:\n  home: /\n  home: /b", `line 4: "home" is already set on line 3`},
		{"pages:\n  home: /\n  Home: /b", `line 4: the name "Home" is already used on line 3`},
		{wrapInPage("- screenshot: b\n- screenshot: b"), `line 7: the name "a/b" is already used on line 6`},
		{wrapInPage("- screenshot: b") + "\n  a/b: /", "already used on line 6"},
		{wrapInPage("- screenshot: ../b"), "not a shot name"},
		{wrapInPage("- screenshot:"), "screenshot needs a value"},
		{wrapInPage("- clik: a"), `did you mean "click"?`},
		{wrapInPage("- click: a\n  wait: 1s"), "line 7: a step has one action; put a dash before wait"},
		{wrapInPage("- click: a\n  mask: b"), "only a screenshot has more keys"},
		{wrapInPage("- {}"), "a step is one of"},
		{wrapInPage("- wait: 500"), "such as 500ms"},
		{wrapInPage("- fill: {a: }"), `to clear the input, write ""`},
		{"login: {steps: [click: a]}", "need a route"},
		{"login: {route: /, steps: [screenshot: a]}", "takes no screenshots"},

		{"pages:\n  a: /{{order.id}}", `line 3: a: {{order.id}}: no earlier call is named "order"`},
		{"seed:\n- post: /{{b.id}}\n- {name: b, post: /b}", `line 3: post: {{b.id}}: no earlier call`},
		{"seed: {name: a, post: /a, body: {id: {{a.id}}}}", "no earlier call"},
		{"seed: {name: a, post: /a}\nlogin: {route: '/{{a.id}}'}", "no earlier call"},
		{"seed: {post: '/{{token}}'}", "only after a login with token_js"},
		{wrapInPage("- fill:\n    a: ${{ secrets.A }}"), "with no $ before it"},
		{wrapInPage("- fill: {a: '{{secrets.my-key}}'}"), "does not name an environment variable"},
		{"mask: '#a{{row.id}}'", "no earlier call"},
		{"seed:\n- {name: a, post: /a}\nafter_seed:\n- {name: a, post: /b}", `line 5: name: the call on line 3 is already named "a"`},
		{"seed: {name: secrets, post: /a}", "is reserved"},
		{"seed: {name: my order, post: /a}", "use letters"},
		{"seed: {method: POST, path: /a}", `as in "post: /api/orders"`},
		{"seed: {name: a}", "needs a method and a path"},
		{"seed: {post: /a, put: /b}", "one request"},
		{"seed: {post: /a, body: a=b}", "valid JSON"},
		{"seed: {post: /a, drop_on_422: x}", "needs a body"},
		{"seed: {post: /a, find: {}}", "find needs a path"},
		{"seed: {post: /a, headers: {'a b': c}}", "not a valid header name"},

		{"seed: {post: /a, body: &b [*b]}", "nested more than 50 levels deep"},
		{"mask: &m [*m]", "more than 200000 entries"},
		{"up: &t " + strings.Repeat("x", 1<<20) + "\nseed: {post: /a, body: [" + strings.Repeat("*t,", 20) + "]}", "limit of 16 MB"},
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			assertParseError(t, strings.ReplaceAll(wrapInSite(test.lines), "\n", ending), test.expected)
		}
	}
}

func TestQuotedFillTextIsPreserved(t *testing.T) {
	hasNoPlaceholder := func(text string) bool { return !strings.Contains(text, "{{") }
	literalText := rapid.StringMatching(`[ a1#:,"'{}\[\]\\é\n&*-]{0,12}`).Filter(hasNoPlaceholder)
	rapid.Check(t, func(t *rapid.T) {
		text := literalText.Draw(t, "text")
		step := fmt.Sprintf("- fill: {a: %q}", text)
		profile := mustParse(t, wrapInSite(wrapInPage(step))).Site
		assertEqual(t, "fill text", profile.Pages[0].Steps[0].Text, text)
	})
}
