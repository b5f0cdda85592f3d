package secret

import (
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNamesAreFoundOnce(t *testing.T) {
	if actual := FindNames("{{secrets.B}} {{ secrets.A }}", "{{user.id}} {{secrets.B}}"); !slices.Equal(actual, []string{"A", "B"}) {
		t.Errorf("got %q", actual)
	}
}

func TestAValueThatStartsWithAnotherIsMaskedWhole(t *testing.T) {
	t.Setenv("SHORT", "open")
	t.Setenv("LONG", "open sesame\n")
	s := NewSet([]string{"SHORT", "LONG", "UNSET"})
	if actual := s.MaskError(errors.New("/?q=open+sesame, open")).Error(); actual != "/?q={{secrets.LONG}}, {{secrets.SHORT}}" {
		t.Errorf("got %q", actual)
	}
}

func TestEveryEncodingIsMaskedIdempotently(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[a-z"&/<é][a-z "&/<é]{0,12}`).Draw(t, "value")
		s := NewSet(nil)
		s.Add("{{token}}", value)
		inJSON, _ := json.Marshal(value)
		for _, encoded := range []string{value, url.QueryEscape(value), string(inJSON[1 : len(inJSON)-1])} {
			if actual := s.Mask("[" + encoded + "]"); actual != "[{{token}}]" || s.FoundIn(actual) {
				t.Fatalf("%q became %q", encoded, actual)
			}
		}
	})
}

func TestAValueIsMaskedHoweverABrowserOrServerEscapesIt(t *testing.T) {
	s := NewSet(nil)
	s.Add("{{pw}}", `p@ss/w'ö "<😀>!`)
	for encoder, encoded := range map[string]string{
		"encodeURIComponent": `p%40ss%2Fw'%C3%B6%20%22%3C%F0%9F%98%80%3E!`,
		"the address bar":    `p@ss/w%27%c3%b6%20%22%3c%f0%9f%98%80%3e!`,
		"a link in a link":   url.QueryEscape(url.QueryEscape(`p@ss/w'ö "<😀>!`)),
		"JSON.stringify":     `p@ss/w'ö \"<😀>!`,
		"PHP's JSON":         `p@ss\/w'\u00f6 \"<\ud83d\ude00>!`,
		"JSON in JSON":       `p@ss/w'ö \\\"<😀>!`,
		"a template":         `p&#64;ss&#x2F;w&#039;ö&nbsp;&quot;&lt;😀&gt;!`,
	} {
		if actual := s.Mask("(" + encoded + ")"); actual != "({{pw}})" {
			t.Errorf("%s: %q", encoder, actual)
		}
	}
	if s.FoundIn("p@ss/w'o") {
		t.Error("another text is masked")
	}
}

func TestOverlappingValuesAreBothMasked(t *testing.T) {
	s := NewSet(nil)
	s.Add("{{a}}", "one-two")
	s.Add("{{b}}", "two-three")
	if actual := s.Mask("one-two-three"); actual != "{{a}}{{b}}" {
		t.Errorf("got %q", actual)
	}
}

func TestAHugeValueIsMasked(t *testing.T) {
	s := NewSet(nil)
	value := strings.Repeat("a/", 4<<20)
	s.Add("{{token}}", value)
	if actual := s.Mask("(" + value + ")"); actual != "({{token}})" {
		t.Errorf("got %.40q", actual)
	}
}

func FuzzMask(f *testing.F) {
	f.Add("open sesame", "?q=")
	f.Add("\xff\\ &", "\\")
	f.Fuzz(func(t *testing.T, value, surrounding string) {
		s := NewSet(nil)
		s.Add("{{token}}", value)
		if strings.TrimSpace(value) != "" && !strings.Contains(s.Mask(surrounding+" "+url.QueryEscape(value)+" "+surrounding), "{{token}}") {
			t.Fatalf("%q is not masked", value)
		}
	})
}
