// Package seed puts data into a site through its HTTP API, and fills a profile's texts from the replies.
package seed

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"redline/capture/site"
	"redline/internal/secret"
)

// The interval of until doubles from initialPollInterval up to maxPollInterval.
const initialPollInterval, maxPollInterval = 50 * time.Millisecond, time.Second

// API is the site that the calls go to.
type API struct {
	Base *url.URL
	// Client carries the login's cookies.
	Client *http.Client
	// Token is sent as a Bearer header unless a call sets Authorization, and fills {{token}}.
	Token string
	// Secrets are masked in errors. Token, and credentials in responses, are added to them.
	Secrets *secret.Set
	// Timeout limits one request, and is the default timeout of until.
	Timeout time.Duration
}

// Run makes the calls in order, and stops at the first that fails.
func Run(ctx context.Context, api API, seed, after []site.Call) (Replies, error) {
	api.Client = cmp.Or(api.Client, http.DefaultClient)
	api.Secrets = cmp.Or(api.Secrets, secret.NewSet(nil))
	api.Timeout = cmp.Or(api.Timeout, site.DefaultProfile().Timeout)
	api.Secrets.Add("{{token}}", strings.TrimPrefix(api.Token, "Bearer "))
	r := Replies{api: api, byName: map[string][]record{}}
	for i, call := range slices.Concat(seed, after) {
		if err := r.runCall(ctx, call); ctx.Err() != nil {
			return Replies{}, ctx.Err()
		} else if err != nil {
			title := "seed call"
			if i >= len(seed) {
				title = "after_seed call"
			}
			if call.Name != "" {
				title += fmt.Sprintf(" %q", call.Name)
			}
			return Replies{}, fmt.Errorf("%s on line %d: %w", title, call.Line, api.Secrets.MaskError(err))
		}
	}
	return r, nil
}

func (r Replies) runCall(ctx context.Context, call site.Call) error {
	headers, err := r.fillMap(call.Headers)
	if err != nil {
		return err
	}
	found := false
	if call.Find.Path != "" {
		var last response
		if found, last, err = r.findRecord(ctx, call.Name, call.Find, headers, record.listRecords); err != nil {
			return err
		}
		if !found && call.Path == "" {
			return fmt.Errorf("find has no match; %s", r.describeResponse(last))
		}
	}
	if !found && call.Path != "" {
		err = r.sendCall(ctx, call, headers)
	}
	if err != nil || call.Until.Path == "" {
		return err
	}
	return r.pollUntilMatch(ctx, call, headers)
}

func (r Replies) storeRecord(name string, latest record) {
	r.byName[name] = slices.Insert(r.byName[name], 0, latest)
}

func (r Replies) sendCall(ctx context.Context, call site.Call, headers map[string]string) error {
	body, valid := decodeJSON(call.Body)
	if len(call.Body) > 0 && !valid {
		return errors.New("the body is not JSON")
	}
	body, err := r.fillJSON(body)
	if err != nil {
		return err
	}
	for optional := call.DropOn422; ; {
		req := request{method: cmp.Or(call.Method, http.MethodPost), path: call.Path, headers: headers, body: body}
		resp, err := r.sendRequest(ctx, req)
		switch {
		case err != nil:
			return err
		case resp.isSuccess():
			value, valid := decodeJSON(resp.content)
			if !valid {
				value = strings.TrimSpace(string(resp.content))
			}
			r.storeRecord(call.Name, record{value: value})
			return nil
		case resp.status != http.StatusUnprocessableEntity || len(optional) == 0:
			return errors.New(r.describeResponse(resp))
		}
		body, optional = dropOptionalFields(body, optional, resp.content)
	}
}

// dropOptionalFields removes the optional fields that errorBody mentions, or all of them if it mentions none.
func dropOptionalFields(body any, optional []string, errorBody []byte) (_ any, remaining []string) {
	isMentioned := func(path string) bool {
		fields := site.SplitFieldPath(path)
		return bytes.Contains(errorBody, []byte(fields[len(fields)-1]))
	}
	anyMentioned := slices.ContainsFunc(optional, isMentioned)
	for _, path := range optional {
		if anyMentioned && !isMentioned(path) {
			remaining = append(remaining, path)
		} else {
			body = removeField(body, site.SplitFieldPath(path))
		}
	}
	return body, remaining
}

// findRecord stores the first matching record under name.
func (r Replies) findRecord(ctx context.Context, name string, lookup site.Lookup, headers map[string]string,
	candidates func(record, map[string]string) []record) (bool, response, error) {
	where, err := r.fillMap(lookup.Where)
	if err != nil {
		return false, response{}, err
	}
	req := request{method: http.MethodGet, path: lookup.Path, headers: headers}
	for range maxPages {
		resp, err := r.sendRequest(ctx, req)
		value, valid := decodeJSON(resp.content)
		switch {
		case err != nil || resp.status == http.StatusNotFound || resp.isSuccess() && len(resp.content) == 0:
			return false, resp, err
		case !resp.isSuccess():
			return false, resp, errors.New(r.describeResponse(resp))
		case !valid:
			return false, resp, fmt.Errorf("the reply is not JSON; %s", r.describeResponse(resp))
		}
		for _, candidate := range candidates(record{value: value}, where) {
			if candidate.matchesFields(where) {
				r.storeRecord(name, candidate)
				return true, resp, nil
			}
		}
		req.page = resp.findNextPage(value)
		if req.page == nil {
			return false, resp, nil
		}
	}
	return false, response{}, fmt.Errorf("GET %s has no match in its first %d pages; filter it in the path", lookup.Path, maxPages)
}

func (r Replies) pollUntilMatch(ctx context.Context, call site.Call, headers map[string]string) error {
	timeout := cmp.Or(call.Until.Timeout, r.api.Timeout)
	deadline := time.Now().Add(timeout)
	retryableStatuses := []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
	for interval := initialPollInterval; ; interval = min(2*interval, maxPollInterval) {
		found, last, err := r.findRecord(ctx, call.Name, call.Until, headers, record.listStates)
		if found || err != nil && !slices.Contains(retryableStatuses, last.status) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("until has no match after %s; %s", timeout, r.describeResponse(last))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(interval):
		}
	}
}
