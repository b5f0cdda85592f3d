package browser

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// describeError returns a short cause for a Playwright error, without its call log.
func (v *visit) describeError(err error) string {
	text := err.Error()
	var cause *playwright.Error
	if errors.As(err, &cause) {
		text = cause.Message
	}
	text, _, _ = strings.Cut(strings.TrimSpace(v.secrets.Mask(text)), "\n")
	// Each engine has its own codes.
	for _, known := range [][]string{
		{"nothing is listening there", "CONNECTION_REFUSED", "ECONNREFUSED", "Could not connect"},
		{"its name is not known", "NAME_NOT_RESOLVED", "NAME_RESOLUTION", "UNKNOWN_HOST", "ENOTFOUND", "EAI_AGAIN"},
		{"its certificate is not trusted", "ERR_CERT_", "SEC_ERROR_", "SSL_ERROR_"},
		{"it does not speak https", "ERR_SSL_PROTOCOL"},
		{"it closed the connection", "ERR_EMPTY_RESPONSE", "ERR_CONNECTION_RESET", "ERR_CONNECTION_CLOSED", "NET_RESET", "socket hang up"},
		{"there is no network that leads to it", "INTERNET_DISCONNECTED", "ADDRESS_UNREACHABLE"},
		{"browsers refuse to use its port", "UNSAFE_PORT"},
		{"it redirects in a circle", "TOO_MANY_REDIRECTS", "REDIRECT_LOOP"},
		{"the page crashed", "Page crashed", "Target crashed"},
	} {
		for _, code := range known[1:] {
			if strings.Contains(text, code) {
				return known[0]
			}
		}
	}
	switch {
	case errors.Is(err, playwright.ErrTimeout):
		return fmt.Sprintf("there was no answer in %s", v.Profile.Timeout)
	case errors.Is(err, playwright.ErrTargetClosed):
		return "the browser closed"
	}
	return strings.TrimSuffix(strings.TrimPrefix(text, "Error: "), ".")
}

func formatStatus(status int) string {
	return strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status)))
}

func toMilliseconds(duration time.Duration) *float64 { return new(float64(duration.Milliseconds())) }
