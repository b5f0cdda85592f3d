package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"redline/internal/testpage"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"redline": main, "shop": runShop})
}

// findBinary returns the copy of the test binary that TestMain has put first on the PATH, which runs main.
func findBinary(t *testing.T) testpage.Binary {
	path, err := exec.LookPath("redline")
	if err != nil {
		t.Fatal(err)
	}
	return testpage.Binary(path)
}

func TestScripts(t *testing.T) { testscript.Run(t, newScriptParams("testdata")) }

func TestCommandLineDoesNotImportFyne(t *testing.T) {
	dependencies, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(string(dependencies), "fyne") {
		t.Fatalf("the dependencies include Fyne:\n%s", dependencies)
	}
}
