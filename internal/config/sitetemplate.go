package config

import (
	"errors"
	"fmt"
	"strings"

	"redline/capture/site"
)

// placeholderValue replaces each placeholder so that a URL can be validated before expansion.
// It is valid in any part of a URL, including the port.
const placeholderValue = "00080"

// templateScope maps the names that a {{placeholder}} can refer to, which are those of the calls
// decoded so far and the login token, to the line numbers of their definitions.
type templateScope map[string]int

func (scope templateScope) defineCall(call site.Call) {
	if call.Name != "" {
		scope[call.Name] = call.Line
	}
}

// parseTemplate checks that each placeholder in text is defined by the time that text is used.
func (scope templateScope) parseTemplate(text string) (string, error) {
	previousText := ""
	for _, token := range site.SplitTemplate(text) {
		if err := scope.checkToken(token, previousText); err != nil {
			return "", err
		}
		previousText = token.Text
	}
	return text, nil
}

func (scope templateScope) checkToken(token site.Token, previousText string) error {
	isDefined := scope[token.Source] != 0
	switch token.Source {
	case "": // literal text
	case site.FromSecrets:
		if _, valid := token.SecretName(); !valid {
			return fmt.Errorf("%s does not name an environment variable, in letters, digits and _", token.Text)
		}
		if previousText == "$" || strings.HasSuffix(previousText, " $") {
			return fmt.Errorf("write %s with no $ before it", token.Text)
		}
	case site.FromToken:
		if !isDefined || len(token.Fields) > 0 {
			return errors.New("{{token}} has no fields, and is defined only after a login with token_js")
		}
	default:
		if !isDefined {
			return fmt.Errorf(`%s: no earlier call is named %q (an environment variable is {{secrets.NAME}}, and literal braces are \{{)`,
				token.Text, token.Source)
		}
	}
	return nil
}

func replacePlaceholders(text string) string {
	var result strings.Builder
	for _, token := range site.SplitTemplate(text) {
		if token.Source != "" {
			token.Text = placeholderValue
		}
		result.WriteString(token.Text)
	}
	return result.String()
}

func startsWithPlaceholder(text string) bool {
	tokens := site.SplitTemplate(text)
	return len(tokens) > 0 && tokens[0].Source != ""
}
