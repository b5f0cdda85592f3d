package store

import (
	"errors"
	"os"
	"sync"

	"redline/internal/filestat"
	"redline/store/boltcheck"
)

// validationCache remembers the state in which the database file was last known to be valid, so that
// a process validates it once, and again only after something else has written it. It is not stored,
// because a failing disk changes no stamp. Callers hold the database lock.
type validationCache struct {
	mutex      sync.Mutex
	validStamp filestat.Stamp
}

// validate returns errDamaged if the page structure of the file at path is corrupt.
func (c *validationCache) validate(path string) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	current, err := filestat.ReadStamp(path)
	if err != nil || current == c.validStamp {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	err = boltcheck.Validate(file, current.Size)
	if errors.Is(err, boltcheck.ErrCorrupt) {
		return errDamaged
	}
	if err == nil {
		c.validStamp = current
	}
	return err
}

// recordWrite marks the file at path as valid after a commit to a valid file.
func (c *validationCache) recordWrite(path string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.validStamp, _ = filestat.ReadStamp(path) // after a failure, the next transaction validates
}

func (c *validationCache) invalidate() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.validStamp = filestat.Stamp{}
}
