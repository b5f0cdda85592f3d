package main

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"redline/internal/testpage"
)

const bashCompletionScript = "/usr/share/bash-completion/bash_completion"

func TestTabInBashCompletesAShot(t *testing.T) {
	if _, err := os.Stat(bashCompletionScript); err != nil {
		t.Skipf("bash-completion is not installed: %v", err)
	}
	for prefix, expected := range map[string]string{
		"check":        "checkout/payment",
		"home@p":       "home@phone+ios-18",
		"summer":       "summer sale",
		`summer\ s`:    "summer sale",
		"caf":          "café",
		"it":           "it's $(echo 5) `echo 6` & [more]",
		"captures/che": "captures/checkout/",
	} {
		t.Run(prefix, func(t *testing.T) {
			project := testpage.NewProject(t)
			project.WriteFile("captures/"+strings.TrimPrefix(expected, "captures/")+".png", nil)
			bash := exec.Command("bash", "--norc", "-i")
			// After Tab, Ctrl+A moves to the start of the line, so that it is printed instead of run.
			bash.Stdin = strings.NewReader("source " + bashCompletionScript + "; source <(redline completion bash)\n" +
				"redline approve " + prefix + "\t\x01printf '%s|' \n")
			bash.Dir = project.Dir
			bash.Env = append(os.Environ(), "HOME="+project.Dir, "INPUTRC=/dev/null", "LC_ALL=C.UTF-8", "TERM=dumb")
			bash.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // detaches it from the controlling terminal
			output, err := bash.Output()
			if string(output) != "redline|approve|"+expected+"|" {
				t.Errorf("the command line is %q, expected it to end with %q; error: %v", output, expected, err)
			}
		})
	}
}
