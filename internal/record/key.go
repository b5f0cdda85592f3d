package record

import (
	"bytes"
	"encoding/json"
)

// KeyLength is the number of hexadecimal digits in a Key.
const KeyLength = 32

// Key identifies a record by its content, so that a record that recurs in many runs is stored once.
type Key string

// ComputeKey returns the key of value.
func ComputeKey[T any](value T) Key {
	key, _ := EncodeWithKey(value)
	return key
}

// EncodeWithKey returns the key of value, and the JSON that it is the hash of.
func EncodeWithKey[T any](value T) (Key, []byte) {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // every record type can be encoded
	}
	return Key(HashBytes(encoded)[:KeyLength]), encoded
}

// EncodeIndented returns value as JSON for a file that people read in code review.
func EncodeIndented[T any](value T) []byte {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // every record type can be encoded
	}
	return buffer.Bytes()
}
