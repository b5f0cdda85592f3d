package config

import (
	"reflect"
	"strings"
	"testing"

	"redline/compare"
)

const sampleFile = `# Our settings
captures: [shots/web, shots/ios]
baselines: golden

shift: 4 # the header height varies
ignore:
  - [0, 0, 100%, 24]
  - {x: 5, y: 6, w: 7, h: 8, variants: [phone]}

# Exceptions
shots:
  "checkout/**":
    mode: channel
    fail_pct: 0.5

  checkout/payment:
    mode: off
    ignore: [1, 2, 3, 4]
`

func TestLaterRulesTakePrecedenceAndMasksAccumulate(t *testing.T) {
	config := mustParse(t, sampleFile)
	home := mustResolveSettings(t, config, "home")
	cart := mustResolveSettings(t, config, "checkout/cart")
	payment := mustResolveSettings(t, config, "checkout/payment@phone")
	if home.Mode != compare.ModeAuto || home.Shift != 4 || home.FailPct != nil || len(home.Ignore) != 1 {
		t.Errorf("home: %+v", home)
	}
	if cart.Mode != compare.ModeChannel || *cart.FailPct != 0.5 || cart.Shift != 4 {
		t.Errorf("cart: %+v", cart)
	}
	if payment.Mode != compare.ModeOff || len(payment.Ignore) != 3 || payment.Ignore[1].String() != "5,6,7,8" {
		t.Errorf("payment: %+v", payment)
	}
	overridden := mustResolveSettings(t, config.WithOverrides(Values{"fail_pct": Unset, "mode": "exact"}), "checkout/cart")
	if overridden.FailPct != nil || overridden.Mode != compare.ModeExact {
		t.Errorf("with overrides: %+v", overridden)
	}
}

func TestEquivalentEncodingsAndSpellingsParseEqually(t *testing.T) {
	expected := mustResolveSettings(t, mustParse(t, sampleFile), "checkout/cart@phone")
	for name, text := range map[string]string{
		"CRLF":              strings.ReplaceAll(sampleFile, "\n", "\r\n"),
		"a byte order mark": "\uFEFF" + sampleFile,
		"UTF-16":            encodeUTF16(sampleFile),
		"document markers":  "---\n" + sampleFile + "---\n",
		"units":             strings.NewReplacer("shift: 4", "shift: 4px", "0.5", "0.5%").Replace(sampleFile),
		"quotes and case":   strings.NewReplacer("shift: 4", `shift: "4"`, "channel", "Channel").Replace(sampleFile),
		"a box as text":     strings.Replace(sampleFile, "[0, 0, 100%, 24]", "0,0,100%,24", 1),
	} {
		if actual := mustResolveSettings(t, mustParse(t, text), "checkout/cart@phone"); !reflect.DeepEqual(actual, expected) {
			t.Errorf("with %s: %+v", name, actual)
		}
	}
	if config := mustParse(t, `captures: .\shots\web\`); config.Captures[0] != "shots/web" {
		t.Errorf("a Windows path parses as %q", config.Captures)
	}
	for _, empty := range []string{"", "# nothing yet\n", "---\n", "shots:\nignore:\n"} {
		if actual := mustResolveSettings(t, mustParse(t, empty), "home"); !reflect.DeepEqual(actual, newDefaultSettings()) {
			t.Errorf("%q parses as %+v", empty, actual)
		}
	}
}

func TestParseErrorsIncludeLineAndCause(t *testing.T) {
	for text, expected := range map[string]string{
		"mode: auto\nshfit: 4":          `line 2: unknown key "shfit"; did you mean "shift"?`,
		"shots:\n  a:\n    fail-pct: 1": `line 3: unknown key "fail-pct"; did you mean "fail_pct"?`,
		"mode: fuzzy":                   `line 1: mode: "fuzzy" is not auto, channel, yiq, exact or off`,
		"shift: 2.5":                    "not an integer",
		"shift: -1":                     "shift cannot be negative",
		"fail_pct: 0,5":                 "write decimals with a point",
		"fail_pct: 1\nwarn_pct: 2":      "line 2: warn_pct (2) must be below fail_pct (1)",
		"fail_pct: 1\nshots:\n  a:\n    warn_pct: 2": "line 4: warn_pct (2) must be below",
		"shift: 1\nshift: 2":                         `line 2: "shift" is already set on line 1`,
		"ignore:\n  - [1, 2, 3]":                     "line 2:",
		"ignore:\n  - {x: 1, y: 2, widht: 3, h: 4}":  `did you mean "width"?`,
		"baselines: ../elsewhere":                    "inside the project",
		"captures: baselines/new":                    "cannot be inside the baselines",
		"shots:\n\ta: 1":                             "not tabs",
		"shots:\n  *.png:\n    shift: 1":             `needs "quotes"`,
		"mode: auto\nshift:\u00A04\nband: 9":         "no-break space",
		"shift:4":                                    "a space after the colon",
		"shift: 1\n---\nshift: 2":                    "second document",
	} {
		assertParseError(t, text, expected)
	}
}

func TestMergedKeysAccumulateMasksAndYieldToOwnSettings(t *testing.T) {
	config := mustParse(t, "<<: {shift: 1, ignore: [1, 1, 1, 1]}\nshift: 2\nignore: [2, 2, 2, 2]\nunknown_but_null:\n")
	settings := mustResolveSettings(t, config, "home")
	assertEqual(t, "shift", settings.Shift, 2)
	assertEqual(t, "mask count", len(settings.Ignore), 2)
}

func FuzzParse(f *testing.F) {
	f.Add(sampleFile)
	f.Add("a: &a {<<: *a}\nshots: &s {x: *s}")
	f.Add("&a {<<: *a}")
	f.Add("&a {<<: [*a, *a]}")
	f.Add(readFullExample(f))
	f.Add("site: localhost:3000")
	f.Add(wrapInSite(wrapInPage("- &s {click: {{secrets.A}}}\n- *s\n- fill:\n    #a: b\n- screenshot: a #b")))
	f.Add(wrapInSite("variants: {dark: , a: phone}\nseed: &c [{post: /a, body: &b {a: *b}, until: /b}, *c]"))
	f.Fuzz(func(t *testing.T, text string) {
		editor, err := NewEditor([]byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), FileName) {
				t.Fatalf("%v does not name the file", err)
			}
			return
		}
		editor.SetValue("fuzzed", "band", "77")
		if edited, err := editor.Encode(); err == nil && !strings.Contains(string(edited), "77") {
			t.Fatalf("the edit is missing from:\n%s", edited)
		}
	})
}
