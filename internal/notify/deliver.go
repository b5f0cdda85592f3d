package notify

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"redline/internal/config"
)

const (
	maxAttempts = 5
	// initialBackoff doubles after each attempt.
	initialBackoff = 250 * time.Millisecond
	// maxResponseBytes limits how much of a response is drained so that its connection can be reused.
	maxResponseBytes = 64 << 10
)

// attemptFailure is why one request did not deliver its message.
type attemptFailure struct {
	err error
	// permanent is set if a retry would fail too.
	permanent bool
	// retryAfter is the delay in the response's Retry-After header.
	retryAfter time.Duration
}

// deliverMessage retries with exponential backoff until it succeeds, fails permanently, or the next
// attempt would start after ctx's deadline.
func (e endpoint) deliverMessage(ctx context.Context, message message) error {
	if e.resolveErr != nil {
		return e.resolveErr
	}
	body, err := e.encodeMessage(message)
	if err != nil {
		return err
	}
	deadline, _ := ctx.Deadline()
	for attempt := 1; ; attempt++ {
		failure := e.postBody(ctx, message.Event, body)
		if failure == nil {
			return nil
		}
		backoff := max(failure.retryAfter, initialBackoff<<(attempt-1))
		if failure.permanent || attempt == maxAttempts || backoff >= time.Until(deadline) {
			return failure.err
		}
		select {
		case <-time.After(backoff):
		case <-ctx.Done():
			return failure.err
		}
	}
}

func (e endpoint) encodeMessage(message message) ([]byte, error) {
	if e.Format == config.WebhookSlack {
		return json.Marshal(newSlackMessage(message))
	}
	return json.Marshal(message)
}

func (e endpoint) postBody(ctx context.Context, event config.Event, body []byte) *attemptFailure {
	// An attempt that hangs must leave time for a retry.
	ctx, cancel := context.WithTimeout(ctx, e.Timeout/3)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.address.String(), bytes.NewReader(body))
	if err != nil {
		return e.classifyError(cmp.Or(ctx.Err(), err))
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Redline")
	if e.Format == config.WebhookJSON {
		signature := hmac.New(sha256.New, []byte(e.secret))
		signature.Write(body)
		request.Header.Set("X-Redline-Signature", "sha256="+hex.EncodeToString(signature.Sum(nil)))
		request.Header.Set("X-Redline-Event", string(event))
	}
	// A redirect would lead to a URL that the user has not trusted.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return e.classifyError(cmp.Or(ctx.Err(), err))
	}
	_, _ = io.CopyN(io.Discard, response.Body, maxResponseBytes)
	_ = response.Body.Close()
	return e.classifyResponse(response)
}

// classifyResponse returns nil for a success. An error omits the response's body, which may repeat a secret URL.
func (e endpoint) classifyResponse(response *http.Response) *attemptFailure {
	code := response.StatusCode
	err := fmt.Errorf("%s answered %d %s", e.address.Host, code, http.StatusText(code))
	switch {
	case code/100 == 2:
		return nil
	case code/100 == 3:
		return &attemptFailure{err: fmt.Errorf("%w, and Redline follows no redirects", err), permanent: true}
	case code/100 == 5, code == http.StatusRequestTimeout, code == http.StatusTooManyRequests:
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
		return &attemptFailure{err: err, retryAfter: time.Duration(seconds) * time.Second}
	}
	return &attemptFailure{err: err, permanent: true}
}

// classifyError wraps only the causes that can contain no part of the URL except its host.
func (e endpoint) classifyError(err error) *attemptFailure {
	host := e.address.Host
	if errors.Is(err, context.Canceled) {
		return &attemptFailure{err: errors.New("sending was interrupted"), permanent: true}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return &attemptFailure{err: fmt.Errorf("the request to %s timed out", host)}
	}
	if cause, found := errors.AsType[*tls.CertificateVerificationError](err); found {
		return &attemptFailure{err: fmt.Errorf("%s: %w", host, cause), permanent: true}
	}
	if cause, found := errors.AsType[*net.OpError](err); found {
		return &attemptFailure{err: fmt.Errorf("cannot reach %s: %w", host, cause.Err)}
	}
	return &attemptFailure{err: fmt.Errorf("%s sent no valid HTTP response", host)}
}
