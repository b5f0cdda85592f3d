package config

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"redline/internal/shot"
)

// testPassword must not appear in any error message.
const testPassword = "hunter2"

func mustParse(t rapid.TB, source string) Config {
	t.Helper()
	config, err := Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func mustResolveSettings(t *testing.T, config Config, name shot.Name) Settings {
	t.Helper()
	settings, err := config.ResolveSettings(name)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func mustEdit(t rapid.TB, source string, edit func(*Editor)) string {
	t.Helper()
	editor, err := NewEditor([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	edit(editor)
	edited, err := editor.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return string(edited)
}

func assertEqual[T any](t rapid.TB, description string, actual, expected T) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("%s:\n     got %+v\nexpected %+v", description, actual, expected)
	}
}

// assertParseError checks that the error for source names the file, contains expected and omits testPassword.
func assertParseError(t *testing.T, source, expected string) {
	t.Helper()
	_, err := Parse([]byte(source))
	message := fmt.Sprint(err)
	if !strings.HasPrefix(message, FileName) || !strings.Contains(message, expected) || strings.Contains(message, testPassword) {
		t.Errorf("%.200q: got %v, expected %q", source, err, expected)
	}
}

func encodeUTF16(text string) string {
	encoded := []byte("\xff\xfe")
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

func readFullExample(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/full.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// wrapInSite indents lines under the site key, so that they start on line 2.
func wrapInSite(lines string) string {
	return "site:\n  " + strings.ReplaceAll(lines, "\n", "\n  ") + "\n"
}

// wrapInPage indents steps under a page, so that they start on line 6.
func wrapInPage(steps string) string {
	return "pages:\n  a:\n    route: /\n    steps:\n      " + strings.ReplaceAll(steps, "\n", "\n      ")
}
