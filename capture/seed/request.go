package seed

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"unicode"
)

const (
	// maxResponseBytes is far above a page of records.
	maxResponseBytes = 16 << 20
	maxRedirects     = 10
	// maxExcerptLength is enough for an API's error message.
	maxExcerptLength = 200
)

// request has its headers and body filled. Its path is still the profile's template.
type request struct {
	method, path string
	headers      map[string]string
	body         any
	// page replaces the path, for a later page of a list.
	page *url.URL
}

type response struct {
	request
	status  int
	content []byte
	// finalURL is the URL after redirects, and links are the Link headers.
	finalURL *url.URL
	links    []string
}

func (resp response) isSuccess() bool { return resp.status/100 == 2 }

// sendRequest returns an error only if there is no usable response. An error status is not one.
func (r Replies) sendRequest(ctx context.Context, req request) (response, error) {
	timeoutCtx, cancel := context.WithTimeout(ctx, r.api.Timeout)
	defer cancel()
	resp, err := r.roundTrip(timeoutCtx, req)
	// url.Error includes the filled URL, which may contain secrets.
	if urlErr, isURL := errors.AsType[*url.Error](err); isURL {
		err = urlErr.Err
	}
	switch {
	case err == nil:
		return resp, nil
	case timeoutCtx.Err() != nil:
		err = fmt.Errorf("no answer in %s", r.api.Timeout)
	}
	return resp, fmt.Errorf("%s %s: %w", req.method, req.path, err)
}

func (r Replies) roundTrip(ctx context.Context, req request) (response, error) {
	resp := response{request: req}
	httpRequest, err := r.buildRequest(ctx, req)
	if err != nil {
		return resp, err
	}
	client := *r.api.Client
	client.CheckRedirect = checkRedirect
	httpResponse, err := client.Do(httpRequest)
	if err != nil {
		return resp, err
	}
	defer func() { _ = httpResponse.Body.Close() }()
	resp.status = httpResponse.StatusCode
	resp.finalURL = httpResponse.Request.URL
	resp.links = httpResponse.Header.Values("Link")
	resp.content, err = io.ReadAll(io.LimitReader(httpResponse.Body, maxResponseBytes+1))
	switch {
	case len(resp.content) > maxResponseBytes:
		err = fmt.Errorf("the reply is over the limit of %d MB", maxResponseBytes>>20)
	case httpResponse.Request.Response != nil && strings.HasPrefix(httpResponse.Header.Get("Content-Type"), "text/html") && resp.isSuccess():
		err = fmt.Errorf("it was redirected to the page %s; check the path and the login", httpResponse.Request.URL.EscapedPath())
	}
	return resp, err
}

func (r Replies) buildRequest(ctx context.Context, req request) (*http.Request, error) {
	path, err := r.FillRoute(req.path)
	if err != nil {
		return nil, err
	}
	address, err := r.api.Base.Parse(path)
	if err != nil {
		return nil, err
	}
	address = cmp.Or(req.page, address)
	// A query may be typed with spaces, as in a browser.
	address.RawQuery = strings.ReplaceAll(address.RawQuery, " ", "%20")
	header := http.Header{"Accept": {"application/json, */*;q=0.5"}}
	if r.api.Token != "" {
		header.Set("Authorization", "Bearer "+strings.TrimPrefix(r.api.Token, "Bearer "))
	}
	var body []byte
	if req.body != nil {
		header.Set("Content-Type", "application/json")
		if body, err = json.Marshal(req.body); err != nil {
			return nil, err
		}
	}
	for name, value := range req.headers {
		header.Set(name, value)
		if value == "" {
			header.Del(name)
		}
	}
	if req.body != nil && strings.HasPrefix(header.Get("Content-Type"), "application/x-www-form-urlencoded") {
		if body, err = encodeForm(req.body); err != nil {
			return nil, err
		}
	}
	httpRequest, err := http.NewRequestWithContext(ctx, req.method, address.String(), bytes.NewReader(body))
	if err == nil {
		httpRequest.Header = header
	}
	return httpRequest, err
}

func encodeForm(body any) ([]byte, error) {
	fields, flat := body.(map[string]any)
	values := url.Values{}
	for name, value := range fields {
		text, isScalar := formatScalar(value)
		values.Set(name, text)
		flat = flat && isScalar
	}
	if !flat {
		return nil, errors.New("the body of a form is a map of single values")
	}
	return []byte(values.Encode()), nil
}

// checkRedirect allows only same-origin redirects: cookies would be sent to another port, and headers and bodies anywhere.
func checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case formatOrigin(next.URL) != formatOrigin(via[0].URL):
		return fmt.Errorf("it was redirected to %s://%s, which is another site", next.URL.Scheme, next.URL.Host)
	case next.Response.StatusCode == http.StatusMovedPermanently && next.Method != via[len(via)-1].Method:
		return fmt.Errorf("it has moved to %s; use that path", next.URL.EscapedPath())
	case len(via) > maxRedirects:
		return fmt.Errorf("it was redirected more than %d times", maxRedirects)
	}
	return nil
}

func (r Replies) describeResponse(resp response) string {
	text := resp.content
	if value, valid := decodeJSON(text); valid {
		// Re-encoding normalises the server's JSON escapes, so that secrets are matched.
		text, _ = json.Marshal(value)
	}
	summary := strings.TrimSpace(fmt.Sprintf("%s %s answered %d %s", resp.method, resp.path, resp.status, http.StatusText(resp.status)))
	return strings.TrimSuffix(summary+": "+r.formatExcerpt(string(text)), ": ")
}

// formatExcerpt shortens text to one line. It masks before it truncates, which could leave half a secret.
func (r Replies) formatExcerpt(text string) string {
	var runes []rune
	for word := range strings.FieldsFuncSeq(r.api.Secrets.Mask(text), func(c rune) bool { return c == ' ' || !unicode.IsPrint(c) }) {
		runes = append(runes, []rune(" "+word)...)
		if len(runes) > maxExcerptLength {
			runes = append(runes[:maxExcerptLength], '…')
			break
		}
	}
	return strings.TrimSpace(string(runes))
}
