//go:build !linux

package store

import "go.etcd.io/bbolt"

// releaseMappedPages does nothing, since macOS and Windows do not count clean mapped pages as a process's memory.
func releaseMappedPages(*bbolt.Tx) {}
