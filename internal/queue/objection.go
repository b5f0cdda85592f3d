package queue

import (
	"redline/internal/record"
	"redline/store"
)

// putItem stores an item's entry, and indexes its objection if it is rejected.
func putItem(tx *store.Tx, item Item) {
	tx.Queue(item.Scope).PutEntry(item.Shot, item.Entry)
	if item.Rejection != nil {
		tx.PutObjection(record.NewObjection(item.Result))
	}
}
