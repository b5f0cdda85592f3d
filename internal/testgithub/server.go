// Package testgithub is a GitHub Enterprise server on the loopback interface, for tests. It has one
// repository with its forks, as real git repositories on disk.
package testgithub

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"redline/internal/github"
)

// The server's one repository, and its one user.
const (
	RepositoryName = "acme/shop"
	Login          = "dana"
	Token          = "made-up-token-0123456789"
)

// Fault is a way in which a request fails.
type Fault int

// The faults.
const (
	// FaultUnavailable answers 502 instead of acting, and FaultLostReply after acting.
	FaultUnavailable Fault = iota + 1
	FaultLostReply
	FaultExpiredToken
	FaultForbidden
	FaultRateLimit
	FaultSecondaryRateLimit
	// FaultRedirect sends the request to the server of the downloads.
	FaultRedirect
)

// Server handles one request at a time. Its exported fields and those of its pull requests may be
// used between requests.
type Server struct {
	Repository github.Repository

	t        testing.TB
	api      *httptest.Server
	storage  *httptest.Server
	gitRoot  string
	lfsFiles map[string][]byte

	mutex     sync.Mutex
	pulls     []*PullRequest
	runs      []*WorkflowRun
	artifacts []*artifact
	faults    map[string]Fault
	exchanges []exchange
	lastID    int
}

type object = map[string]any

// NewServer returns a server with an empty repository. It hides the user's own credentials from the test.
func NewServer(t testing.TB) *Server {
	IsolateCredentials(t)
	s := &Server{t: t, gitRoot: t.TempDir(), faults: map[string]Fault{}, lfsFiles: map[string][]byte{}}
	s.api = httptest.NewServer(s.newRouter())
	s.storage = httptest.NewServer(http.HandlerFunc(s.serveDownload))
	t.Cleanup(func() {
		s.Disconnect()
		validateExchanges(t, s.exchanges)
	})
	s.Repository = github.Repository{Host: github.Host(s.api.URL), Owner: "acme", Name: "shop"}
	s.runGit("", "init", "--quiet", "--bare", "--initial-branch=main", RepositoryName+".git")
	return s
}

// Disconnect makes the server unreachable.
func (s *Server) Disconnect() {
	s.api.Close()
	s.storage.Close()
}

// ExportToken puts the token into the environment, as a workflow on this server has it.
func (s *Server) ExportToken() {
	s.t.Setenv("GITHUB_SERVER_URL", string(s.Repository.Host))
	s.t.Setenv("GITHUB_TOKEN", Token)
}

// FailOnce makes the next request of operation fail. That is the name of a GraphQL operation, or the last
// segment of a path, such as "artifacts" or "git-receive-pack".
func (s *Server) FailOnce(operation string, fault Fault) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.faults[operation] = fault
}

// CountAPIRequests returns the number of requests so far, without those of git.
func (s *Server) CountAPIRequests() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.exchanges)
}

func (s *Server) allocateID() int {
	s.lastID++
	return s.lastID
}

func (s *Server) newRouter() http.Handler {
	const actions = "GET /api/v3/repos/" + RepositoryName + "/actions/"
	router := http.NewServeMux()
	for pattern, handler := range map[string]http.HandlerFunc{
		"POST /api/graphql":             s.serveGraphQL,
		actions + "runs":                s.serveRuns,
		actions + "runs/{id}/artifacts": s.serveArtifacts,
		actions + "artifacts":           s.serveArtifacts,
		actions + "artifacts/{id}/zip":  s.serveArtifactRedirect,
		"/":                             s.serveGit,
	} {
		router.Handle(pattern, s.wrapHandler(handler))
	}
	return router
}

// wrapHandler adds authentication, faults, and the record for validateExchanges.
func (s *Server) wrapHandler(handler http.HandlerFunc) http.HandlerFunc {
	return func(writer http.ResponseWriter, request *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))
		request.ContentLength = int64(len(body))
		request.TransferEncoding = nil // CGI takes no chunks
		fault := s.takeFault(request, body)
		if fault == FaultLostReply {
			handler(httptest.NewRecorder(), request)
		}
		reply := httptest.NewRecorder()
		if fault == 0 {
			handler(reply, request)
		} else {
			s.writeFault(reply, request, fault)
		}
		if strings.HasPrefix(request.URL.Path, "/api/") {
			s.exchanges = append(s.exchanges, exchange{
				Method: request.Method, URL: request.URL.String(), Request: string(body),
				Status: reply.Code, Reply: reply.Body.String(), IsFault: fault != 0,
			})
		}
		maps.Copy(writer.Header(), reply.Header())
		writer.WriteHeader(reply.Code)
		_, _ = writer.Write(reply.Body.Bytes())
	}
}

func (s *Server) takeFault(request *http.Request, body []byte) Fault {
	_, password, _ := request.BasicAuth()
	if password != Token && request.Header.Get("Authorization") != "Bearer "+Token {
		return FaultExpiredToken
	}
	operation := path.Base(request.URL.Path)
	if operation == "graphql" {
		operation = parseOperation(body).name
	}
	defer delete(s.faults, operation)
	return s.faults[operation]
}

func (s *Server) writeFault(writer http.ResponseWriter, request *http.Request, fault Fault) {
	const documentation = "https://docs.github.com/rest"
	switch fault {
	case FaultExpiredToken:
		writeJSON(writer, http.StatusUnauthorized, object{"message": "Bad credentials", "documentation_url": documentation})
	case FaultForbidden:
		writeJSON(writer, http.StatusForbidden, object{"message": "Resource not accessible with " + Token})
	case FaultSecondaryRateLimit:
		writer.Header().Set("Retry-After", "30")
		writeJSON(writer, http.StatusForbidden, object{"message": "Slow down", "documentation_url": documentation + "#about-secondary-rate-limits"})
	case FaultRateLimit:
		writer.Header().Set("X-RateLimit-Remaining", "0")
		writer.Header().Set("X-RateLimit-Reset", fmt.Sprint(time.Now().Add(time.Hour).Unix()))
		if request.Method == http.MethodPost {
			writeJSON(writer, http.StatusOK, object{"errors": []object{{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}}})
		} else {
			writeJSON(writer, http.StatusForbidden, object{"message": "API rate limit exceeded"})
		}
	case FaultRedirect:
		writer.Header().Set("Location", s.storage.URL)
		writeJSON(writer, http.StatusTemporaryRedirect, object{"message": "Moved"})
	default:
		writeJSON(writer, http.StatusBadGateway, object{"message": "Server Error"})
	}
}

func writeJSON(writer http.ResponseWriter, statusCode int, value object) {
	writer.Header().Set("Content-Type", "application/json")
	writer.WriteHeader(statusCode)
	_ = json.NewEncoder(writer).Encode(value)
}
