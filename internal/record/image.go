// Package record defines Redline's domain types. They are stored and exchanged as JSON, so their
// field tags and field order are part of the released formats.
package record

import (
	"crypto/sha256"
	"encoding/hex"
	"image"
)

// Hash is the SHA-256 of a file's bytes, in hexadecimal.
type Hash string

// HashBytes returns the hash of data.
func HashBytes(data []byte) Hash {
	sum := sha256.Sum256(data)
	return Hash(hex.EncodeToString(sum[:]))
}

// IsValid reports whether the hash is well formed, and therefore safe in a file name.
func (h Hash) IsValid() bool {
	raw, err := hex.DecodeString(string(h))
	return err == nil && len(raw) == sha256.Size
}

// Image is a stored image and the path that it was read from. Hash is empty if the file could not
// be read, and Width is 0 if it could not be decoded.
type Image struct {
	Path   string `json:"path"`
	Hash   Hash   `json:"sha256,omitempty"`
	Width  int    `json:"width,omitempty"`
	Height int    `json:"height,omitempty"`
}

// Size returns the width and height.
func (m Image) Size() image.Point { return image.Pt(m.Width, m.Height) }
