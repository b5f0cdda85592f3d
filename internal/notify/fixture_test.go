package notify

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"testing"

	"redline/compare"
	"redline/internal/config"
	"redline/internal/queue"
	"redline/internal/review"
	"redline/internal/source"
	"redline/internal/testpage"
)

// testSecret is both the signing key and the path of the webhook's URL.
const testSecret = "hunter2"

type fixture struct {
	testpage.Project
	*testpage.Receiver
	service  *review.Service
	sender   *Sender
	options  review.RunOptions
	failures chan error
	cancel   context.CancelFunc
}

// newFixture returns a project with one changed shot, and a webhook that has the YAML mapping entries webhookKeys.
func newFixture(t *testing.T, webhookKeys string, respond func(int, http.ResponseWriter, *http.Request)) *fixture {
	f := &fixture{
		Project:  testpage.NewProject(t),
		Receiver: testpage.NewReceiver(t, respond),
		failures: make(chan error, 10),
	}
	t.Setenv("HOOK", f.URL+"/"+testSecret)
	t.Setenv("KEY", testSecret+"\n")
	f.WriteFile(config.FileName, []byte("references: designs\nwebhooks:\n- {url_env: HOOK, "+webhookKeys+"}\n"))
	f.WriteFile("designs/draft.png", testpage.Page{}.PNG())
	f.WritePair("price", testpage.Page{}, testpage.Page{Price: "$78.00"})
	service, err := review.Open(f.Dir)
	f.RequireNoError(err)
	f.service = service
	ctx, cancel := context.WithCancel(t.Context())
	f.cancel = cancel
	f.sender = New(ctx, Options{Project: "shop", Failed: func(err error) { f.failures <- err }})
	f.options.Notifications.Notifier = f.sender
	return f
}

// runCheck makes a run that must fail, and does not wait for its messages.
func (f *fixture) runCheck() {
	f.Helper()
	report, err := f.service.Runs.CheckSource(f.Context(), source.Directories{}, f.options)
	f.RequireNoError(err)
	if report.Verdict != compare.VerdictFail {
		f.Fatalf("the verdict is %s, expected fail", report.Verdict)
	}
}

// runCheckAndWait is runCheck that waits for the messages, and returns the delivery errors.
func (f *fixture) runCheckAndWait() (err error) {
	f.Helper()
	f.runCheck()
	f.sender.Wait()
	for len(f.failures) > 0 {
		err = errors.Join(err, <-f.failures)
	}
	return err
}

func (f *fixture) loadQueue() []queue.Item {
	items, err := f.service.Queue.LoadItems(f.Context())
	f.RequireNoError(err)
	return items
}

func (f *fixture) requirePostCount(expected int) {
	f.Helper()
	if actual := len(f.Posts()); actual != expected {
		f.Fatalf("the webhook received %d posts, expected %d", actual, expected)
	}
}

func decodeBodies[T any](f *fixture) []T {
	var bodies []T
	for _, post := range f.Posts() {
		var body T
		f.RequireNoError(json.Unmarshal(post.Body, &body))
		bodies = append(bodies, body)
	}
	return bodies
}
