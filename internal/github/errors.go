package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v93/github"
)

// The failures that a caller may tell apart. Each completes a sentence that starts with the host's name.
var (
	ErrTokenRefused = errors.New("refused the token, which may have expired or been revoked")
	ErrUnreachable  = errors.New("cannot be reached")
	ErrRateLimited  = errors.New("is limiting the rate of this account's requests")
	ErrForbidden    = errors.New("does not allow this with this token")
	ErrNotFound     = errors.New("has no such repository or pull request, or the token may not read it")
)

// translateError turns an error of the client library into one for the user. It accepts nil.
func (c *Client) translateError(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return fmt.Errorf("%s %w", c.Host.Name(), c.classifyError(err))
}

func (c *Client) classifyError(err error) error {
	if limit, isLimit := errors.AsType[*gogithub.RateLimitError](err); isLimit {
		return newRateLimitError(limit.Rate.Reset.Time)
	}
	if limit, isLimit := errors.AsType[*gogithub.AbuseRateLimitError](err); isLimit {
		return newRateLimitError(time.Now().Add(limit.GetRetryAfter()))
	}
	if failure, isResponse := errors.AsType[*gogithub.ErrorResponse](err); isResponse {
		return c.classifyResponse(failure.Response.StatusCode, failure.Message)
	}
	if failure, isQuery := errors.AsType[queryError](err); isQuery {
		return c.classifyQueryError(failure)
	}
	if failure, isTransport := errors.AsType[*url.Error](err); isTransport {
		// The URL is omitted, because that of a download is itself a credential.
		return fmt.Errorf("%w; check the connection (%w)", ErrUnreachable, failure.Err)
	}
	if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		return errors.New("does not answer as GitHub does")
	}
	return fmt.Errorf("sent a reply that cannot be read: %w", err)
}

func (c *Client) classifyResponse(statusCode int, message string) error {
	switch statusCode {
	case http.StatusUnauthorized:
		return ErrTokenRefused
	case http.StatusTooManyRequests:
		return newRateLimitError(time.Time{})
	case http.StatusForbidden:
		return fmt.Errorf("%w: %s", ErrForbidden, c.sanitizeMessage(message))
	case http.StatusNotFound:
		return ErrNotFound
	}
	return fmt.Errorf("answered with status %d: %s", statusCode, c.sanitizeMessage(message))
}

func (c *Client) classifyQueryError(failure queryError) error {
	switch failure.Type {
	case "RATE_LIMITED", "RATE_LIMIT":
		return newRateLimitError(failure.rateResetTime)
	case "NOT_FOUND":
		return ErrNotFound
	case "FORBIDDEN", "INSUFFICIENT_SCOPES":
		return c.classifyResponse(http.StatusForbidden, failure.Message)
	}
	return fmt.Errorf("refused the request: %s", c.sanitizeMessage(failure.Message))
}

func newRateLimitError(resetTime time.Time) error {
	if time.Until(resetTime) < time.Minute {
		return fmt.Errorf("%w; try again in a minute", ErrRateLimited)
	}
	return fmt.Errorf("%w; try again after %s", ErrRateLimited, resetTime.Local().Format("15:04"))
}

// sanitizeMessage returns a server's text on one short line, without the token.
func (c *Client) sanitizeMessage(message string) string {
	message = strings.ReplaceAll(message, string(c.token), c.token.String())
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(message), " "))
}
