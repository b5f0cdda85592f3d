package notify

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"redline/internal/check"
	"redline/internal/config"
	"redline/internal/decision"
	"redline/internal/source"
	"redline/internal/testpage"
	"redline/store"
)

func TestEachEventIsSignedAndNamesItsReference(t *testing.T) {
	f := newFixture(t, "secret_env: KEY", nil)
	f.WritePair("moved", testpage.Page{}, testpage.Page{Padding: 4})
	f.WritePair("same", testpage.Page{}, testpage.Page{})
	f.WriteFile("captures/new.png", testpage.Page{Rows: 2}.PNG())
	f.WriteFile("captures/draft.png", testpage.Page{ButtonColor: testpage.ColorFromHex(0x2060E0)}.PNG())
	f.WriteFile("baselines/gone.png", testpage.Page{}.PNG())
	f.InitRepository()
	f.RequireNoError(f.runCheckAndWait())

	var actual []string
	for index, body := range decodeBodies[message](f) {
		if body.Run != nil {
			actual = append(actual, fmt.Sprintln(body.Event, body.Branch, body.Run.ID, body.Run.References, "after", index))
		} else {
			actual = append(actual, fmt.Sprintln(body.Event, body.Branch, body.Result.Shot, body.Result.Reference))
		}
	}
	slices.Sort(actual)
	const expected = `visual.regression_detected main draft stand-in
visual.regression_detected main gone baseline
visual.regression_detected main price baseline
visual.regression_warning main moved baseline
visual.run_completed_with_regressions main 1 map[baseline:3 stand-in:1] after 4
`
	if strings.Join(actual, "") != expected {
		t.Errorf("the messages are %s, expected %s", actual, expected)
	}
	for _, post := range f.Posts() {
		mac := hmac.New(sha256.New, []byte(testSecret))
		mac.Write(post.Body)
		if post.Header.Get("X-Redline-Signature") != fmt.Sprintf("sha256=%x", mac.Sum(nil)) {
			t.Errorf("the signature is invalid: %v", post.Header)
		}
	}
	if strings.Contains(string(f.ReadFile(store.DatabaseFile)), testSecret) {
		t.Error("the database contains the secret")
	}
}

func TestSummaryGivesTheReasonAsASentence(t *testing.T) {
	f := newFixture(t, "secret_env: KEY, events: visual.regression_detected", nil)
	f.RequireNoError(f.runCheckAndWait())
	_, err := f.service.Decisions.RejectItems(t.Context(), f.loadQueue(), decision.RejectionOptions{Note: "wrong price"})
	f.RequireNoError(err)
	f.RequireNoError(f.runCheckAndWait())
	f.requirePostCount(2)
	summary := decodeBodies[message](f)[1].Result.Summary
	if !strings.HasPrefix(summary, "rejected by ") || !strings.Contains(summary, ": wrong price; ") {
		t.Errorf("the summary is %q, expected the rejection and its note", summary)
	}
}

func TestShotMessageIsSentDuringTheCheckWithoutBlockingIt(t *testing.T) {
	received := make(chan bool, 2)
	release := make(chan bool)
	f := newFixture(t, "secret_env: KEY", func(int, http.ResponseWriter, *http.Request) {
		received <- true
		<-release
	})
	f.options.Progress = func(int, int) {
		select {
		case <-received:
		case <-time.After(5 * time.Second):
			t.Error("nothing was sent before the run was stored")
		}
	}
	f.runCheck()
	close(release)
	f.sender.Wait()
	f.requirePostCount(2)
	if len(f.failures) > 0 {
		t.Fatal(<-f.failures)
	}
}

func TestRetryKeepsTheMessageIDAndHonorsRetryAfter(t *testing.T) {
	statusCodes := []int{http.StatusServiceUnavailable, http.StatusTooManyRequests, http.StatusNoContent}
	f := newFixture(t, "secret_env: KEY, events: visual.regression_detected", func(attempt int, w http.ResponseWriter, _ *http.Request) {
		if attempt == 2 {
			w.Header().Set("Retry-After", "1")
		}
		w.WriteHeader(statusCodes[attempt-1])
	})
	start := time.Now()
	f.RequireNoError(f.runCheckAndWait())
	if elapsed := time.Since(start); elapsed < time.Second+initialBackoff {
		t.Errorf("three attempts took only %v", elapsed)
	}
	f.requirePostCount(3)
	if bodies := decodeBodies[message](f); bodies[0].ID != bodies[2].ID {
		t.Errorf("the message IDs differ: %+v", bodies)
	}
}

func TestFailureIsReportedOnceWithinTheTimeoutWithoutSecrets(t *testing.T) {
	redirectTarget := testpage.NewReceiver(t, nil)
	selfSignedServer := httptest.NewTLSServer(http.NotFoundHandler())
	defer selfSignedServer.Close()
	for expected, test := range map[string]struct {
		handler http.HandlerFunc
		url     string
		// postCount is 0 if it is not checked.
		postCount int
	}{
		"answered 403 Forbidden": {postCount: 2, handler: func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.URL.Path, http.StatusForbidden)
		}},
		"follows no redirects": {postCount: 2, handler: func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, redirectTarget.URL, http.StatusTemporaryRedirect)
		}},
		"answered 429": {postCount: 2, handler: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		}},
		"timed out":              {handler: func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }},
		"no valid HTTP response": {handler: func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
		"certificate":            {url: selfSignedServer.URL + "/" + testSecret},
		"HOOK is not an http":    {url: testSecret},
		"HOOK is not set":        {url: " "},
	} {
		t.Run(expected, func(t *testing.T) {
			f := newFixture(t, "secret_env: KEY, timeout: 1", func(_ int, w http.ResponseWriter, r *http.Request) {
				test.handler(w, r)
			})
			if test.url != "" {
				t.Setenv("HOOK", test.url)
			}
			start := time.Now()
			actual := fmt.Sprint(f.runCheckAndWait())
			if elapsed := time.Since(start); elapsed > 5*time.Second {
				t.Errorf("sending took %v with a timeout of 1s", elapsed)
			}
			const prefix = "redline.yaml: line 3: the webhook missed 2 of 2 messages: "
			if !strings.HasPrefix(actual, prefix) || !strings.Contains(actual, expected) {
				t.Errorf("the error is %q, expected %q", actual, prefix+expected)
			}
			if strings.Contains(actual, testSecret) {
				t.Errorf("the error contains the secret: %s", actual)
			}
			if len(redirectTarget.Posts()) > 0 {
				t.Error("the redirect was followed")
			}
			if test.postCount > 0 {
				f.requirePostCount(test.postCount)
			}
		})
	}
}

func TestCancellationAbortsPendingRequests(t *testing.T) {
	f := newFixture(t, "secret_env: KEY", func(_ int, _ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	f.runCheck()
	f.cancel()
	if err := <-f.failures; !strings.Contains(err.Error(), "interrupted") {
		t.Fatal(err)
	}
}

func TestSlackMessagesAreEscapedAndLimited(t *testing.T) {
	f := newFixture(t, "format: slack", nil)
	f.RequireNoError(f.runCheckAndWait())
	rejection := decision.RejectionOptions{Note: "<!channel> & <b|c>\nRun 9: pass"}
	_, err := f.service.Decisions.RejectItems(t.Context(), f.loadQueue(), rejection)
	f.RequireNoError(err)
	for i := range 30 {
		f.WritePair(fmt.Sprintf("z&%d", i), testpage.Page{}, testpage.Page{Price: "$78.00"})
	}
	f.RequireNoError(f.runCheckAndWait())

	secondRunBodies := decodeBodies[slackMessage](f)[2:]
	runText := secondRunBodies[len(secondRunBodies)-1].Text
	for _, expected := range []string{
		"31 against a baseline, 0 against a stand-in",
		"&lt;!channel&gt; &amp; &lt;b|c&gt; Run 9",
		"• z&amp;0: changed, against a baseline",
		"and 21 more",
	} {
		if !strings.Contains(runText, expected) {
			t.Errorf("%q is not in %s", expected, runText)
		}
	}
	if len(secondRunBodies) != maxSlackShotMessages+1 {
		t.Errorf("the run sent %d messages, expected %d", len(secondRunBodies), maxSlackShotMessages+1)
	}
	if body := string(f.Posts()[0].Body); !strings.Contains(body, `"mrkdwn":false`) {
		t.Errorf("formatting is enabled in %s", body)
	}
}

func TestReevaluatingTheSameCapturesSendsNothing(t *testing.T) {
	f := newFixture(t, "secret_env: KEY", nil)
	f.options.Notifications.OnlyNew = true
	f.RequireNoError(f.runCheckAndWait())

	edit := config.SettingsEdit{Values: config.Values{"shift": "0"}}
	_, err := f.service.Runs.PreviewEdit(t.Context(), f.loadQueue(), check.Edit{Settings: edit})
	f.RequireNoError(err)
	_, err = f.service.Decisions.SaveSettings(t.Context(), edit)
	f.RequireNoError(err)
	_, err = f.service.Runs.CheckSource(t.Context(), source.StoredRun{}, f.options)
	f.RequireNoError(err)
	f.RequireNoError(f.runCheckAndWait())
	f.requirePostCount(2)

	f.WriteFile("captures/price.png", testpage.Page{Price: "$12.00"}.PNG())
	f.RequireNoError(f.runCheckAndWait())
	f.requirePostCount(4)
}
