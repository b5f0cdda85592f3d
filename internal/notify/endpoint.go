package notify

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"redline/internal/config"
	"redline/internal/secret"
	"redline/internal/trust"
)

// endpoint is a webhook whose environment variables have been read.
type endpoint struct {
	config.Webhook
	address *url.URL
	secret  string
	// resolveErr is set if a variable is missing or invalid, and then nothing can be sent.
	resolveErr error
}

func resolveEndpoint(webhook config.Webhook) endpoint {
	e := endpoint{Webhook: webhook}
	readVariable := func(name string) string {
		value, err := secret.LookupValue(name)
		e.resolveErr = cmp.Or(e.resolveErr, err)
		return strings.TrimSpace(value)
	}
	if webhook.SecretEnv != "" {
		e.secret = readVariable(webhook.SecretEnv)
	}
	rawURL := webhook.URL
	if webhook.URLEnv != "" {
		rawURL = readVariable(webhook.URLEnv)
	}
	address, err := config.ParseWebhookURL(rawURL)
	e.address = address
	if err != nil && e.resolveErr == nil {
		e.resolveErr = fmt.Errorf("the environment variable %s %w", webhook.URLEnv, err)
	}
	return e
}

// Requests returns what the user must trust before webhooks are contacted. It omits the webhooks that
// cannot be resolved, such as those whose variables are set only in CI.
func Requests(webhooks []config.Webhook) []trust.Request {
	var requests []trust.Request
	for _, webhook := range webhooks {
		e := resolveEndpoint(webhook)
		if e.resolveErr != nil {
			continue
		}
		request := trust.Request{Action: "Send Slack messages to", Target: webhook.URL, Hidden: e.address.String()}
		if webhook.Format == config.WebhookJSON {
			request.Action = "Send results, signed with $" + webhook.SecretEnv + ", to"
		}
		if webhook.URLEnv != "" {
			// The path of such a URL is often a credential.
			request.Target = fmt.Sprintf("%s://%s, at the address in $%s", e.address.Scheme, e.address.Host, webhook.URLEnv)
		}
		requests = append(requests, request)
	}
	return requests
}
