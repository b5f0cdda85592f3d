package boltcheck

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"go.etcd.io/bbolt"
)

const testPageSize = 1024

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openDatabase(t testing.TB, path string) *bbolt.DB {
	options := bbolt.Options{PageSize: testPageSize, NoSync: true, FreelistType: bbolt.FreelistMapType}
	db, err := bbolt.Open(path, 0o666, &options)
	requireNoError(t, err)
	db.AllocSize = 0
	return db
}

func validateBytes(data []byte) error { return Validate(bytes.NewReader(data), int64(len(data))) }

// mutateRandomly puts or deletes a range of keys, so that pages split, merge and overflow, and buckets move in and out of line.
func mutateRandomly(tx *bbolt.Tx, random *rand.Rand, keyCount int) error {
	bucket, err := tx.CreateBucketIfNotExists(fmt.Append(nil, "table", random.IntN(3)))
	if err == nil && random.IntN(5) == 0 {
		bucket, err = bucket.CreateBucketIfNotExists([]byte("nested"))
	}
	isDeletion := random.IntN(5) < 2
	first := random.IntN(keyCount) - keyCount/4
	last := first + random.IntN(keyCount)
	for index := max(first, 0); index <= last && err == nil; index++ {
		key := fmt.Appendf(nil, "%040d", index)
		switch {
		case isDeletion:
			err = bucket.Delete(key)
		case random.IntN(30) == 0:
			err = bucket.Put(key, make([]byte, 3*testPageSize))
		default:
			err = bucket.Put(key, make([]byte, random.IntN(60)))
		}
	}
	return err
}

func buildDatabase(t testing.TB) []byte {
	path := filepath.Join(t.TempDir(), "test.db")
	db := openDatabase(t, path)
	random := rand.New(rand.NewPCG(1, 2))
	for range 12 {
		requireNoError(t, db.Update(func(tx *bbolt.Tx) error { return mutateRandomly(tx, random, 40) }))
	}
	requireNoError(t, db.Update(func(tx *bbolt.Tx) error {
		inline, err := tx.CreateBucket([]byte("inline"))
		requireNoError(t, err)
		return inline.Put([]byte("key"), []byte("value"))
	}))
	requireNoError(t, db.Close())
	data, err := os.ReadFile(path)
	requireNoError(t, err)
	return data
}

func TestEveryFileThatBoltWritesIsValid(t *testing.T) {
	for seed := range uint64(4) {
		path := filepath.Join(t.TempDir(), "test.db")
		db := openDatabase(t, path)
		db.NoFreelistSync = seed == 3
		random := rand.New(rand.NewPCG(seed, 0))
		for step := range 150 {
			data, err := os.ReadFile(path)
			requireNoError(t, err)
			if err := validateBytes(data); err != nil {
				t.Fatalf("seed %d, step %d: %v", seed, step, err)
			}
			requireNoError(t, db.Update(func(tx *bbolt.Tx) error {
				return errors.Join(mutateRandomly(tx, random, 10<<(2*seed)), mutateRandomly(tx, random, 10<<(2*seed)))
			}))
		}
		requireNoError(t, db.Close())
	}
}

func TestOneTornMetaPageIsNotCorruption(t *testing.T) {
	valid := buildDatabase(t)
	for id := range metaPageCount {
		data := slices.Clone(valid)
		clear(data[id*testPageSize:][:testPageSize])
		requireNoError(t, validateBytes(data))
	}
}

// requireRejectedOrUsable checks the guarantee of Validate: bbolt can read and rewrite a file that it accepts.
func requireRejectedOrUsable(t *testing.T, path string, data []byte) (isRejected bool) {
	err := validateBytes(data)
	if errors.Is(err, ErrCorrupt) {
		return true
	}
	requireNoError(t, err)
	requireNoError(t, os.WriteFile(path, data, 0o666))
	db := openDatabase(t, path)
	requireNoError(t, db.Update(func(tx *bbolt.Tx) error { return tx.ForEach(rewriteBucket) }))
	requireNoError(t, db.Close())
	rewritten, err := os.ReadFile(path)
	requireNoError(t, err)
	requireNoError(t, validateBytes(rewritten))
	return false
}

func rewriteBucket(_ []byte, bucket *bbolt.Bucket) error {
	var keys [][]byte
	err := bucket.ForEach(func(key, _ []byte) error {
		keys = append(keys, key)
		return nil
	})
	for index, key := range keys {
		if nested := bucket.Bucket(key); nested != nil {
			err = errors.Join(err, rewriteBucket(key, nested))
		} else if index%3 == 0 {
			err = errors.Join(err, bucket.Delete(key))
		} else {
			err = errors.Join(err, bucket.Put(key, []byte("rewritten")))
		}
	}
	return err
}

func TestAFlippedByteIsRejectedOrHarmless(t *testing.T) {
	const trialCount = 1500
	valid := buildDatabase(t)
	path := filepath.Join(t.TempDir(), "test.db")
	random := rand.New(rand.NewPCG(3, 4))
	rejectedCount := 0
	for trial := range trialCount {
		offset := random.IntN(len(valid))
		if trial%4 != 0 {
			offset += random.IntN(pageHeaderSize+3*elementSize) - offset%testPageSize
		}
		data := slices.Clone(valid)
		data[offset] ^= byte(1 + random.IntN(255))
		if requireRejectedOrUsable(t, path, data) {
			rejectedCount++
		}
	}
	if rejectedCount < trialCount/10 {
		t.Fatalf("%d of %d flips were rejected", rejectedCount, trialCount)
	}
}

func FuzzValidate(f *testing.F) {
	valid := buildDatabase(f)
	path := filepath.Join(f.TempDir(), "test.db")
	f.Add(uint32(2*testPageSize+15), []byte{0x80}, uint32(0))
	f.Add(uint32(0), []byte{}, uint32(len(valid)/2))
	f.Fuzz(func(t *testing.T, offset uint32, patch []byte, truncation uint32) {
		data := slices.Clone(valid)
		copy(data[offset%uint32(len(data)):], patch)
		requireRejectedOrUsable(t, path, data[:len(data)-int(truncation%uint32(len(data)))])
	})
}
