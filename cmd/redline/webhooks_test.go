package main

import (
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"redline/internal/testpage"
)

// TestWebhookScripts gives its scripts a webhook at $HOOK, which lists the events that it accepts in the file "posts".
func TestWebhookScripts(t *testing.T) {
	params := newScriptParams("testdata/webhooks")
	params.Setup = func(env *testscript.Env) error {
		var mutex sync.Mutex
		var events []byte
		receiver := testpage.NewReceiver(t, func(_ int, w http.ResponseWriter, r *http.Request) {
			mutex.Lock()
			defer mutex.Unlock()
			events = append(events, r.Header.Get("X-Redline-Event")+"\n"...)
			if r.URL.Path == "/refuse" {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			if err := os.WriteFile(filepath.Join(env.WorkDir, "posts"), events, 0o666); err != nil {
				w.WriteHeader(http.StatusForbidden)
			}
		})
		env.Setenv("HOOK", receiver.URL)
		env.Setenv("KEY", "hunter2")
		return nil
	}
	testscript.Run(t, params)
}
