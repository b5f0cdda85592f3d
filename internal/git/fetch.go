package git

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// FetchRequest says what to fetch.
type FetchRequest struct {
	// Remote is a remote's name, or a URL.
	Remote string
	// Refspecs name the only refs that are written.
	Refspecs []string
	// Prune deletes the destination refs whose sources the remote no longer has.
	Prune bool
	// OnProgress, if set, is called from another goroutine.
	OnProgress func(TransferProgress)
}

// Fetch downloads commits. It runs no hook, and changes neither the working tree nor FETCH_HEAD.
func (r Repo) Fetch(request FetchRequest) error {
	if !r.Exists() {
		return ErrNoRepository
	}
	if err := checkRemoteAddress(request.Remote); err != nil {
		return err
	}
	pruneOption := "--no-prune"
	if request.Prune {
		pruneOption = "--prune"
	}
	// An empty --refmap disables the configured refspecs, which in a mirror overwrite local branches.
	args := []string{"fetch", "--progress", pruneOption, "--no-tags", "--refmap=", "--no-recurse-submodules",
		"--no-write-fetch-head", "--no-auto-gc", "--", request.Remote}
	// Git reports the progress of a download only if it keeps the pack.
	return r.withSettings(Setting{"fetch.unpackLimit", "1"}).runTransfer(request.OnProgress, slices.Concat(args, request.Refspecs)...)
}

// FetchBranches updates the remote-tracking branches of every remote, even in a single-branch clone. A
// remote that fails does not stop the others.
func (r Repo) FetchBranches(onProgress func(TransferProgress)) error {
	names := r.Remotes().ListNames()
	if len(names) == 0 {
		return errors.New("this repository has no remote to fetch from")
	}
	var failures []error
	for _, name := range names {
		refspec := "+refs/heads/*:" + remoteRefPrefix + name + "/*"
		if err := r.Fetch(FetchRequest{Remote: name, Refspecs: []string{refspec}, Prune: true, OnProgress: onProgress}); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", name, err))
		}
	}
	return errors.Join(failures...)
}

// checkRemoteAddress refuses text that git or SSH could take as an option.
func checkRemoteAddress(address string) error {
	if address == "" || strings.HasPrefix(address, "-") {
		return newAddressError(address)
	}
	return nil
}

func newAddressError(address string) error {
	return fmt.Errorf("%q is not the address of a git repository", removeCredentials(address))
}
