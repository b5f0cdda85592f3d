// Package provider handles redline-judge's requests, with the providers' official libraries and the
// system's keychain. Only that program may import it.
package provider

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/zalando/go-keyring"

	"redline/internal/llm/wire"
)

// maxRetries are spaced by the libraries' backoff, or by the provider's Retry-After.
const maxRetries = 2

// Serve reads one request, and writes its response.
func Serve(in io.Reader, out io.Writer) error {
	var request wire.Request
	if err := json.NewDecoder(in).Decode(&request); err != nil {
		return err
	}
	response, err := handleRequest(request)
	if err != nil {
		response.Problem = err.Error()
	}
	return json.NewEncoder(out).Encode(response)
}

func handleRequest(request wire.Request) (response wire.Response, err error) {
	// A key is stored under its URL, so that it is never sent to another.
	const service = "Redline"
	account := string(request.Provider) + " " + request.URL
	switch {
	case request.Version != wire.Version:
		return response, errors.New(wire.ProgramName + " is from another version of Redline; install the two together")
	case request.Operation == wire.CallModel:
		return callModel(request)
	case request.Operation == wire.ReadKey:
		response.Text, err = keyring.Get(service, account)
	case request.Operation == wire.WriteKey:
		err = keyring.Set(service, account, request.Key)
	case request.Operation == wire.RemoveKey:
		err = keyring.Delete(service, account)
	}
	if errors.Is(err, keyring.ErrNotFound) {
		err = nil
	}
	return response, err
}

// callModel builds each library's service and not its client, which would read addresses, keys and headers
// from the environment.
func callModel(request wire.Request) (wire.Response, error) {
	ctx, cancel := context.WithTimeout(context.Background(), request.Timeout)
	defer cancel()
	client := newHTTPClient(ctx)
	call := callOpenAI
	if request.Provider == wire.Anthropic {
		call = callAnthropic
	}
	response, err := call(ctx, client, request)
	if err != nil {
		return wire.Response{Status: client.status}, client.describeError(request, err)
	}
	return response, nil
}

var errNoAnswer = errors.New("the reply is not an answer")
