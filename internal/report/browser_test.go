package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"image"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

const (
	browserSessionTimeout  = 5 * time.Minute
	browserShutdownTimeout = 10 * time.Second
	valueTimeout           = time.Minute
	valuePollInterval      = 20 * time.Millisecond
)

// headlessBrowser is a Chromium with no network access, controlled through its DevTools pipe.
type headlessBrowser struct {
	fixture
	commands      *os.File
	responses     *bufio.Reader
	sessionID     string
	lastCommandID int
}

func findBrowser(t testing.TB) string {
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if runtime.GOOS != "linux" {
		t.Skip("neither Chromium nor Chrome is installed")
	}
	t.Fatal("Chromium is not installed; run .ci/install test")
	return ""
}

func (f fixture) startBrowser() *headlessBrowser {
	executable := findBrowser(f)
	commandReader, commandWriter, err := os.Pipe()
	f.RequireNoError(err)
	responseReader, responseWriter, err := os.Pipe()
	f.RequireNoError(err)
	// t.TempDir would fail the test if the browser's child processes were still writing during its removal.
	profileDirectory, err := os.MkdirTemp("", "redline-browser")
	f.RequireNoError(err)
	cmd := exec.Command(executable,
		"--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe", "--window-size=1440,900",
		"--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+profileDirectory)
	cmd.ExtraFiles = []*os.File{commandReader, responseWriter}
	f.RequireNoError(cmd.Start())
	_ = commandReader.Close()
	_ = responseWriter.Close()
	f.Cleanup(func() {
		// The browser exits when its pipes close.
		_ = commandWriter.Close()
		_ = responseReader.Close()
		killTimer := time.AfterFunc(browserShutdownTimeout, func() { _ = cmd.Process.Kill() })
		defer killTimer.Stop()
		_ = cmd.Wait()
		_ = os.RemoveAll(profileDirectory)
	})
	f.RequireNoError(responseReader.SetReadDeadline(time.Now().Add(browserSessionTimeout)))
	b := &headlessBrowser{fixture: f, commands: commandWriter, responses: bufio.NewReader(responseReader)}
	targetID := b.sendCommand("Target.createTarget", `{"url":"about:blank"}`).TargetID
	b.sessionID = b.sendCommand("Target.attachToTarget", `{"targetId":%q,"flatten":true}`, targetID).SessionID
	return b
}

// commandResult has the fields that the tests read, of any command's result.
type commandResult struct {
	TargetID, SessionID string
	Result              struct{ Value, Description string }
	Metrics             []metric
}

type metric struct {
	Name  string
	Value float64
}

func (b *headlessBrowser) sendCommand(method, paramsFormat string, args ...any) commandResult {
	b.Helper()
	b.lastCommandID++
	params := fmt.Sprintf(paramsFormat, args...)
	const envelope = `{"id":%d,"sessionId":%q,"method":%q,"params":%s}` + "\x00"
	_, err := fmt.Fprintf(b.commands, envelope, b.lastCommandID, b.sessionID, method, params)
	b.RequireNoError(err)
	for {
		data, err := b.responses.ReadBytes(0)
		b.RequireNoError(err)
		var response struct {
			ID     int
			Result commandResult
			Error  json.RawMessage
		}
		b.RequireNoError(json.Unmarshal(data[:len(data)-1], &response))
		if response.Error != nil {
			b.Fatalf("%s: %s", method, response.Error)
		}
		if response.ID == b.lastCommandID {
			return response.Result
		}
	}
}

func (b *headlessBrowser) openReport(fragment string) {
	pageURL := url.URL{Scheme: "file", Path: filepath.Join(b.Dir, "out", PageFile)}
	b.sendCommand("Page.navigate", `{"url":%q}`, pageURL.String()+fragment)
	b.waitForValue(`location.protocol + document.readyState`, "file:complete")
}

// evaluateExpression returns an expression's value as a string. In it, all(SELECTOR) lists the visible elements.
func (b *headlessBrowser) evaluateExpression(expression string) string {
	script := `{const all = s => [...document.querySelectorAll(s)].filter(e => e.checkVisibility()); String(` + expression + `)}`
	result := b.sendCommand("Runtime.evaluate", `{"expression":%q}`, script).Result
	return result.Value + result.Description
}

func (b *headlessBrowser) waitForValue(expression, expected string) {
	b.Helper()
	deadline := time.Now().Add(valueTimeout)
	for {
		actual := b.evaluateExpression(expression)
		if actual == expected {
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("%s is %q, expected %q", expression, actual, expected)
		}
		time.Sleep(valuePollInterval)
	}
}

// waitForFrames returns once the page's pending events have run, and the compositor has its current layout.
func (b *headlessBrowser) waitForFrames() {
	const script = `(async () => { for (let count = 0; count < 3; count++) await new Promise(requestAnimationFrame) })()`
	b.sendCommand("Runtime.evaluate", `{"expression":%q,"awaitPromise":true}`, script)
}

// clickElement clicks near the top of an element, at widthFraction of its width.
func (b *headlessBrowser) clickElement(selector string, widthFraction float64) {
	const script = `(r => '"x":' + (r.x + r.width * %g) + ',"y":' + (r.y + 10))(all(%q)[0].getBoundingClientRect())`
	coordinates := b.evaluateExpression(fmt.Sprintf(script, widthFraction, selector))
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		b.sendCommand("Input.dispatchMouseEvent", `{"type":%q,"button":"left","clickCount":1,%s}`, event, coordinates)
	}
}

func (b *headlessBrowser) pressKeys(keys string) {
	for _, key := range keys {
		b.sendCommand("Input.dispatchKeyEvent", `{"type":"keyDown","key":"%c","text":"%[1]c"}`, key)
	}
}

func (b *headlessBrowser) pressNamedKey(key string) {
	b.sendCommand("Input.dispatchKeyEvent", `{"type":"keyDown","key":%q}`, key)
}

func (b *headlessBrowser) dragFinger(from, to image.Point) {
	const stepCount = 10
	b.waitForFrames() // the compositor decides what a touch scrolls
	b.sendCommand("Input.dispatchTouchEvent", `{"type":"touchStart","touchPoints":[{"x":%d,"y":%d}]}`, from.X, from.Y)
	for step := 1; step <= stepCount; step++ {
		point := from.Add(to.Sub(from).Mul(step).Div(stepCount))
		b.sendCommand("Input.dispatchTouchEvent", `{"type":"touchMove","touchPoints":[{"x":%d,"y":%d}]}`, point.X, point.Y)
		b.waitForFrames()
	}
	b.sendCommand("Input.dispatchTouchEvent", `{"type":"touchEnd","touchPoints":[]}`)
}
