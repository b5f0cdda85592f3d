package testpage

import (
	"cmp"
	"image"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// ProviderKey is the only API key that a Provider accepts.
const ProviderKey = "sk-test-0123456789"

// Call is a request that passed validation.
type Call struct {
	Header       http.Header
	Model        string
	System, Text string
	Images       []image.Image
}

// Response is a Provider's response: the reply Text, or an error with Status and Text as its message.
type Response struct {
	Text       string
	Status     int
	RetryAfter string
	// Body replaces the whole response body.
	Body string
}

// Provider is a fake model server on the loopback address. It implements Anthropic's Messages API and
// OpenAI's Chat Completions, and rejects the requests that they document as invalid. Each response
// reports 1,000 input tokens and 50 output tokens.
type Provider struct {
	URL string
	// AllowsNoKey accepts requests without an API key, as Ollama does.
	AllowsNoKey bool

	t       testing.TB
	mutex   sync.Mutex
	respond func(Call) Response
	calls   []Call
}

// NewProvider starts a Provider that responds with Verdicts("FAIL: The price changed.").
func NewProvider(t testing.TB) *Provider {
	p := &Provider{t: t, respond: NewVerdictResponder("FAIL: The price changed.")}
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

// NewVerdictResponder returns a responder that replies with opinion to every second-opinion request, and fails
// each assertion that contains "wrong".
func NewVerdictResponder(opinion string) func(Call) Response {
	return func(call Call) Response {
		_, list, hasAssertions := strings.Cut(call.Text, "The assertions:")
		if !hasAssertions {
			return Response{Text: opinion}
		}
		var results []string
		for _, match := range regexp.MustCompile(`(?m)^(\d+)\. (.*)$`).FindAllStringSubmatch(list, -1) {
			finding := `"pass", "score": 0.9, "reason": "That is what it shows."`
			if strings.Contains(match[2], "wrong") {
				finding = `"fail", "score": 0.1, "reason": "It shows something else."`
			}
			results = append(results, `{"id": `+match[1]+`, "verdict": `+finding+`}`)
		}
		return Response{Text: "```json\n{\"results\": [" + strings.Join(results, ",") + "]}\n```"}
	}
}

// SetResponder sets the responder for subsequent calls. respond may be called concurrently.
func (p *Provider) SetResponder(respond func(Call) Response) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.respond = respond
}

// Calls returns the calls recorded so far.
func (p *Provider) Calls() []Call {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.calls)
}

// Environment returns the environment variables that select the provider. kind is "anthropic" or "openai".
func (p *Provider) Environment(kind string) map[string]string {
	return map[string]string{
		"REDLINE_JUDGE_PROVIDER":   kind,
		"REDLINE_JUDGE_MODEL":      "test-model",
		"REDLINE_JUDGE_URL":        p.URL + "/v1",
		"REDLINE_JUDGE_KEY":        ProviderKey,
		"DBUS_SESSION_BUS_ADDRESS": "disabled:",
	}
}

func (p *Provider) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	isAnthropic := request.URL.Path == "/v1/messages"
	key := strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer ")
	if isAnthropic {
		key = cmp.Or(request.Header.Get("X-Api-Key"), key)
	}
	var answer Response
	call, err := readCall(request, isAnthropic)
	switch {
	case request.Method != http.MethodPost || !isAnthropic && request.URL.Path != "/v1/chat/completions":
		answer = Response{Status: http.StatusNotFound, Text: "Not found"}
	case key != ProviderKey && (key != "" || !p.AllowsNoKey):
		answer = Response{Status: http.StatusUnauthorized, Text: "Incorrect API key provided: " + key}
	case err != nil:
		p.t.Errorf("a provider would reject this request: %v", err)
		answer = Response{Status: http.StatusBadRequest, Text: err.Error()}
	default:
		p.mutex.Lock()
		respond := p.respond
		p.calls = append(p.calls, call)
		p.mutex.Unlock()
		answer = respond(call)
	}
	w.Header().Set("Content-Type", "application/json")
	if answer.RetryAfter != "" {
		w.Header().Set("Retry-After", answer.RetryAfter)
	}
	w.WriteHeader(max(answer.Status, http.StatusOK))
	_, _ = w.Write([]byte(answer.formatBody(isAnthropic)))
}
