package config

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Event is a type of webhook notification.
type Event string

// The values of a webhook's events key.
const (
	EventWarning   Event = "visual.regression_warning"
	EventDetected  Event = "visual.regression_detected"
	EventCompleted Event = "visual.run_completed_with_regressions"
)

// WebhookFormat is the payload format of a webhook.
type WebhookFormat string

// The values of a webhook's format key.
const (
	WebhookJSON  WebhookFormat = "json"
	WebhookSlack WebhookFormat = "slack"
)

const (
	maxWebhooks = 10
	// maxWebhookURLBytes keeps a URL short enough to display in full when the user is asked to trust it.
	maxWebhookURLBytes       = 500
	maxVariableNameBytes     = 100
	defaultWebhookTimeout    = 30 * time.Second
	maxWebhookTimeoutSeconds = 300
)

var (
	parseEvent         = newEnumParser(EventWarning, EventDetected, EventCompleted)
	parseWebhookFormat = newEnumParser(WebhookJSON, WebhookSlack)

	errInlineSecret = errors.New("this file is committed, so it cannot contain a secret; name an environment variable with secret_env")
)

// Webhook is an endpoint that is notified of regressions. It contains the names of secrets, never their values.
type Webhook struct {
	// Line is the line number at which the webhook starts in redline.yaml.
	Line int
	// Exactly one of URL and URLEnv is set.
	URL, URLEnv string
	SecretEnv   string
	Format      WebhookFormat
	Events      []Event
	// Timeout limits the delivery of one message, including backoff and retries.
	Timeout time.Duration
}

// ParseWebhookURL parses a webhook's URL. Its error is a predicate, and omits text, which may be a secret.
func ParseWebhookURL(text string) (*url.URL, error) {
	parsed, err := url.Parse(text)
	switch {
	case err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return nil, errors.New("is not an http:// or https:// URL")
	case strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }):
		// Homoglyphs could disguise the host.
		return nil, errors.New("has a space or a character outside ASCII; encode it")
	}
	return parsed, nil
}

func (p *projectDecoder) decodeWebhooks(_, value *yaml.Node) error {
	items := listItems(value)
	if len(items) > maxWebhooks {
		return errorAt(items[maxWebhooks], "there are more than %d webhooks", maxWebhooks)
	}
	p.config.Webhooks = nil
	for _, item := range items {
		webhook, err := readWebhook(p.decoder, resolveAlias(item))
		if err != nil {
			return err
		}
		p.config.Webhooks = append(p.config.Webhooks, webhook)
	}
	return nil
}

func readWebhook(d *decoder, node *yaml.Node) (Webhook, error) {
	webhook := Webhook{
		Line:    node.Line,
		Format:  WebhookJSON,
		Events:  []Event{EventWarning, EventDetected, EventCompleted},
		Timeout: defaultWebhookTimeout,
	}
	decodeEvents := func(key, value *yaml.Node) (err error) {
		webhook.Events, err = readEvents(d, key, value)
		return err
	}
	err := d.decodeInFileOrder(node, "url: https://example.com/hook", dispatchFields([]field{
		{key: "url", decode: decodeScalar(assignTo(&webhook.URL, parseInlineURL))},
		{key: "url_env", decode: decodeScalar(assignTo(&webhook.URLEnv, parseVariableName))},
		{key: "secret_env", decode: decodeScalar(assignTo(&webhook.SecretEnv, parseVariableName))},
		{key: "format", decode: decodeScalar(assignTo(&webhook.Format, parseWebhookFormat))},
		{key: "events", decode: decodeEvents},
		{key: "timeout", decode: decodeScalar(assignTo(&webhook.Timeout, parseWebhookTimeout))},
		rejectKey("secret", errInlineSecret),
	}))
	if err != nil {
		return webhook, err
	}
	return webhook, wrapAt(node, webhook.checkKeyCombination())
}

func (w Webhook) checkKeyCombination() error {
	switch {
	case (w.URL == "") == (w.URLEnv == ""):
		return errors.New("a webhook needs either url or url_env")
	case w.Format == WebhookJSON && w.SecretEnv == "":
		return errors.New("a JSON webhook is signed, so it needs secret_env; for Slack, set format: slack")
	case w.Format == WebhookSlack && w.SecretEnv != "":
		return errors.New("a Slack message is not signed; remove secret_env")
	}
	return nil
}

func readEvents(d *decoder, key, value *yaml.Node) ([]Event, error) {
	names, err := d.readScalars(key, value)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, errorAt(value, "events is empty; omit it to send every event")
	}
	var events []Event
	for _, name := range names {
		event, err := parseEvent(name)
		if err != nil {
			return nil, wrapAtValue(key, value, err)
		}
		events = append(events, event)
	}
	return events, nil
}

// parseInlineURL validates a webhook URL that is written in the file.
func parseInlineURL(text string) (string, error) {
	parsed, err := ParseWebhookURL(text)
	if err != nil {
		return "", fmt.Errorf("the value %w; to read it from the environment, use url_env", err)
	}
	if parsed.User != nil || len(text) > maxWebhookURLBytes {
		return "", fmt.Errorf("a URL with credentials, or of more than %d characters, belongs in the environment; use url_env",
			maxWebhookURLBytes)
	}
	return text, nil
}

// parseVariableName omits name from its error, because an invalid name may be the secret itself.
func parseVariableName(name string) (string, error) {
	const allowedCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	if name == "" || len(name) > maxVariableNameBytes || strings.Trim(name, allowedCharacters) != "" {
		return "", errors.New("expected the name of an environment variable, in uppercase letters, digits and _, with no $")
	}
	return name, nil
}

func parseWebhookTimeout(text string) (time.Duration, error) {
	seconds, err := strconv.Atoi(strings.TrimSuffix(text, "s"))
	if err != nil || seconds < 1 || seconds > maxWebhookTimeoutSeconds {
		return 0, fmt.Errorf("%q is not an integer number of seconds from 1 to %d", text, maxWebhookTimeoutSeconds)
	}
	return time.Duration(seconds) * time.Second, nil
}
