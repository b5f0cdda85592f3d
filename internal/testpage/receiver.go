package testpage

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Post is a request that a Receiver recorded.
type Post struct {
	Path   string
	Header http.Header
	Body   []byte
}

// Receiver is a fake webhook endpoint on the loopback address.
type Receiver struct {
	URL   string
	mutex sync.Mutex
	posts []Post
}

// NewReceiver starts a Receiver. If respond is not nil, it responds to each request, numbered from 1.
func NewReceiver(t testing.TB, respond func(number int, w http.ResponseWriter, request *http.Request)) *Receiver {
	r := &Receiver{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mutex.Lock()
		r.posts = append(r.posts, Post{Path: request.URL.Path, Header: request.Header, Body: body})
		number := len(r.posts)
		r.mutex.Unlock()
		if respond != nil {
			respond(number, w, request)
		}
	}))
	t.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

// Posts returns the requests recorded so far.
func (r *Receiver) Posts() []Post {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.posts)
}
