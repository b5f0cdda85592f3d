package store

import (
	"syscall"

	"go.etcd.io/bbolt"
)

// releaseMappedPages removes the database's pages from the process's resident set. The mapping is of
// a file, so it stays valid, and the next read of a page takes it from the page cache.
func releaseMappedPages(tx *bbolt.Tx) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, tx.DB().Info().Data, uintptr(tx.Size()), syscall.MADV_DONTNEED) // it is only advice
}
