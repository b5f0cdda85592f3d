package provider

import (
	"context"
	"encoding/base64"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"redline/internal/llm/wire"
)

// maxTokens has room for twenty reasons. The Messages API requires a limit.
const maxTokens = 4096

func callAnthropic(ctx context.Context, client *httpClient, request wire.Request) (response wire.Response, err error) {
	var blocks []anthropic.ContentBlockParamUnion
	for _, part := range request.Prompt.Parts {
		block := anthropic.NewTextBlock(part.Text)
		if part.MediaType != "" {
			block = anthropic.NewImageBlockBase64(part.MediaType, base64.StdEncoding.EncodeToString(part.Image))
		}
		blocks = append(blocks, block)
	}
	options := []option.RequestOption{option.WithBaseURL(request.URL), option.WithAPIKey(request.Key), option.WithHTTPClient(client),
		option.WithMaxRetries(maxRetries), option.WithoutOpenTelemetry()}
	// The library sends the key as a bearer token, and a gateway may know only the API's older header.
	if request.URL != wire.Anthropic.DefaultURL() {
		options = append(options, option.WithHeader("X-Api-Key", request.Key))
	}
	service := anthropic.NewMessageService(options...)
	message, err := service.New(ctx, anthropic.MessageNewParams{
		Model: request.Model, MaxTokens: maxTokens,
		System:   []anthropic.TextBlockParam{{Text: request.Prompt.System}},
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(blocks...)},
	})
	if err != nil {
		return response, err
	}
	if message == nil || !message.JSON.Content.Valid() {
		return response, errNoAnswer
	}
	for _, block := range message.Content {
		response.Text += block.Text
	}
	response.Truncated = message.StopReason == anthropic.StopReasonMaxTokens ||
		message.StopReason == anthropic.StopReasonModelContextWindowExceeded
	usage := message.Usage
	response.InputTokens = int(usage.InputTokens + usage.CacheCreationInputTokens + usage.CacheReadInputTokens)
	response.OutputTokens = int(usage.OutputTokens)
	return response, nil
}
