package git

import (
	"errors"
	"fmt"
	"strings"
)

var (
	errSignInRequired = errors.New("the server asks for a sign-in that git does not have; check the address, or sign in once with your git client")
	errNoCommits      = errors.New("this branch has no commits yet")
	errUnmergedFiles  = errors.New("some files still have merge conflicts; resolve them first")
	errNotFetched     = errors.New("that version is in Git LFS, and not on this machine; run `git lfs fetch --all`")
)

// knownFailures maps a substring of git's output, in the C locale, to an error that gives the remedy.
var knownFailures = []struct {
	substring string
	err       error
}{
	{"tell me who you are", errors.New("git does not know your name and email yet; set user.name and user.email in your git settings")},
	{"index.lock", errors.New("another git program is working in this repository; try again when it has finished")},
	{"during a merge", errors.New("a merge is in progress, and git commits a merge only as a whole; finish it in your git client")},
	{"unmerged files", errUnmergedFiles},
	{"failed to sign", errors.New("git could not sign the commit; unlock your signing key and try again")},
	{"are ignored by", errors.New("a .gitignore file excludes these files, so git will not commit them")},
	{"Error downloading object", errNotFetched},
	{"terminal prompts disabled", errSignInRequired},
	{"Authentication failed", errSignInRequired},
	{"Permission denied (publickey", errSignInRequired},
	{"Could not resolve host", errors.New("the server's name was not found; check the address and the network connection")},
	{"dubious ownership", errors.New("git does not trust this directory, because another user owns it")},
}

// translateError returns the error for a failed git subcommand, given its output.
func translateError(subcommand, output string) error {
	for _, failure := range knownFailures {
		if strings.Contains(output, failure.substring) {
			return failure.err
		}
	}
	if subcommand == "commit" {
		return fmt.Errorf("git or one of its hooks refused the commit: %s", output)
	}
	return fmt.Errorf("git %s: %s", subcommand, strings.TrimPrefix(output, "fatal: "))
}
