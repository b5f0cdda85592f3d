package provider

import (
	"context"
	"encoding/base64"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"redline/internal/llm/wire"
)

// callOpenAI sets no temperature and no limit on tokens: compatible endpoints, and OpenAI's own models,
// disagree on which of those fields they refuse.
func callOpenAI(ctx context.Context, client *httpClient, request wire.Request) (wire.Response, error) {
	options := []option.RequestOption{option.WithBaseURL(request.URL), option.WithHTTPClient(client), option.WithMaxRetries(maxRetries)}
	if request.Key != "" {
		options = append(options, option.WithAPIKey(request.Key))
	}
	service := openai.NewChatCompletionService(options...)
	completion, err := service.New(ctx, openai.ChatCompletionNewParams{
		Model:    request.Model,
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(request.Prompt.System), buildUserMessage(request.Prompt.Parts)},
	})
	if err != nil {
		return wire.Response{}, err
	}
	if completion == nil || len(completion.Choices) == 0 {
		return wire.Response{}, errNoAnswer // OpenRouter can report a failure with status 200
	}
	choice := completion.Choices[0]
	return wire.Response{
		Text:         choice.Message.Content,
		InputTokens:  int(completion.Usage.PromptTokens),
		OutputTokens: int(completion.Usage.CompletionTokens),
		// Mistral reports a full context window as model_length.
		Truncated: choice.FinishReason == "length" || choice.FinishReason == "model_length",
	}, nil
}

// buildUserMessage is one string where there is no image, since some models without vision refuse a list.
func buildUserMessage(parts []wire.Part) openai.ChatCompletionMessageParamUnion {
	var content []openai.ChatCompletionContentPartUnionParam
	var texts []string
	for _, part := range parts {
		if part.MediaType == "" {
			content = append(content, openai.TextContentPart(part.Text))
			texts = append(texts, part.Text)
			continue
		}
		address := "data:" + part.MediaType + ";base64," + base64.StdEncoding.EncodeToString(part.Image)
		content = append(content, openai.ImageContentPart(openai.ChatCompletionContentPartImageImageURLParam{URL: address}))
	}
	if len(texts) == len(parts) {
		return openai.UserMessage(strings.Join(texts, "\n\n"))
	}
	return openai.UserMessage(content)
}
