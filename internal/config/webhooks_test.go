package config

import (
	"strings"
	"testing"
	"time"
)

func TestWebhooksAreDecoded(t *testing.T) {
	config := mustParse(t, `webhooks:
- {url: 'http://127.0.0.1/a', secret_env: KEY}
- {url_env: CHAT, format: slack, events: visual.regression_detected, timeout: 5s}
`)
	allEvents := []Event{EventWarning, EventDetected, EventCompleted}
	assertEqual(t, "webhooks", config.Webhooks, []Webhook{
		{Line: 2, URL: "http://127.0.0.1/a", SecretEnv: "KEY", Format: WebhookJSON, Events: allEvents, Timeout: 30 * time.Second},
		{Line: 3, URLEnv: "CHAT", Format: WebhookSlack, Events: []Event{EventDetected}, Timeout: 5 * time.Second},
	})
}

func TestWebhookErrorsIncludeLineAndOmitSecrets(t *testing.T) {
	for text, expected := range map[string]string{
		"- url_env: A\n  formt: slack":        `line 3: unknown key "formt"; did you mean "format"?`,
		"- url_env: A\n  secret: hunter2":     "line 3: this file is committed",
		"- url_env: A\n  secret_env: hunter2": "line 3: secret_env: expected the name",
		"- url_env: http://127.0.0.1/hunter2": "line 2: url_env: expected the name",
		"- url: http://me:hunter2@127.0.0.1":  "line 2: url: a URL with credentials",
		"- url: ftp://127.0.0.1/hunter2":      "line 2: url: the value is not an http",
		"- url: http://127.0.0.1/é":           "outside ASCII",
		"- http://127.0.0.1/hunter2":          "line 2: expected lines like",
		"- format: slack":                     "either url or url_env",
		"- url_env: A":                        "needs secret_env",
		"- format: teams":                     `"teams" is not json or slack`,
		"- timeout: 301":                      "from 1 to 300",
		"- events: []":                        "events is empty",
		"- events: [regression]":              `"regression" is not visual.regression_warning`,
		strings.Repeat("- url_env: A\n", 11):  "line 12: there are more than 10",
	} {
		assertParseError(t, "webhooks:\n"+text, expected)
	}
}
