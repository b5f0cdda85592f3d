package config

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAssertionsAccumulateAcrossPatterns(t *testing.T) {
	config := mustParse(t, `assertions: No text overlaps # everywhere
shots:
  cart:
    assertions:
      - No text overlaps
      -
      - >
        It greets
        {{secrets.USER}}
      - "It is #28A745"
`)
	expected := []string{"No text overlaps", "It greets {{secrets.USER}}", "It is #28A745"}
	assertEqual(t, "assertions of cart@phone", config.ListAssertions("cart@phone"), expected)
	assertEqual(t, "assertions of home", config.ListAssertions("home"), expected[:1])
	assertEqual(t, "secrets", config.SecretNames(), []string{"USER"})
}

func TestInvalidAssertionsAndModelKeysAreRejected(t *testing.T) {
	var longList strings.Builder
	for i := range MaxAssertions + 1 {
		longList.WriteString("\n- " + strings.Repeat("é", maxAssertionRunes-i))
	}
	for text, expected := range map[string]string{
		"assertions:" + longList.String():         "line 22: a shot can have at most 20",
		"assertions: " + strings.Repeat("a", 501): "at most 500 characters",
		"assertions:\n- The total is: $5":         `line 2: an assertion is one sentence; put "quotes"`,
		"assertions:\n- The button is #28A745":    "line 2: YAML reads # as the start of a comment",
		"assertions: It shows order #12":          "start of a comment",
		"assertion: It is blue":                   `did you mean "assertions"`,
		"judge: {url: https://example.com}":       "a project cannot set a model, its URL or an API key",
	} {
		assertParseError(t, text, expected)
	}
}

func TestSetAssertionsRoundTripsAnyStatement(t *testing.T) {
	word := rapid.SampledFrom([]string{"total:", "#12", "{{secrets.A}}", `"quoted"`, "it's", "null", "-", "*", "[1]", "é", "yes", "5", `\n`, "~"})
	statement := rapid.Map(rapid.SliceOfN(word, 1, 30), func(words []string) string { return strings.Join(words, " ") })
	source := rapid.SampledFrom([]string{
		"shots:\n  home:\n    assertions: Old # why\n",
		"shots:\r\n  home:\r\n    assertions:\r\n    - Old # why\r\n    - Removed\r\n",
	})
	rapid.Check(t, func(t *rapid.T) {
		statements := rapid.SliceOfNDistinct(statement, 0, 5, rapid.ID).Draw(t, "statements")
		statements = append(statements, "Old")
		edited := mustEdit(t, source.Draw(t, "source"), func(e *Editor) {
			e.SetAssertions(Assertions{Shots: "home", Statements: statements})
		})
		assertEqual(t, "assertions", mustParse(t, edited).ListAssertions("home"), statements)
		if !strings.Contains(edited, "# why") {
			t.Fatalf("the comment is missing from:\n%s", edited)
		}
	})
}
