package provider

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"redline/internal/llm/wire"
)

// maxResponseBytes is hundreds of times the longest answer that is asked for.
const maxResponseBytes = 4 << 20

// httpClient is the HTTP client of both libraries. It keeps the last response for describeError.
type httpClient struct {
	ctx    context.Context
	client http.Client
	status int
	body   []byte
}

func newHTTPClient(ctx context.Context) *httpClient {
	// A redirect would take the key and the images to an address that the user did not set.
	refuseRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &httpClient{ctx: ctx, client: http.Client{CheckRedirect: refuseRedirect}}
}

// Do implements both libraries' option.HTTPClient.
func (c *httpClient) Do(request *http.Request) (*http.Response, error) {
	c.status = 0
	c.body = nil
	response, err := c.client.Do(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	c.status = response.StatusCode
	c.body = body
	response.Body = io.NopCloser(bytes.NewReader(body))
	// The libraries would wait for a Retry-After beyond the deadline, and retry an exhausted quota.
	deadline, _ := c.ctx.Deadline()
	if parseRetryAfter(response).After(deadline) || gjson.GetBytes(body, "error.code").Str == "insufficient_quota" {
		response.Header.Set("X-Should-Retry", "false")
	}
	return response, nil
}

// parseRetryAfter returns when a response allows another attempt.
func parseRetryAfter(response *http.Response) time.Time {
	text := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return time.Now().Add(time.Duration(min(seconds, 1e9)) * time.Second)
	}
	retryTime, _ := http.ParseTime(text)
	return retryTime
}

func (c *httpClient) describeError(request wire.Request, err error) error {
	address, _ := url.Parse(request.URL) // the settings have checked it
	host := address.Host
	statusMessage := fmt.Sprintf("%s answered %d", host, c.status)
	if c.status/100 == 3 {
		return errors.New(statusMessage + ", and Redline follows no redirects")
	}
	// Gemini wraps its error in an array, and Ollama's is a string.
	for _, message := range gjson.GetManyBytes(c.body, "error.message", "0.error.message", "error") {
		if message.Str != "" {
			return errors.New(statusMessage + ": " + message.Str)
		}
	}
	if c.status >= http.StatusBadRequest {
		return errors.New(statusMessage)
	}
	if c.ctx.Err() != nil {
		return fmt.Errorf("%s did not answer in %v", host, request.Timeout)
	}
	if cause, found := errors.AsType[*tls.CertificateVerificationError](err); found {
		return fmt.Errorf("%s: %w", host, cause)
	} else if cause, found := errors.AsType[*net.OpError](err); found {
		return fmt.Errorf("cannot reach %s: %w", host, cause.Err)
	}
	return fmt.Errorf("%s gave no valid answer", host)
}
