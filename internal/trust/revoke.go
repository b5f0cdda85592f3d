package trust

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// RevokeRequests reverses GrantRequests.
func RevokeRequests(root string, requests []Request) error {
	for _, request := range requests {
		file, err := request.getMarkerPath(root)
		if err == nil {
			err = os.Remove(file)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot revoke trust for %s: %w", root, err)
		}
	}
	return nil
}
