package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"redline/internal/llm/wire"
	"redline/internal/program"
)

// programNotFoundError is the failure to find redline-judge.
type programNotFoundError struct{ error }

func isProgramNotFound(err error) bool {
	_, found := errors.AsType[programNotFoundError](err)
	return found
}

// sendRequest starts redline-judge for one request. The key goes through a pipe, so no process list shows it.
func (s Settings) sendRequest(ctx context.Context, request wire.Request) (reply wire.Response, err error) {
	path, err := program.FindExecutable(wire.ProgramName)
	if err != nil {
		return reply, programNotFoundError{err}
	}
	request.Version = wire.Version
	request.Provider = s.Provider
	request.URL = s.URL
	request.Model = s.Model
	request.Timeout = s.Timeout
	input, _ := json.Marshal(request) // it holds nothing that cannot be encoded
	command := program.HideConsoleWindow(exec.CommandContext(ctx, path))
	command.Stdin = bytes.NewReader(input)
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, &reply)
	}
	switch {
	case ctx.Err() != nil && err != nil:
		return reply, context.Cause(ctx)
	case err != nil:
		return reply, fmt.Errorf("%s: %w", wire.ProgramName, err)
	case reply.Problem != "":
		return reply, errors.New(reply.Problem)
	}
	return reply, nil
}

// callKeychain has a timeout long enough for the user to answer the system's unlock prompt.
func (s Settings) callKeychain(ctx context.Context, operation wire.Operation, key string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, time.Minute, errors.New("it did not answer"))
	defer cancel()
	reply, err := s.sendRequest(ctx, wire.Request{Operation: operation, Key: key})
	if err != nil && !isProgramNotFound(err) {
		err = fmt.Errorf("the system's keychain cannot be used (%w)", err)
	}
	return reply.Text, err
}

// LoadStoredKey returns the keychain's key for the settings' address, or "".
func (s Settings) LoadStoredKey(ctx context.Context) (string, error) {
	return s.callKeychain(ctx, wire.ReadKey, "")
}

// StoreKey stores key in the keychain for the settings' URL, or deletes the entry if key is "".
func (s Settings) StoreKey(ctx context.Context, key string) error {
	operation := wire.WriteKey
	if key == "" {
		operation = wire.RemoveKey
	}
	_, err := s.callKeychain(ctx, operation, key)
	return err
}

// EnvironmentKey returns the environment's key, if the environment names this endpoint too, or "".
func (s Settings) EnvironmentKey() string {
	if environment, _ := ReadEnvironmentValues().ParseSettings(); environment.Provider != s.Provider || environment.URL != s.URL {
		return ""
	}
	return strings.TrimSpace(os.Getenv(KeyVariable))
}

// loadKey returns "" only for an endpoint that may need none.
func (s Settings) loadKey(ctx context.Context) (string, error) {
	if key := s.EnvironmentKey(); key != "" {
		return key, nil
	}
	key, err := s.LoadStoredKey(ctx)
	switch {
	case key != "" || s.AllowsNoKey():
		return key, nil
	case isProgramNotFound(err):
		return "", err
	case strings.TrimSpace(os.Getenv(KeyVariable)) != "":
		return "", errors.New("no key is set for this address; " + KeyVariable + " goes only with " + FieldProvider.Variable())
	}
	return "", errors.New("no key is set, in " + KeyVariable + " or in the keychain")
}
