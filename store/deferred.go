package store

import (
	"slices"
	"sync"
)

// maxWritesPerTransaction bounds the pages that bbolt holds in memory until it commits.
const maxWritesPerTransaction = 1024

// DeferredWrites collects the writes of one operation that can wait for its next transaction, such as
// cache entries. Each must be valid without the others. DeferWrite may be called from any goroutine.
type DeferredWrites struct {
	store  *Store
	mutex  sync.Mutex
	writes []func(*Tx)
}

// NewDeferredWrites returns an empty collection.
func (s *Store) NewDeferredWrites() *DeferredWrites { return &DeferredWrites{store: s} }

// DeferWrite adds a write.
func (d *DeferredWrites) DeferWrite(write func(*Tx)) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.writes = append(d.writes, write)
}

func (d *DeferredWrites) takeWrites() []func(*Tx) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	writes := d.writes
	d.writes = nil
	return writes
}

// UpdateWith makes the collected writes, and then write. The last of them share its transaction.
func (d *DeferredWrites) UpdateWith(write func(*Tx)) error {
	return d.runInBatches(append(d.takeWrites(), write))
}

// FlushWrites makes the collected writes. It opens no transaction if there are none.
func (d *DeferredWrites) FlushWrites() error { return d.runInBatches(d.takeWrites()) }

// runInBatches makes writes in order, in transactions of up to maxWritesPerTransaction.
func (d *DeferredWrites) runInBatches(writes []func(*Tx)) error {
	for batch := range slices.Chunk(writes, maxWritesPerTransaction) {
		err := d.store.Update(func(tx *Tx) {
			for _, write := range batch {
				write(tx)
			}
		})
		if err != nil {
			return err
		}
		clear(batch) // releases what the writes hold
	}
	return nil
}
