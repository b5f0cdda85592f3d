package main

import (
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"redline/internal/testpage"
)

func TestModelScripts(t *testing.T) {
	provider := testpage.NewProvider(t)
	provider.SetResponder(testpage.NewVerdictResponder("PASS: Only a <b>counter</b> changed."))
	searchPath := testpage.BuildJudgeSearchPath(t, "")
	params := newScriptParams("testdata/model")
	params.Setup = func(env *testscript.Env) error {
		for name, value := range provider.Environment("anthropic") {
			env.Setenv(name, value)
		}
		env.Setenv("PATH", searchPath+env.Getenv("PATH"))
		env.Setenv("HOME", env.WorkDir)
		return nil
	}
	// "calls N" checks how many requests the provider has received.
	params.Cmds["calls"] = func(ts *testscript.TestScript, _ bool, args []string) {
		if actual := strconv.Itoa(len(provider.Calls())); actual != args[0] {
			ts.Fatalf("the provider received %s calls, expected %s", actual, args[0])
		}
	}
	testscript.Run(t, params)
}
