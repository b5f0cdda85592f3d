// Package wire is the protocol between Redline and redline-judge: one Request as JSON on that
// program's standard input, and one Response on its standard output.
package wire

import "time"

// ProgramName is the program that links the providers' libraries and the keychain's. Their initialisation
// would slow every `redline diff`, so they run in a separate process, on demand.
const ProgramName = "redline-judge"

// Version changes with these types.
const Version = 2

// Provider is a kind of endpoint.
type Provider string

// The providers.
const (
	Anthropic Provider = "anthropic"
	// OpenAI is any endpoint that speaks Chat Completions.
	OpenAI Provider = "openai"
)

// DefaultURL is the provider's own address.
func (p Provider) DefaultURL() string {
	if p == Anthropic {
		return "https://api.anthropic.com"
	}
	return "https://api.openai.com/v1"
}

// Operation is the kind of a request.
type Operation string

// The operations. The last three act on the keychain's entry for the request's endpoint.
const (
	CallModel Operation = "ask"
	ReadKey   Operation = "read-key"
	WriteKey  Operation = "write-key"
	RemoveKey Operation = "remove-key"
)

// Request is one operation and its parameters.
type Request struct {
	Version   int
	Operation Operation
	Provider  Provider
	URL       string
	Key       string
	Model     string
	// Timeout is for all of a call's attempts together.
	Timeout time.Duration
	Prompt  Prompt
}

// Prompt is instructions, and one message of evidence.
type Prompt struct {
	System string
	Parts  []Part
}

// Part is a text or, with a media type, an image.
type Part struct {
	Text      string `json:",omitempty"`
	MediaType string `json:",omitempty"`
	Image     []byte `json:",omitempty"`
}

// Response is the result of a request.
type Response struct {
	// Text is the model's answer, or the key that was read.
	Text                      string
	InputTokens, OutputTokens int
	// Truncated is set if the model stopped at its token limit.
	Truncated bool
	// Problem is the error message if the request failed, and Status is then the HTTP status, if any.
	Problem string
	Status  int
}
