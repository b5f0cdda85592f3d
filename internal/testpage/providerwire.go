package testpage

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // large images are sent as JPEG
	"net/http"
	"strings"
)

var anthropicErrorTypes = map[int]string{
	400: "invalid_request_error",
	401: "authentication_error",
	404: "not_found_error",
	429: "rate_limit_error",
	500: "api_error",
	529: "overloaded_error",
}

var openAIErrorCodes = map[int]string{401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded"}

func (a Response) formatBody(isAnthropic bool) string {
	text, _ := json.Marshal(a.Text)
	switch {
	case a.Body != "":
		return a.Body
	case a.Status != 0 && isAnthropic:
		return fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%s},"request_id":"req_1"}`, anthropicErrorTypes[a.Status], text)
	case a.Status != 0:
		return fmt.Sprintf(`{"error":{"message":%s,"type":"invalid_request_error","param":null,"code":%q}}`,
			text, openAIErrorCodes[a.Status])
	case isAnthropic:
		return fmt.Sprintf(`{"id":"msg_1","type":"message","role":"assistant","model":"test-model","content":[{"type":"text","text":%s}],`+
			`"stop_reason":"end_turn","stop_sequence":null,"usage":{"input_tokens":1000,"output_tokens":50}}`, text)
	}
	return fmt.Sprintf(`{"id":"chatcmpl-1","object":"chat.completion","created":1,"model":"test-model","choices":[{"index":0,"finish_reason":"stop",`+
		`"message":{"role":"assistant","content":%s,"refusal":null}}],"usage":{"prompt_tokens":1000,"completion_tokens":50,"total_tokens":1050}}`, text)
}

// contentBlock is a part of a message, in either format.
type contentBlock struct {
	Type, Text string
	Source     struct {
		Type, Data string
		MediaType  string `json:"media_type"`
	}
	ImageURL struct{ URL string } `json:"image_url"`
}

// contentBlocks is a list of content blocks, or a string for one text block.
type contentBlocks []contentBlock

func (b *contentBlocks) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]contentBlock)(b))
	}
	*b = contentBlocks{{Type: "text"}}
	return json.Unmarshal(data, &(*b)[0].Text)
}

func readCall(request *http.Request, isAnthropic bool) (Call, error) {
	var body struct {
		Model     string
		MaxTokens int `json:"max_tokens"`
		System    contentBlocks
		Messages  []struct {
			Role    string
			Content contentBlocks
		}
	}
	decoder := json.NewDecoder(request.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil {
		return Call{}, err
	}
	if !isAnthropic && len(body.Messages) > 0 && body.Messages[0].Role == "system" {
		body.System = body.Messages[0].Content
		body.Messages = body.Messages[1:]
	}
	if body.Model == "" || len(body.System) != 1 || len(body.Messages) != 1 || body.Messages[0].Role != "user" {
		return Call{}, errors.New("expected a model, a system prompt and one user message")
	}
	if isAnthropic && (body.MaxTokens < 1 || request.Header.Get("Anthropic-Version") == "") {
		return Call{}, errors.New("max_tokens and anthropic-version are required")
	}
	call := Call{Header: request.Header, Model: body.Model, System: body.System[0].Text}
	for _, block := range body.Messages[0].Content {
		mediaType := block.Source.MediaType
		encoded := block.Source.Data
		switch {
		case block.Type == "text" && block.Text != "":
			call.Text += block.Text + "\n"
			continue
		case block.Type == "image_url" && !isAnthropic:
			mediaType, encoded, _ = strings.Cut(strings.TrimPrefix(block.ImageURL.URL, "data:"), ";base64,")
		case block.Type != "image" || !isAnthropic || block.Source.Type != "base64":
			return call, fmt.Errorf("a block of type %q is empty or unknown", block.Type)
		}
		data, _ := base64.StdEncoding.DecodeString(encoded)
		decoded, format, err := image.Decode(bytes.NewReader(data))
		if err != nil || mediaType != "image/"+format || len(encoded) > 5<<20 {
			return call, fmt.Errorf("an image of %d bytes is too large, or is not %s", len(data), mediaType)
		}
		call.Images = append(call.Images, decoded)
	}
	return call, nil
}
