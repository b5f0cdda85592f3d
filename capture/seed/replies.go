package seed

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"redline/capture/site"
	"redline/internal/secret"
)

// Replies holds the responses to the seed calls. Its methods are safe for concurrent use.
type Replies struct {
	api API
	// byName holds each call's records, latest first: the match of until, then the created or found record.
	byName map[string][]record
	// skipped is set if the calls were not made.
	skipped bool
}

// Fill replaces {{secrets.NAME}}, {{token}} and {{step.field}}. Substituted values are not expanded again.
func (r Replies) Fill(text string) (string, error) {
	var filled strings.Builder
	for _, piece := range site.SplitTemplate(text) {
		value, err := r.resolveText(piece)
		if err != nil {
			return "", err
		}
		filled.WriteString(value)
	}
	return filled.String(), nil
}

// FillRoute is Fill for a URL. Values are escaped, except a same-origin link at the start of route.
// A response can never choose the host.
func (r Replies) FillRoute(route string) (string, error) {
	// literalPrefix is the text before the first value from a response.
	filled := ""
	literalPrefix := ""
	hasReplyValue := false
	for _, piece := range site.SplitTemplate(route) {
		value, err := r.resolveText(piece)
		switch {
		case err != nil:
			return "", err
		case piece.Source == "":
		case filled == "" && (strings.HasPrefix(value, "/") || strings.Contains(value, "://")):
			if value, err = r.toSameOriginPath(value); err != nil {
				return "", fmt.Errorf("%s %w", piece.Text, err)
			}
		case (value == "" || value == "." || value == "..") && !strings.Contains(filled, "?"):
			return "", fmt.Errorf("%s is %q, which would lead to another path", piece.Text, value)
		default:
			value = strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
		}
		filled += value
		hasReplyValue = hasReplyValue || piece.Source != "" && piece.Source != site.FromSecrets
		if !hasReplyValue {
			literalPrefix = filled
		}
	}
	if hasReplyValue {
		actual, err := url.Parse(filled)
		expected, prefixErr := url.Parse(literalPrefix)
		if err != nil || prefixErr != nil || formatOrigin(actual) != formatOrigin(expected) {
			return "", fmt.Errorf("%s is not an address whose host is spelled out", route)
		}
	}
	return filled, nil
}

// toSameOriginPath returns the path and query of a link, or an error if it has another origin.
func (r Replies) toSameOriginPath(text string) (string, error) {
	link, err := url.Parse(text)
	if err == nil && r.api.Base != nil && formatOrigin(link) == formatOrigin(r.api.Base) {
		link.Scheme = ""
		link.User = nil
		link.Host = ""
		link.Path = cmp.Or(link.Path, "/")
	}
	if err != nil || link.Scheme != "" || strings.HasPrefix(link.String(), "//") {
		return "", errors.New("is not an address on this site")
	}
	return link.String(), nil
}

func formatOrigin(address *url.URL) string {
	port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
	return address.Scheme + "://" + strings.ToLower(address.Hostname()) + ":" + port
}

func (r Replies) resolveText(piece site.Token) (string, error) {
	value, err := r.resolveValue(piece)
	if err != nil {
		return "", err
	}
	text, isScalar := formatScalar(value)
	if !isScalar || value == nil {
		return "", fmt.Errorf("%s is null, a list or a record, so it cannot stand in a text", piece.Text)
	}
	return text, nil
}

func (r Replies) resolveValue(piece site.Token) (any, error) {
	switch name, isSecret := piece.SecretName(); {
	case piece.Source == "":
		return piece.Text, nil
	case isSecret:
		value, err := secret.LookupValue(name)
		r.addSecret("{{secrets."+name+"}}", value)
		return value, err
	case piece.Source == site.FromToken && len(piece.Fields) == 0:
		if r.api.Token == "" {
			return nil, fmt.Errorf("%s needs the login's token_js", piece.Text)
		}
		return r.api.Token, nil
	}
	if r.skipped {
		return nil, fmt.Errorf("%s needs a seeding reply, and this site was not seeded because seed_sites does not list it", piece.Text)
	}
	records := r.byName[piece.Source]
	if len(records) == 0 {
		return nil, fmt.Errorf("%s: no earlier call is named %q", piece.Text, piece.Source)
	}
	for _, record := range records {
		if value, found := record.lookupField(piece.Fields); found {
			if text, _ := value.(string); isCredential(piece.Fields, text) {
				r.addSecret(piece.Text, text)
			}
			return value, nil
		}
	}
	description := "is not a JSON record"
	if fields, isRecord := records[0].value.(map[string]any); isRecord {
		description = "has " + cmp.Or(r.formatExcerpt(strings.Join(slices.Sorted(maps.Keys(fields)), ", ")), "no fields")
	}
	return nil, fmt.Errorf("%s is not in the reply of %q, which %s", piece.Text, piece.Source, description)
}

// isCredential detects a token or password in a response. Masking a short value would corrupt other text.
func isCredential(fields []string, value string) bool {
	const minLength = 8
	name := strings.ToLower(strings.Join(fields, "."))
	return len(value) >= minLength && slices.ContainsFunc([]string{"token", "secret", "password", "jwt", "api_key", "apikey"},
		func(word string) bool { return strings.HasSuffix(name, word) })
}

func (r Replies) addSecret(placeholder, value string) {
	if r.api.Secrets != nil {
		r.api.Secrets.Add(placeholder, value)
	}
}

// fillJSON returns a copy of value with its strings filled. A string that is one reference keeps that value's type.
func (r Replies) fillJSON(value any) (_ any, err error) {
	switch value := value.(type) {
	case string:
		if pieces := site.SplitTemplate(value); len(pieces) == 1 {
			return r.resolveValue(pieces[0])
		}
		return r.Fill(value)
	case []any:
		filled := make([]any, len(value))
		for i, item := range value {
			filled[i], err = r.fillJSON(item)
			if err != nil {
				return nil, err
			}
		}
		return filled, nil
	case map[string]any:
		filled := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			name, err := r.Fill(key)
			if err == nil {
				filled[name], err = r.fillJSON(value[key])
			}
			if err != nil {
				return nil, err
			}
		}
		return filled, nil
	}
	return value, nil
}

func (r Replies) fillMap(texts map[string]string) (filled map[string]string, err error) {
	filled = map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		filled[key], err = r.Fill(texts[key])
		if err != nil {
			return nil, err
		}
	}
	return filled, nil
}
