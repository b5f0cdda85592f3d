package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"redline/internal/config"
	"redline/internal/fileretry"
	"redline/internal/llm/wire"
)

// Field names a setting. In capitals after REDLINE_JUDGE_ it is also the environment variable.
type Field string

// The fields.
const (
	FieldProvider     Field = "provider"
	FieldModel        Field = "model"
	FieldURL          Field = "url"
	FieldVision       Field = "vision"
	FieldOpinions     Field = "opinions"
	FieldMonthlyLimit Field = "cap"
	FieldInputPrice   Field = "input_price"
	FieldOutputPrice  Field = "output_price"
	FieldTimeout      Field = "timeout"
)

var allFields = []Field{
	FieldProvider, FieldModel, FieldURL, FieldVision, FieldOpinions, FieldMonthlyLimit, FieldInputPrice, FieldOutputPrice, FieldTimeout,
}

// Variable returns the environment variable that overrides the field.
func (f Field) Variable() string { return "REDLINE_JUDGE_" + strings.ToUpper(string(f)) }

// KeyVariable is the environment variable for the API key, which is never stored in a file.
const KeyVariable = "REDLINE_JUDGE_KEY"

// Values holds the unparsed settings.
type Values map[Field]string

// Settings are the user's choice of model. They belong to no project.
type Settings struct {
	// Provider is "" for no model.
	Provider wire.Provider
	Model    string
	URL      string
	Vision   bool
	// Opinions is unset where second opinions are asked for only by Explain.
	Opinions bool
	// MonthlyLimit is the maximum number of answered calls in a month, or nil.
	MonthlyLimit *int
	// The prices are in dollars for a million tokens.
	InputPrice, OutputPrice float64
	Timeout                 time.Duration
}

// IsEnabled reports whether a model is set.
func (s Settings) IsEnabled() bool { return s.Provider != "" && s.Model != "" }

// AllowsNoKey reports whether the endpoint may do without a key, as Ollama and other local servers do.
func (s Settings) AllowsNoKey() bool {
	return s.Provider == wire.OpenAI && strings.HasPrefix(s.URL, "http:")
}

// FieldError is a value that cannot be used.
type FieldError struct {
	Field Field
	Cause error
}

func (e *FieldError) Error() string { return string(e.Field) + ": " + e.Cause.Error() }

// ParseSettings parses the values. With no provider, the other fields are ignored.
func (v Values) ParseSettings() (Settings, error) {
	// defaultTimeout allows for a local model that handles several calls sequentially.
	const defaultTimeout = 120 * time.Second
	s := Settings{Vision: true, Opinions: true, Timeout: defaultTimeout}
	for _, field := range allFields {
		if text := strings.TrimSpace(v[field]); text != "" {
			if err := s.parseField(field, text); err != nil {
				return Settings{}, &FieldError{field, err}
			}
		}
		if s.Provider == "" {
			return s, nil
		}
	}
	s.URL = cmp.Or(s.URL, s.Provider.DefaultURL())
	return s, nil
}

func (s *Settings) parseField(field Field, text string) (err error) {
	switch field {
	case FieldProvider:
		switch provider := wire.Provider(strings.ToLower(text)); provider {
		case wire.Anthropic, wire.OpenAI:
			s.Provider = provider
		case config.Unset:
		default:
			return fmt.Errorf("%q is not anthropic, openai or none; OpenRouter, Gemini, Groq and Ollama are openai, with their address", text)
		}
	case FieldModel:
		s.Model = text
	case FieldURL:
		s.URL, err = parseBaseURL(s.Provider, text)
	case FieldVision:
		s.Vision, err = config.ParseBool(text)
	case FieldOpinions:
		s.Opinions, err = config.ParseBool(text)
	case FieldMonthlyLimit:
		calls, parseErr := strconv.ParseUint(text, 10, 31)
		s.MonthlyLimit = new(int(calls))
		if parseErr != nil {
			return fmt.Errorf("%q is not a number of calls; write digits only", text)
		}
	case FieldInputPrice:
		s.InputPrice, err = parseAmount(strings.TrimPrefix(text, "$"))
	case FieldOutputPrice:
		s.OutputPrice, err = parseAmount(strings.TrimPrefix(text, "$"))
	case FieldTimeout:
		seconds, _ := parseAmount(strings.TrimSuffix(text, "s"))
		s.Timeout = time.Duration(seconds * float64(time.Second))
		if s.Timeout <= 0 || s.Timeout > time.Hour {
			return fmt.Errorf("%q is not a number of seconds, up to 3600", text)
		}
	}
	return err
}

func parseAmount(text string) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || value < 0 || value > 1e6 {
		return 0, fmt.Errorf("%q is not an amount; write it like 2.50", text)
	}
	return value, nil
}

// parseBaseURL also accepts the endpoint's full URL, which providers' examples show.
func parseBaseURL(provider wire.Provider, text string) (string, error) {
	address, err := config.ParseWebhookURL(text)
	if err != nil {
		return "", fmt.Errorf("it %w", err)
	}
	if address.User != nil || strings.ContainsAny(text, "?#") {
		return "", errors.New("it cannot hold a password or a query; the key is set by itself")
	}
	base := strings.TrimRight(address.String(), "/")
	if provider == wire.Anthropic {
		return strings.TrimSuffix(strings.TrimSuffix(base, "/v1/messages"), "/v1"), nil
	}
	return strings.TrimSuffix(base, "/chat/completions"), nil
}

// getUserConfigPath returns the path of name in the user's configuration directory.
func getUserConfigPath(name string) (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "redline", name), err
}

const settingsFile = "model.json"

// LoadSavedValues returns what the app's settings page has saved.
func LoadSavedValues() (Values, error) {
	values := Values{}
	file, err := getUserConfigPath(settingsFile)
	if err == nil {
		_, err = os.Stat(file)
	}
	if err != nil {
		return values, nil //nolint:nilerr // some containers have no home directory, or another user's
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return values, err
	}
	if err := json.Unmarshal(text, &values); err != nil || values == nil {
		return Values{}, fmt.Errorf("%s: it is damaged; save the model's settings again in the app, or delete it", file)
	}
	return values, nil
}

// Save writes the values for every project of this user.
func (v Values) Save() error {
	file, err := getUserConfigPath(settingsFile)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o700)
	}
	if err != nil {
		return err
	}
	text, _ := json.MarshalIndent(v, "", "  ") // a map of strings always encodes
	if err := os.WriteFile(file+".new", append(text, '\n'), 0o600); err != nil {
		return err
	}
	return fileretry.Rename(file+".new", file)
}

// ReadEnvironmentValues returns the values that the environment sets. CI sets a missing secret to "", which is none.
func ReadEnvironmentValues() Values {
	values := Values{}
	for _, field := range allFields {
		if text := strings.TrimSpace(os.Getenv(field.Variable())); text != "" {
			values[field] = text
		}
	}
	return values
}

// LoadSettings returns the saved settings, overridden by the environment.
func LoadSettings() (Settings, error) {
	values, err := LoadSavedValues()
	if err != nil {
		return Settings{}, err
	}
	overrides := ReadEnvironmentValues()
	if overrides[FieldProvider] != "" {
		// The environment's key must not go to an address that was saved for another.
		values = Values{FieldMonthlyLimit: values[FieldMonthlyLimit]}
	}
	for field, text := range overrides {
		values[field] = text
	}
	settings, err := values.ParseSettings()
	if fieldErr, found := errors.AsType[*FieldError](err); found && overrides[fieldErr.Field] != "" {
		return settings, fmt.Errorf("%s: %w", fieldErr.Field.Variable(), fieldErr.Cause)
	} else if found {
		file, _ := getUserConfigPath(settingsFile) // it has just been read
		return settings, fmt.Errorf("%s: %w", file, err)
	}
	return settings, nil
}
