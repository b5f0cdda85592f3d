// Package trust records what the user has allowed each project to do. Grants are stored in the user's
// configuration directory, so that a project cannot supply its own.
package trust

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Request is one permission that a project needs, such as contacting an address or running a command.
type Request struct {
	// Action describes the permission, as in "Send Slack messages to".
	Action string
	// Target is the address or command, as the user may be shown it.
	Target string
	// Hidden is additional data that invalidates the grant when it changes. It may be a secret.
	Hidden string
}

// ListUngranted returns the requests that the project at an absolute path has not been granted.
func ListUngranted(root string, requests []Request) []Request {
	var missing []Request
	for _, request := range requests {
		file, err := request.getMarkerPath(root)
		if err == nil {
			_, err = os.Stat(file)
		}
		if err != nil && !slices.Contains(missing, request) {
			missing = append(missing, request)
		}
	}
	return missing
}

// GrantRequests records requests as allowed for the project at the absolute path root.
func GrantRequests(root string, requests []Request) error {
	for _, request := range requests {
		file, err := request.getMarkerPath(root)
		if err == nil {
			err = os.MkdirAll(filepath.Dir(file), 0o700)
		}
		if err == nil {
			err = os.WriteFile(file, []byte(root+"\n"), 0o600)
		}
		if err != nil {
			return fmt.Errorf("cannot record trust for %s: %w", root, err)
		}
	}
	return nil
}

// getMarkerPath returns the file that exists once r is granted. One file per request needs no lock, and
// its hashed name reveals no secret.
func (r Request) getMarkerPath(root string) (string, error) {
	dir, err := os.UserConfigDir()
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{root, r.Action, r.Target, r.Hidden}))
	return filepath.Join(dir, "redline", "trusted", fmt.Sprintf("%x", sum)), err
}
