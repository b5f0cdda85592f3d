package main

import (
	"encoding/json"
	"errors"
	"flag"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"redline/internal/testpage"
)

const (
	awaitTimeout      = 20 * time.Second
	awaitPollInterval = 50 * time.Millisecond
)

// newScriptParams configures the scripts in directory with their own home directory and git identity.
func newScriptParams(directory string) testscript.Params {
	return testscript.Params{
		Dir: directory,
		Setup: func(env *testscript.Env) error {
			for _, name := range []string{"HOME", "USERPROFILE", "AppData", "LocalAppData"} {
				env.Setenv(name, env.WorkDir)
			}
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			gitConfig := "[user]\nname = Test User\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
			return os.WriteFile(filepath.Join(env.WorkDir, ".gitconfig"), []byte(gitConfig), 0o666)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"page":    writePage,
			"exits":   assertExitCode,
			"await":   waitForOutput,
			"json":    assertJSONValue,
			"setjson": setVariableFromJSON,
		},
	}
}

// writePage is "page FILE [FLAG...]", which writes a test page.
func writePage(ts *testscript.TestScript, _ bool, args []string) {
	var page testpage.Page
	flags := flag.NewFlagSet("page", flag.ContinueOnError)
	flags.StringVar(&page.Price, "price", "", "")
	flags.StringVar(&page.Clock, "clock", "", "")
	flags.IntVar(&page.Padding, "padding", 0, "")
	flags.IntVar(&page.Banner, "banner", 0, "")
	flags.IntVar(&page.SubpixelOffset, "drift", 0, "")
	flags.IntVar(&page.Rows, "rows", 0, "")
	truncate := flags.Bool("cut", false, "")
	ts.Check(flags.Parse(args[1:]))
	data := testpage.EncodePNG(page.Draw(), png.BestSpeed)
	if *truncate {
		data = data[:len(data)/2]
	}
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	ts.Check(os.WriteFile(path, data, 0o666))
}

// assertExitCode is "exits CODE COMMAND...", which runs a command that must exit with that code.
func assertExitCode(ts *testscript.TestScript, _ bool, args []string) {
	exitCode := 0
	err := ts.Exec(args[1], args[2:]...)
	if exitErr, isExitError := errors.AsType[*exec.ExitError](err); isExitError {
		exitCode = exitErr.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(exitCode) != args[0] {
		ts.Fatalf("the exit code is %d, expected %s", exitCode, args[0])
	}
}

// waitForOutput is "await TEXT COMMAND...", which repeats a command until it prints the text.
func waitForOutput(ts *testscript.TestScript, _ bool, args []string) {
	deadline := time.Now().Add(awaitTimeout)
	for time.Now().Before(deadline) {
		_ = ts.Exec(args[1], args[2:]...) // only the output matters
		if strings.Contains(ts.ReadFile("stdout"), args[0]) {
			return
		}
		time.Sleep(awaitPollInterval)
	}
	ts.Fatalf("%q did not appear within %v", args[0], awaitTimeout)
}

// assertJSONValue is "json PATH VALUE", which checks one value in the last command's output.
// PATH is a dot-separated list of keys and indexes.
func assertJSONValue(ts *testscript.TestScript, _ bool, args []string) {
	path, expected := args[0], args[1]
	if actual := readJSONValue(ts, path); actual != expected {
		ts.Fatalf("%s is %s, expected %s", path, actual, expected)
	}
}

// setVariableFromJSON is "setjson NAME PATH", which stores one value of the last command's output in $NAME.
func setVariableFromJSON(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], readJSONValue(ts, args[1]))
}

func readJSONValue(ts *testscript.TestScript, path string) string {
	value := json.RawMessage(ts.ReadFile("stdout"))
	for key := range strings.SplitSeq(path, ".") {
		index, err := strconv.Atoi(key)
		if err != nil {
			var object map[string]json.RawMessage
			ts.Check(json.Unmarshal(value, &object))
			value = object[key]
			continue
		}
		var array []json.RawMessage
		ts.Check(json.Unmarshal(value, &array))
		if index >= len(array) {
			ts.Fatalf("%s: index %d is outside an array of length %d", path, index, len(array))
		}
		value = array[index]
	}
	return strings.Trim(string(value), `"`)
}
