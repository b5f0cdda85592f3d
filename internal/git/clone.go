package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// CloneRequest says what to clone.
type CloneRequest struct {
	URL string
	// ParentDirectory is absolute. The clone is made inside it, and named after URL.
	ParentDirectory string
	Settings        []Setting
	// OnProgress, if set, is called from another goroutine.
	OnProgress func(TransferProgress)
}

// Clone makes a clone without its submodules, and returns its directory. If that already holds a clone
// of the same URL, it is left as it is. A clone that fails or is cancelled leaves nothing behind.
func Clone(ctx context.Context, request CloneRequest) (string, error) {
	name, err := deriveCloneName(request.URL)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(request.ParentDirectory) {
		return "", fmt.Errorf("%q is not the full path of a directory", request.ParentDirectory)
	}
	directory := filepath.Join(request.ParentDirectory, name)
	if err := os.MkdirAll(request.ParentDirectory, 0o777); err != nil {
		return "", err
	}
	switch err := os.Mkdir(directory, 0o777); {
	case errors.Is(err, fs.ErrExist):
		return directory, Open(ctx, directory).checkIsCloneOf(request.URL)
	case err != nil:
		return "", err
	}
	// A relative core.hooksPath in the user's settings would name the clone's own files.
	hooks := Setting{"core.hooksPath", filepath.Join(directory, ".git", "hooks")}
	cloner := Open(ctx, request.ParentDirectory).withSettings(request.Settings...).withSettings(hooks)
	err = cloner.runTransfer(request.OnProgress, "clone", "--progress", "--no-recurse-submodules", "--origin", defaultRemote, "--", request.URL, directory)
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(directory))
	}
	return directory, nil
}

// deriveCloneName returns the last element of address, without ".git".
func deriveCloneName(address string) (string, error) {
	path := trimGitSuffix(address)
	name := path[strings.LastIndexAny(path, `/\:`)+1:]
	if !filepath.IsLocal(name) || strings.HasPrefix(name, ".git") || name == "." {
		return "", newAddressError(address)
	}
	return name, checkRemoteAddress(address)
}

func trimGitSuffix(address string) string {
	return strings.TrimRight(strings.TrimSuffix(strings.TrimRight(address, `/\`), ".git"), `/\`)
}

func (r Repo) checkIsCloneOf(address string) error {
	if r.findWorkTree() == r.Dir && trimGitSuffix(r.readLine("config", "remote."+defaultRemote+".url")) == trimGitSuffix(address) {
		return nil
	}
	return fmt.Errorf("%s already exists, and is not a clone of that repository; choose another directory", r.Dir)
}
