package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// table is a bucket of JSON records of one type.
type table[T any] string

var formats = table[int]("format")

const formatKey = "database"

// bbolt leaves a split page half empty, which doubles the memory and the file space of a bulk write.
const (
	minBulkRecordCount = 64
	bulkFillPercent    = 0.95
)

func (t table[T]) openBucket(tx *Tx) *bbolt.Bucket {
	if tx.bolt == nil {
		return nil
	}
	if !tx.bolt.Writable() {
		return tx.bolt.Bucket([]byte(t))
	}
	bucket, err := tx.bolt.CreateBucketIfNotExists([]byte(t))
	tx.recordError(err)
	return bucket
}

func (t table[T]) decode(tx *Tx, raw []byte) (value T) {
	if json.Unmarshal(raw, &value) != nil {
		tx.recordError(errDamaged)
	}
	return value
}

func (t table[T]) getRaw(tx *Tx, key string) []byte {
	if raw, found := tx.pendingPuts[string(t)][key]; found {
		return raw
	}
	if bucket := t.openBucket(tx); bucket != nil {
		return tx.countRead(bucket.Get([]byte(key)))
	}
	return nil
}

func (t table[T]) get(tx *Tx, key string) (value T, found bool) {
	if raw := t.getRaw(tx, key); raw != nil {
		return t.decode(tx, raw), true
	}
	return value, false
}

func (t table[T]) put(tx *Tx, key string, value T) {
	raw, err := json.Marshal(value)
	tx.recordError(err)
	t.putRaw(tx, key, raw)
}

// putRaw leaves an equal record alone, so that its page is not written again.
func (t table[T]) putRaw(tx *Tx, key string, raw []byte) {
	if tx.bolt == nil || bytes.Equal(t.getRaw(tx, key), raw) {
		return
	}
	if tx.pendingPuts[string(t)] == nil {
		tx.pendingPuts[string(t)] = map[string][]byte{}
	}
	tx.pendingPuts[string(t)][key] = raw
}

// flush writes in key order. bbolt splits no page until it commits, so any other order takes quadratic time.
func (t table[T]) flush(tx *Tx) *bbolt.Bucket {
	bucket := t.openBucket(tx)
	records := tx.pendingPuts[string(t)]
	if bucket != nil && len(records) >= minBulkRecordCount {
		bucket.FillPercent = bulkFillPercent
	}
	for _, key := range slices.Sorted(maps.Keys(records)) {
		if bucket == nil {
			tx.recordError(bolterrors.ErrTxNotWritable)
		} else {
			tx.recordError(bucket.Put([]byte(key), tx.countRead(records[key])))
		}
	}
	delete(tx.pendingPuts, string(t))
	return bucket
}

func (tx *Tx) flushAll() {
	for name := range tx.pendingPuts {
		table[json.RawMessage](name).flush(tx)
	}
}

func (t table[T]) remove(tx *Tx, key string) {
	delete(tx.pendingPuts[string(t)], key)
	if bucket := t.openBucket(tx); bucket != nil {
		tx.recordError(bucket.Delete([]byte(key)))
	}
}

func (t table[T]) lastSequence(tx *Tx) uint64 {
	if bucket := t.openBucket(tx); bucket != nil {
		return bucket.Sequence()
	}
	return 0
}

func (t table[T]) nextSequence(tx *Tx) uint64 {
	bucket := t.openBucket(tx)
	if bucket == nil {
		return 0
	}
	id, err := bucket.NextSequence()
	tx.recordError(err)
	return id
}

// scan visits the records whose keys start with a prefix, in key order. It must not change the table.
func (t table[T]) scan(tx *Tx, prefix string, visit func(key string, value T)) {
	t.scanRaw(tx, prefix, func(key, raw []byte) { visit(string(key), t.decode(tx, raw)) })
}

// scanRaw is scan without decoding. The bytes last only as long as the transaction.
func (t table[T]) scanRaw(tx *Tx, prefix string, visit func(key, raw []byte)) {
	bucket := t.flush(tx)
	if bucket == nil {
		return
	}
	cursor := bucket.Cursor()
	for key, raw := cursor.Seek([]byte(prefix)); key != nil && bytes.HasPrefix(key, []byte(prefix)); key, raw = cursor.Next() {
		visit(key, tx.countRead(raw))
	}
}

// listNewest returns up to limit records from the end of the table, last first; all if limit is 0.
func (t table[T]) listNewest(tx *Tx, limit int) []T {
	values := []T{}
	for value := range t.iterateBackward(tx) {
		values = append(values, value)
		if len(values) == limit {
			break
		}
	}
	return values
}

// iterateBackward yields the table's records in descending key order. The table must not change meanwhile.
func (t table[T]) iterateBackward(tx *Tx) iter.Seq[T] {
	return func(yield func(T) bool) {
		bucket := t.flush(tx)
		if bucket == nil {
			return
		}
		cursor := bucket.Cursor()
		for key, raw := cursor.Last(); key != nil; key, raw = cursor.Prev() {
			if !yield(t.decode(tx, tx.countRead(raw))) {
				return
			}
		}
	}
}

// encodeID turns a number into a key that sorts as the number does.
func encodeID[T ~uint64](id T) string { return fmt.Sprintf("%016x", uint64(id)) }

// forEachRecord visits every record of every table, undecoded. The bytes last only as long as the transaction.
func (tx *Tx) forEachRecord(visit func(table string, key, raw []byte)) {
	if tx.bolt == nil {
		return
	}
	tx.flushAll()
	tx.recordError(tx.bolt.ForEach(func(name []byte, bucket *bbolt.Bucket) error {
		if bucket == nil || len(name) > bbolt.MaxKeySize {
			return errDamaged
		}
		table := string(name)
		return bucket.ForEach(func(key, raw []byte) error {
			visit(table, key, tx.countRead(raw))
			return tx.err
		})
	}))
}
