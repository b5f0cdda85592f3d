package github_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"redline/internal/github"
	"redline/internal/testgithub"
	"redline/internal/testpage"
)

func TestATokenComesFromEachSourceAndOnlyForItsHost(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the programs that supply the tokens are shell scripts")
	}
	server := testgithub.NewServer(t)
	host := server.Repository.Host
	expectError := func(t *testing.T, expected error) {
		t.Helper()
		requestCount := server.CountAPIRequests()
		client, err := github.Connect(t.Context(), host)
		if !errors.Is(err, expected) || err == nil && client.Login != testgithub.Login {
			t.Fatalf("got %v, expected %v", err, expected)
		}
		if errors.Is(err, github.ErrNoToken) && server.CountAPIRequests() != requestCount {
			t.Fatal("a request was sent without a token for the host")
		}
	}
	installProgram := func(t *testing.T, name, script string) {
		path := filepath.Join(testgithub.IsolateCredentials(t), name)
		testpage.Project{TB: t}.RequireNoError(os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o777))
	}
	const helper = "!f() { echo username=dana; echo password=" + testgithub.Token + "; }; f"

	t.Run("environment", func(t *testing.T) {
		// gh answers with the variable for any host.
		installProgram(t, "gh", `echo "$GH_ENTERPRISE_TOKEN"`)
		t.Setenv("GITHUB_TOKEN", testgithub.Token)
		t.Setenv("GH_ENTERPRISE_TOKEN", testgithub.Token)
		expectError(t, github.ErrNoToken)
		t.Setenv("GH_HOST", string(host))
		expectError(t, nil)
	})
	t.Run("gh after an expired token", func(t *testing.T) {
		t.Setenv("GITHUB_SERVER_URL", string(host))
		t.Setenv("GITHUB_TOKEN", "expired")
		expectError(t, github.ErrTokenRefused)
		installProgram(t, "gh", fmt.Sprintf(`[ "$*" = "auth token --hostname %s" ] && echo %s`, host.Name(), testgithub.Token))
		t.Setenv("GITHUB_SERVER_URL", string(host))
		t.Setenv("GITHUB_TOKEN", "expired")
		expectError(t, nil)
	})
	t.Run("credential helper", func(t *testing.T) {
		testgithub.IsolateCredentials(t)
		project := testpage.NewProject(t)
		project.InitRepository()
		project.RunGit("config", "credential.helper", helper)
		t.Chdir(project.Dir)
		expectError(t, github.ErrNoToken)
		project.RequireNoError(exec.Command("git", "config", "--global", "credential."+string(host)+".helper", helper).Run())
		expectError(t, nil)
	})
	t.Run("keychain", func(t *testing.T) {
		saved := filepath.Join(t.TempDir(), "entry")
		installProgram(t, "redline-judge", fmt.Sprintf(`request=$(cat)
			case $request in
			*write-key*'"%[1]s"'*) echo "$request" | sed 's/.*"Key":\("[^"]*"\).*/{"Text":\1}/' > '%[2]s' ;;
			*remove-key*'"%[1]s"'*) rm '%[2]s' ;;
			esac
			cat '%[2]s' 2>/dev/null || echo {}`, host, saved))
		client, err := github.ConnectWithToken(t.Context(), host, " "+testgithub.Token+"\n")
		if err != nil || client.SaveToken(t.Context()) != nil {
			t.Fatalf("the token was not saved: %v", err)
		}
		expectError(t, nil)
		testpage.Project{TB: t}.RequireNoError(github.DeleteSavedToken(t.Context(), host))
		expectError(t, github.ErrNoToken)
	})
}

func TestFailuresAreExplainedWithoutTheToken(t *testing.T) {
	server := testgithub.NewServer(t)
	listReports := func(client *github.Client) error {
		_, err := client.IndexReports(t.Context(), server.Repository)
		return err
	}
	listPulls := func(client *github.Client) error {
		_, err := client.ListOpenPullRequests(t.Context(), server.Repository)
		return err
	}
	for fault, expected := range map[testgithub.Fault]string{
		testgithub.FaultExpiredToken:       "refused the token, which may have expired",
		testgithub.FaultForbidden:          "does not allow this with this token: Resource not accessible with [token]",
		testgithub.FaultRateLimit:          "rate of this account's requests; try again after ",
		testgithub.FaultSecondaryRateLimit: "rate of this account's requests; try again in a minute",
		testgithub.FaultUnavailable:        "answered with status 502",
		testgithub.FaultRedirect:           "it redirects to another address",
	} {
		for operation, call := range map[string]func(*github.Client) error{"artifacts": listReports, "OpenPullRequests": listPulls} {
			client, err := github.NewClient(t.Context(), server.Repository.Host, testgithub.Token)
			testpage.Project{TB: t}.RequireNoError(err)
			server.FailOnce(operation, fault)
			if err := call(client); err == nil || !strings.Contains(err.Error(), expected) {
				t.Errorf("%s gives %v, expected %q", operation, err, expected)
			}
		}
	}
	server.Disconnect()
	if _, err := github.NewClient(t.Context(), server.Repository.Host, testgithub.Token); !errors.Is(err, github.ErrUnreachable) {
		t.Errorf("got %v while offline", err)
	}
}
