package advisor

import (
	"context"
	"errors"
	"image"
	"runtime"
	"sync"

	"redline/compare"
	"redline/internal/llm"
	"redline/internal/record"
	"redline/internal/secret"
	"redline/store"
)

// ErrNoModel is returned when the user has configured no model.
var ErrNoModel = errors.New("no model is set")

// Session makes one run's model calls, each question once, and counts their usage. Its methods may be
// called from any goroutine.
type Session struct {
	ctx   context.Context
	store *store.Store
	// model is nil if the user has none.
	model llm.Model

	mutex   sync.Mutex
	replies map[record.Key]func() llm.Reply
	usage   record.ModelUsage
}

// NewSession loads the user's model, if loadModel is not nil. Its calls end with ctx. The caller must
// not hold the project lock while it uses the session.
func NewSession(ctx context.Context, projectStore *store.Store, loadModel llm.Loader) (*Session, error) {
	session := &Session{ctx: ctx, store: projectStore, replies: map[record.Key]func() llm.Reply{}}
	if loadModel == nil {
		return session, nil
	}
	var err error
	session.model, err = loadModel()
	return session, err
}

// HasModel reports whether the session can make calls. It is false for a nil session.
func (s *Session) HasModel() bool { return s != nil && s.model != nil }

// Usage returns what the calls so far have used.
func (s *Session) Usage() record.ModelUsage {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.usage
}

// WorkerCount returns how many shots to evaluate at once. One that waits for the model needs no core.
func (s *Session) WorkerCount() int {
	if !s.HasModel() {
		return runtime.GOMAXPROCS(0)
	}
	return max(runtime.GOMAXPROCS(0), s.model.Info().MaxConcurrentCalls)
}

// question is everything that an answer depends on. Its JSON is hashed into the key of stored answers.
type question struct {
	Model      record.Key        `json:"Judge"`
	Baseline   record.Hash       `json:"Baseline"`
	Capture    record.Hash       `json:"Capture"`
	Settings   *compare.Settings `json:"Settings"`
	Revision   int               `json:"Engine"`
	Statements []string          `json:"Statements"`
	PageText   string            `json:"PageText"`
	Ignored    []image.Rectangle `json:"Ignored,omitempty"`
}

type modelRequest func(context.Context) llm.Reply

// askQuestion answers from the cache if it can. Shots with the same question share one request.
func (s *Session) askQuestion(q question, secrets *secret.Set, sendRequest modelRequest) llm.Reply {
	q.Model = s.model.Info().Fingerprint
	key := record.ComputeKey(q)
	s.mutex.Lock()
	getReply := s.replies[key]
	if getReply == nil {
		getReply = sync.OnceValue(func() llm.Reply {
			reply := s.fetchReply(key, secrets, sendRequest)
			s.mutex.Lock()
			defer s.mutex.Unlock()
			s.usage = s.usage.Add(reply.Usage)
			return reply
		})
		s.replies[key] = getReply
	}
	s.mutex.Unlock()
	return getReply()
}

func (s *Session) fetchReply(key record.Key, secrets *secret.Set, sendRequest modelRequest) llm.Reply {
	var cached []record.Finding
	if err := s.store.View(func(tx *store.Tx) { cached = tx.GetAnswer(key) }); err != nil {
		return llm.Reply{Problem: err}
	}
	if cached != nil {
		return llm.Reply{Findings: cached, Sent: true, Usage: record.ModelUsage{Cached: 1}}
	}
	reply := sendRequest(s.ctx)
	if reply.Problem != nil {
		reply.Problem = secrets.MaskError(reply.Problem)
		return reply
	}
	for i := range reply.Findings {
		reply.Findings[i].Reason = secrets.Mask(reply.Findings[i].Reason)
	}
	// The answer is stored at once, so that an interrupted run loses nothing that was paid for.
	// Storing the run reports a database that cannot be written.
	_ = s.store.Update(func(tx *store.Tx) { tx.PutAnswer(key, reply.Findings) })
	return reply
}
