package site

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"redline/internal/secret"
)

func TestATextIsSplitAtItsReferences(t *testing.T) {
	actual := SplitTemplate(`/a/{{ order.items[0].id }}{{token}} \{{name}} {{#if}} {"a":{"b":1}}`)
	expected := []Token{
		{Text: "/a/"},
		{Text: "{{ order.items[0].id }}", Source: "order", Fields: []string{"items", "0", "id"}},
		{Text: "{{token}}", Source: FromToken, Fields: []string{}},
		{Text: " "}, {Text: "{{"}, {Text: `name}} {{#if}} {"a":{"b":1}}`},
	}
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("got %q", actual)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(`{{a.b[1].c}} \{{x}} {{{ secrets.KEY }}}`)
	f.Add("{{secrets[0]}}{{\nsecrets.A\n}}{{é.-}}\xff{{")
	f.Fuzz(func(t *testing.T, text string) {
		joined := ""
		for _, piece := range SplitTemplate(text) {
			joined += piece.Text
			if piece.Text == "" || slices.Contains(piece.Fields, "") {
				t.Fatalf("%q is empty", piece)
			}
			// What is filled from the environment must also be known as a secret.
			if name, isSecret := piece.SecretName(); isSecret && !slices.Contains(secret.FindNames(text), name) {
				t.Fatalf("%s is not named", name)
			}
		}
		if !strings.Contains(text, `\{{`) && joined != text {
			t.Fatalf("the pieces make %q", joined)
		}
	})
}
