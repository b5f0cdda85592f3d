package git

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The reasons for which a remote refuses a push.
var (
	ErrNotFastForward = errors.New("the branch has commits that this one lacks")
	ErrPushDenied     = errors.New("the server refused the push")
)

// PushCommit makes commit the head of branch at remoteURL, if that is a fast-forward. It runs no hook.
func (r Repo) PushCommit(remoteURL, branch string, commit DetachedCommit) error {
	if err := checkRemoteAddress(remoteURL); err != nil {
		return err
	}
	err := r.pushLFSObjects(remoteURL, commit.lfsObjectIDs)
	if err == nil {
		refspec := string(commit.ID) + ":refs/heads/" + branch
		err = r.runTransfer(nil, "push", "--no-follow-tags", "--recurse-submodules=no", "--", remoteURL, refspec)
	}
	if err == nil {
		return nil
	}
	mentions := func(text string) bool { return strings.Contains(err.Error(), text) }
	switch {
	case mentions("[rejected]"):
		return ErrNotFastForward
	case slices.ContainsFunc([]string{"[remote rejected]", "error: 403"}, mentions):
		return fmt.Errorf("%w (%w)", ErrPushDenied, err)
	}
	return err
}

// pushLFSObjects does the work of the pre-push hook of Git LFS.
func (r Repo) pushLFSObjects(remoteURL string, objectIDs []string) error {
	// The limit keeps the command line within that of Windows.
	const maxObjectsPerPush = 200
	for chunk := range slices.Chunk(objectIDs, maxObjectsPerPush) {
		args := append([]string{"lfs", "push", "--object-id", remoteURL}, chunk...)
		if _, err := r.lfs().newDownloader().runCommand("", args...); err != nil {
			return err
		}
	}
	return nil
}

// UpdateRef points the ref fullName at commit. It runs no hook.
func (r Repo) UpdateRef(fullName string, commit Revision) error {
	_, err := r.withSettings(withoutHooks).runCommand("", "update-ref", fullName, string(commit))
	return err
}

// IsInRange reports whether commit is in the history of the ref fullName, and not in that of since.
func (r Repo) IsInRange(commit, since Revision, fullName string) bool {
	return slices.Contains(strings.Fields(r.readLine("rev-list", string(since)+".."+fullName, "--")), string(commit))
}
