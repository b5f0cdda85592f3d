package shot

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestLabelsOmitSharedAffixes(t *testing.T) {
	for _, test := range []struct{ names, expected string }{
		{"home", "home"},
		{"shop/home@phone", "home@phone"},
		{"home shop/cart shop/cart@phone", "home shop/cart shop/cart@phone"},
		{"a/home@phone a/cart@phone", "home cart"},
		{"e2e/Tag-Small-1-webkit e2e/Tag-Extra-Large-1-webkit", "Small Extra-Large"},
		{"flow-step-1 flow-step-2", "step-1 step-2"},
		{"menu menu-open", "menu menu-open"},
		{"price-linux print-linux", "price print"},
		{"t/chat/chat.spec.ts/idle-mac t/mail/inbox.spec.ts/full-mac", "chat/idle mail/inbox/full"},
		{"home sale/summer-hats sale/summer-bags", "home sale/summer-hats sale/summer-bags"},
		{"home a/dialog-with-a-long-title-open a/dialog-with-a-long-title-shut", "home a/open a/shut"},
		{"home a/side-panel-open a/side-panel-of-a-guest-not-open", "home a/open a/of-a-guest-not-open"},
		{"phone/src/test/goldens/feed/a web/e2e/snapshots/desktop/feed/b web/e2e/snapshots/desktop/mail/c", "goldens/feed/a desktop/feed/b mail/c"},
		{"画面-設定-mac 画面-一覧-mac", "設定 一覧"},
	} {
		var names []Name
		for text := range strings.FieldsSeq(test.names) {
			names = append(names, Name(text))
		}
		labels := NewLabels(names)
		var actual []string
		for _, name := range names {
			actual = append(actual, labels.Label(name))
		}
		if !slices.Equal(actual, strings.Fields(test.expected)) {
			t.Errorf("the labels of %q are %q, expected %q", names, actual, test.expected)
		}
	}
}

func TestAbbreviateKeepsTheRarestWords(t *testing.T) {
	names := []Name{"empty", "chosen-tile-of-code-wide-layout", "chosen-tile-of-code-slim-layout", "chosen-tile-of-text-wide-layout"}
	labels := NewLabels(names)
	fits := func(label string) bool { return utf8.RuneCountInString(label) <= 12 }
	for index, expected := range []string{"empty", "…code-wide…", "…code-slim…", "…text-wide…"} {
		if actual := labels.Abbreviate(names[index], fits); actual != expected {
			t.Errorf("%q is abbreviated to %q, expected %q", names[index], actual, expected)
		}
	}
}

func TestDistinctShotsHaveDistinctLabels(t *testing.T) {
	pattern := rapid.StringMatching(`(([ab](\.x)?|long-long-long-long)/){0,3}([ab1][-_]){0,3}(a|b|1|long-long-long-long-long-a)(@[pq])?`)
	rapid.Check(t, func(t *rapid.T) {
		var names []Name
		for _, text := range rapid.SliceOfNDistinct(pattern, 1, 6, rapid.ID).Draw(t, "names") {
			names = append(names, Name(text))
		}
		labels := NewLabels(names)
		seen := map[string]bool{"": true}
		for _, name := range names {
			label := labels.Label(name)
			if seen[label] {
				t.Fatalf("the label %q of %q is empty or repeated", label, name)
			}
			seen[label] = true
		}
	})
}
