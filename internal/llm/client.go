// Package llm asks the user's model for second opinions and about assertions: what is sent, how the
// answer is read, and how many calls are made.
package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"redline/internal/llm/wire"
	"redline/internal/record"
	"redline/internal/secret"
)

const (
	// maxConcurrentCalls limits the calls in flight.
	maxConcurrentCalls = 4
	// maxConsecutiveFailures is the number of failed calls in a row after which a run stops calling.
	maxConsecutiveFailures = 3
)

// client is a Model for one run.
type client struct {
	Settings
	info      ModelInfo
	semaphore chan struct{}

	loadKeyOnce sync.Once
	apiKey      string
	// halted is cancelled, with the cause, once further calls cannot succeed.
	halted context.Context
	halt   context.CancelCauseFunc

	mutex                     sync.Mutex
	answerCount, failureCount int
}

// Load is a Loader. It reads the user's settings, and contacts nothing.
func Load() (Model, error) {
	settings, err := LoadSettings()
	if err != nil || !settings.IsEnabled() {
		return nil, err
	}
	return newClient(settings), nil
}

func newClient(s Settings) *client {
	c := &client{Settings: s, semaphore: make(chan struct{}, maxConcurrentCalls)}
	c.halted, c.halt = context.WithCancelCause(context.Background())
	identity := []string{string(s.Provider), s.URL, s.Model, promptVersion, opinionInstructions, assertionInstructions}
	c.info = ModelInfo{
		Model:              s.Model,
		Fingerprint:        record.ComputeKey(identity),
		Vision:             s.Vision,
		Opinions:           s.Opinions,
		MaxConcurrentCalls: maxConcurrentCalls,
	}
	return c
}

func (c *client) Info() ModelInfo { return c.info }

func (c *client) RequestOpinion(ctx context.Context, change Change) Reply {
	return c.callModel(ctx, func() (wire.Prompt, error) { return buildOpinionPrompt(change) }, parseOpinion)
}

func (c *client) CheckAssertions(ctx context.Context, assertions AssertionRequest) Reply {
	return c.callModel(ctx, func() (wire.Prompt, error) { return buildAssertionPrompt(assertions) },
		func(text string) ([]record.Finding, error) { return parseFindings(text, len(assertions.Statements)) })
}

// TestConnection makes one small call with settings that may not be saved yet, and fails unless the reply has a
// verdict. If key is "", it uses the user's.
func (s Settings) TestConnection(ctx context.Context, key string) error {
	c := newClient(s)
	if key != "" {
		c.loadKeyOnce.Do(func() { c.apiKey = key })
	}
	return c.callModel(ctx, func() (wire.Prompt, error) { return buildTestPrompt(s.Vision) }, parseOpinion).Problem
}

func (c *client) callModel(
	ctx context.Context, buildPrompt func() (wire.Prompt, error), parseReply func(string) ([]record.Finding, error),
) (reply Reply) {
	c.loadKeyOnce.Do(func() {
		var err error
		c.apiKey, err = c.loadKey(ctx)
		if err != nil {
			c.halt(err)
		}
	})
	c.semaphore <- struct{}{}
	defer func() { <-c.semaphore }()
	reply.Problem = context.Cause(c.halted)
	if reply.Problem != nil {
		return reply
	}
	release, err := reserveCall(ctx, c.MonthlyLimit)
	if err != nil {
		c.halt(err)
		return Reply{Problem: err}
	}
	defer func() { release(reply.Usage.Calls > 0) }()
	request := wire.Request{Operation: wire.CallModel, Key: c.apiKey}
	request.Prompt, reply.Problem = buildPrompt()
	if reply.Problem != nil {
		return reply
	}
	answer, err := c.sendWithRetry(ctx, request)
	reply.Sent = !isProgramNotFound(err)
	if err != nil {
		reply.Problem = err
		return reply
	}
	// An answer with no verdict in it is paid for like any other.
	reply.Usage = record.ModelUsage{Calls: 1, InputTokens: max(answer.InputTokens, 0), OutputTokens: max(answer.OutputTokens, 0)}
	reply.Usage.Cost = (float64(reply.Usage.InputTokens)*c.InputPrice + float64(reply.Usage.OutputTokens)*c.OutputPrice) / 1e6
	text := stripReasoning(answer.Text)
	switch {
	// What looks like a verdict in it may be the start of reasoning whose closing tag never came.
	case answer.Truncated:
		reply.Problem = fmt.Errorf("its reply was cut off by the token limit, after %d tokens", reply.Usage.OutputTokens)
	case text == "" && strings.TrimSpace(answer.Text) != "":
		reply.Problem = errors.New("its reply had no verdict, only reasoning")
	default:
		reply.Findings, reply.Problem = parseReply(c.redactKey(text))
	}
	return reply
}

// sendWithRetry retries after a rate limit while other calls succeed, and otherwise halts the run's
// calls. Calls in flight are not cancelled, since they may be billed.
func (c *client) sendWithRetry(ctx context.Context, request wire.Request) (wire.Response, error) {
	for {
		c.mutex.Lock()
		answerCountBefore := c.answerCount
		c.mutex.Unlock()
		start := time.Now()
		answer, err := c.sendRequest(ctx, request)
		if answer.Problem != "" {
			err = errors.New(normalizeMessage(c.redactKey(err.Error())) + c.formatStatusHint(answer.Status))
		}
		if retry := c.recordOutcome(answer.Status, err, answerCountBefore, time.Since(start) >= c.Timeout); !retry {
			return answer, err
		}
	}
}

func (c *client) recordOutcome(status int, err error, answerCountBefore int, timedOut bool) (retry bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch {
	case err == nil:
		c.answerCount++
		c.failureCount = 0
	case status == http.StatusTooManyRequests && c.answerCount > answerCountBefore:
		return true
	default:
		unresponsive := timedOut && c.answerCount == answerCountBefore
		c.failureCount++
		permanent := status == http.StatusUnauthorized || status == http.StatusNotFound
		if c.failureCount >= maxConsecutiveFailures || unresponsive || permanent {
			c.halt(err)
		}
	}
	return false
}

func (c *client) formatStatusHint(status int) string {
	switch {
	case status == http.StatusUnauthorized && c.apiKey == "":
		return " (no key is set)"
	case status == http.StatusNotFound && c.Provider == wire.OpenAI && strings.Count(c.URL, "/") == 2:
		return fmt.Sprintf(" (the address is usually %s/v1)", c.URL)
	}
	return ""
}

// redactKey masks the API key, which some providers echo in messages that end up in a report.
func (c *client) redactKey(text string) string {
	// A local server accepts any key, and masking a short one would corrupt the answer.
	const minKeyLength = 8
	if len(c.apiKey) < minKeyLength {
		return text
	}
	keys := secret.NewSet(nil)
	keys.Add("[key]", c.apiKey)
	return keys.Mask(text)
}
