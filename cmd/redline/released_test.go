package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"redline/internal/config"
	"redline/internal/notify"
	"redline/internal/testpage"
	"redline/internal/trust"
)

// Commit 018aba0, the first release, wrote the fixtures in releasedDirectory. Never regenerate them.
// Its command line wrote most data; its Go API wrote what only the app can: approvals by signature,
// rejections with a region, model settings and trust markers. Each archive holds:
//
//	project/   the project, with its git repository and modification times
//	expected/  the release's output for runs, runs N, baselines list and log, with --json
//	images/    reference copies of the images that a script expects a decision to write
//
// model.zip also holds the user's settings and three reports, without their report.html.
const releasedDirectory = "testdata/released"

func TestReleasedDataKeepsItsMeaning(t *testing.T) {
	provider := testpage.NewProvider(t)
	t.Cleanup(func() {
		if callCount := len(provider.Calls()); callCount != 0 {
			t.Errorf("the provider received %d calls, expected 0", callCount)
		}
	})
	params := newScriptParams(releasedDirectory)
	setUpGit := params.Setup
	params.Setup = func(env *testscript.Env) error {
		configDirectory := filepath.Join(env.WorkDir, "Library", "Application Support")
		if runtime.GOOS != "darwin" {
			configDirectory = filepath.Join(env.WorkDir, "config")
		}
		env.Setenv("XDG_CONFIG_HOME", configDirectory)
		env.Setenv("AppData", configDirectory)
		env.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
		env.Setenv("MONTH", time.Now().UTC().Format("2006-01"))
		env.Setenv("PROVIDER_URL", provider.URL+"/v1")
		return setUpGit(env)
	}
	params.Cmds["extract-fixture"] = extractReleasedFixture
	params.Cmds["assert-released-json"] = assertReleasedJSON
	params.Cmds["append-byte"] = appendTrailingByte
	testscript.Run(t, params)
}

// appendTrailingByte is "append-byte FILE...", which changes each image's bytes but not its pixels.
func appendTrailingByte(ts *testscript.TestScript, _ bool, paths []string) {
	for _, path := range paths {
		ts.Check(os.WriteFile(ts.MkAbs(path), []byte(ts.ReadFile(path)+"\x00"), 0o666))
	}
}

// extractReleasedFixture is "extract-fixture NAME", which extracts NAME.zip into the script's work directory.
func extractReleasedFixture(ts *testscript.TestScript, _ bool, args []string) {
	archive, err := zip.OpenReader(filepath.Join(releasedDirectory, args[0]+".zip"))
	ts.Check(err)
	defer func() { _ = archive.Close() }()
	workDirectory := ts.Getenv("WORK")
	ts.Check(os.CopyFS(workDirectory, archive))
	// Modification times decide whether a capture predates its baseline.
	for _, file := range archive.File {
		ts.Check(os.Chtimes(filepath.Join(workDirectory, file.Name), file.Modified, file.Modified))
	}
}

// assertReleasedJSON is "assert-released-json [PATH...]", which repeats each command whose output the
// fixture holds, and requires every field and value of that output, except at the given JSON paths.
func assertReleasedJSON(ts *testscript.TestScript, _ bool, exemptPaths []string) {
	expectedDirectory := filepath.Join(ts.Getenv("WORK"), "expected")
	entries, err := os.ReadDir(expectedDirectory)
	ts.Check(err)
	var differences []string
	for _, entry := range entries {
		command := strings.TrimSuffix(entry.Name(), ".json")
		command = strings.NewReplacer("run-", "runs ", "baselines", "baselines list").Replace(command)
		// The exit code of "runs N" follows the run's verdict, which is compared below.
		_ = ts.Exec("redline", append(strings.Fields(command), "--json")...)
		var expected, actual any
		ts.Check(json.Unmarshal([]byte(ts.ReadFile(filepath.Join(expectedDirectory, entry.Name()))), &expected))
		ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &actual))
		differences = append(differences, listJSONDifferences(command+": ", expected, actual)...)
	}
	for _, path := range exemptPaths {
		differences = slices.DeleteFunc(differences, func(difference string) bool {
			return strings.HasPrefix(difference, path+" is ")
		})
	}
	if len(differences) > 0 {
		ts.Fatalf("the output differs from the release's:\n%s", strings.Join(differences, "\n"))
	}
}

// listJSONDifferences describes each value of expected that actual lacks. Objects in actual may have more fields.
func listJSONDifferences(path string, expected, actual any) []string {
	var differences []string
	switch expected := expected.(type) {
	case map[string]any:
		object, isObject := actual.(map[string]any)
		if !isObject {
			return []string{fmt.Sprintf("%s is %v, expected an object", path, actual)}
		}
		for _, key := range slices.Sorted(maps.Keys(expected)) {
			value, found := object[key]
			if !found {
				differences = append(differences, fmt.Sprintf("%s.%s is missing, expected %v", path, key, expected[key]))
				continue
			}
			differences = append(differences, listJSONDifferences(path+"."+key, expected[key], value)...)
		}
	case []any:
		array, isArray := actual.([]any)
		if !isArray || len(array) != len(expected) {
			return []string{fmt.Sprintf("%s is %v, expected an array of length %d", path, actual, len(expected))}
		}
		for index, value := range expected {
			differences = append(differences, listJSONDifferences(fmt.Sprintf("%s[%d]", path, index), value, array[index])...)
		}
	default:
		if expected != actual {
			return []string{fmt.Sprintf("%s is %#v, expected %#v", path, actual, expected)}
		}
	}
	return differences
}

// Only the app reads trust in webhooks, and a marker's name hashes the project's absolute path, so this
// test calls the packages. The release granted these two webhooks to "/project". Nothing is sent.
func TestReleasedTrustMarkersStillGrantWebhooks(t *testing.T) {
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(variable, t.TempDir())
	}
	t.Setenv("WEBHOOK_SECRET", "secret")
	t.Setenv("SLACK_URL", "https://slack.example.com/services/token")
	configDirectory, err := os.UserConfigDir()
	if err != nil {
		t.Fatal(err)
	}
	err = os.CopyFS(filepath.Join(configDirectory, "redline", "trusted"), os.DirFS(releasedDirectory+"/trusted"))
	if err != nil {
		t.Fatal(err)
	}
	requests := notify.Requests([]config.Webhook{
		{URL: "https://ci.example.com/redline", SecretEnv: "WEBHOOK_SECRET", Format: config.WebhookJSON},
		{URLEnv: "SLACK_URL", Format: config.WebhookSlack},
	})
	if missing := trust.ListUngranted("/project", requests); len(missing) != 0 {
		t.Errorf("/project lacks trust for %q, expected none missing", missing)
	}
	if missing := trust.ListUngranted("/other", requests); len(missing) != 2 {
		t.Errorf("/other lacks trust for %q, expected both webhooks", missing)
	}
}
