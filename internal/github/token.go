package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"redline/internal/llm"
	"redline/internal/program"
)

// Token is a credential for one host.
type Token string

// String keeps the token out of anything that is formatted.
func (Token) String() string { return "[token]" }

// isWellFormed reports whether t is one word of printable ASCII, which a header can hold.
func (t Token) isWellFormed() bool {
	return t != "" && !strings.ContainsFunc(string(t), func(r rune) bool { return r <= ' ' || r > '~' })
}

// ErrNoToken is returned if no source has a token for a host.
var ErrNoToken = errors.New("there is no token for")

// tokenVariables maps each variable that may hold a token to the one that names its host.
var tokenVariables = []struct{ token, host string }{
	{"GH_TOKEN", "GITHUB_SERVER_URL"},
	{"GITHUB_TOKEN", "GITHUB_SERVER_URL"},
	{"GH_ENTERPRISE_TOKEN", "GH_HOST"},
	{"GITHUB_ENTERPRISE_TOKEN", "GH_HOST"},
}

// tokenSources return a host's token, or "". They are tried in order.
var tokenSources = []func(context.Context, Host) string{readEnvironmentToken, readKeychainToken, readCLIToken, readCredentialHelperToken}

// Connect returns a client with the first token that host accepts: from the environment, the keychain, gh, or
// git's credential helper. Without any token it sends nothing.
func Connect(ctx context.Context, host Host) (*Client, error) {
	err := fmt.Errorf("%w %s", ErrNoToken, host.Name())
	for _, readToken := range tokenSources {
		token := Token(strings.TrimSpace(readToken(ctx, host)))
		if !token.isWellFormed() {
			continue
		}
		var client *Client
		client, err = NewClient(ctx, host, token)
		if !errors.Is(err, ErrTokenRefused) {
			return client, err
		}
	}
	return nil, err
}

// ConnectWithToken returns a client for a token that the user pasted.
func ConnectWithToken(ctx context.Context, host Host, text string) (*Client, error) {
	token := Token(strings.TrimSpace(text))
	if !token.isWellFormed() {
		return nil, errors.New("that is not a token: it has spaces, or characters that no token has")
	}
	return NewClient(ctx, host, token)
}

// getKeychainEntry returns the settings under which redline-judge, which alone links the keychain's library,
// stores the token of host.
func getKeychainEntry(host Host) llm.Settings {
	return llm.Settings{Provider: "github", URL: string(host)}
}

// SaveToken stores the client's token in the system's keychain.
func (c *Client) SaveToken(ctx context.Context) error {
	return getKeychainEntry(c.Host).StoreKey(ctx, string(c.token))
}

// DeleteSavedToken removes the token of host from the system's keychain, if that has one.
func DeleteSavedToken(ctx context.Context, host Host) error {
	if readKeychainToken(ctx, host) == "" {
		return nil
	}
	return getKeychainEntry(host).StoreKey(ctx, "")
}

func readKeychainToken(ctx context.Context, host Host) string {
	token, _ := getKeychainEntry(host).LoadStoredKey(ctx) // SaveToken reports an unavailable keychain
	return token
}

func readEnvironmentToken(_ context.Context, host Host) string {
	for _, variable := range tokenVariables {
		hostName := os.Getenv(variable.host)
		if variable.host != "GH_HOST" {
			hostName = cmp.Or(hostName, string(PublicHost))
		}
		if owner, _ := ParseHost(hostName); owner == host && os.Getenv(variable.token) != "" {
			return os.Getenv(variable.token)
		}
	}
	return ""
}

func readCLIToken(ctx context.Context, host Host) string {
	return runTokenProgram(ctx, "", "gh", "auth", "token", "--hostname", host.Name())
}

func readCredentialHelperToken(ctx context.Context, host Host) string {
	// A git directory that does not exist hides every repository's settings, which could name any command as a helper.
	output := runTokenProgram(ctx, "url="+string(host)+"\n\n", "git", "--git-dir="+os.DevNull, "credential", "fill")
	for line := range strings.Lines(output) {
		if password, found := strings.CutPrefix(line, "password="); found {
			return password
		}
	}
	return ""
}

// runTokenProgram returns the output of a program that must not prompt, or "" if it fails.
func runTokenProgram(ctx context.Context, input, name string, args ...string) string {
	const timeout = 30 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := program.HideConsoleWindow(exec.CommandContext(ctx, name, args...))
	cmd.Stdin = strings.NewReader(input)
	cmd.WaitDelay = time.Second
	// gh, also as a credential helper, would answer with one of these variables for any host.
	cmd.Env = slices.DeleteFunc(os.Environ(), isTokenVariable)
	cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS=", "GCM_INTERACTIVE=never", "GH_NO_UPDATE_NOTIFIER=1")
	output, err := cmd.Output()
	if err != nil {
		return ""
	}
	return string(output)
}

func isTokenVariable(entry string) bool {
	for _, variable := range tokenVariables {
		if strings.HasPrefix(entry, variable.token+"=") {
			return true
		}
	}
	return false
}
