// Package dom defines the DOM snapshot: the visible elements, text and styles of one screenshot.
package dom

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"redline/compare"
	"redline/compare/decode"
)

// FileExtension ends the name of a snapshot's file, in git and in a report.
const FileExtension = ".dom"

// GetSidecarPath returns the path of the snapshot beside the image at imagePath.
func GetSidecarPath(imagePath string) string {
	return strings.TrimSuffix(imagePath, path.Ext(imagePath)) + FileExtension
}

// The limits of one snapshot.
const (
	MaxElements   = 3000
	maxTextRuns   = 10_000
	maxTextLength = 100_000
	// MaxSize is in bytes, before compression.
	MaxSize = 16 << 20
)

const snapshotFormat = 1

// noElement is the index of an element that is not recorded.
const noElement = -1

// Snapshot describes one image. Its boxes are in that image's pixels.
type Snapshot struct {
	Format int `json:"format"`
	// Pixels identifies the image. The snapshot is ignored beside any other.
	Pixels decode.PixelHash `json:"pixels"`
	// CoversFrames is set if the text of frames is included, so that a secret in one would have been found.
	CoversFrames bool `json:"covers_frames,omitempty"`
	ShowsSecret  bool `json:"shows_secret,omitempty"`
	// Truncated is set if Texts ends at a limit.
	Truncated bool `json:"truncated,omitempty"`
	// Elements and Texts are in document order.
	Elements []Element `json:"elements"`
	Texts    []TextRun `json:"texts"`
	// Each row of Styles has a computed value for each of Properties.
	Properties []string   `json:"properties"`
	Styles     [][]string `json:"styles"`
	Rules      []Rule     `json:"rules,omitempty"`
}

// Element is a visible element, an ancestor of one, or the root of a subtree that the image does not show.
type Element struct {
	// Selector matches only this element. It is empty if that is not visible, or if it would reveal a secret.
	Selector string `json:"selector"`
	// Name is the tag with the first few classes, as in "td.total".
	Name string `json:"name"`
	// Digest is a hash of what an image, an SVG or a control shows besides text.
	Digest string      `json:"digest,omitempty"`
	Box    compare.Box `json:"box"`
	// Parent is the index of the nearest recorded ancestor, or -1. Style is an index into Styles.
	Parent int `json:"parent"`
	Style  int `json:"style"`
	// Clipped is set if an edge cuts off some of the element's box.
	Clipped bool `json:"clipped,omitempty"`
	// Rules are indexes into Snapshot.Rules, in ascending precedence.
	Rules []int `json:"rules,omitempty"`
}

// TextRun is the visible text of one text node or form control.
type TextRun struct {
	Text string `json:"text"`
	// Separator precedes Text: "", " " or "\n".
	Separator string      `json:"separator,omitempty"`
	Box       compare.Box `json:"box"`
	// Element is the index of the nearest recorded ancestor, or -1.
	Element int `json:"element"`
	// Clipped is set if an edge cuts off some of the node's text.
	Clipped bool `json:"clipped,omitempty"`
}

// Encode returns the snapshot's file: JSON, compressed with gzip.
func (s Snapshot) Encode() []byte {
	s.Format = snapshotFormat
	text, _ := json.Marshal(s) // every field can be encoded
	return compress(text)
}

func compress(text []byte) []byte {
	var encoded bytes.Buffer
	writer := gzip.NewWriter(&encoded)
	_, _ = writer.Write(text) // a buffer accepts every write
	_ = writer.Close()
	return encoded.Bytes()
}

// Decode parses a snapshot's file, and validates its indexes.
func Decode(encoded []byte) (Snapshot, error) {
	reader, err := gzip.NewReader(bytes.NewReader(encoded))
	if err != nil {
		return Snapshot{}, err
	}
	text, err := io.ReadAll(io.LimitReader(reader, MaxSize+1))
	if err != nil {
		return Snapshot{}, err
	}
	// Counting objects first bounds the memory that a file of empty ones would need.
	const maxObjectCount = 1 + 2*(MaxElements+maxTextRuns) + maxTextLength + maxRules + maxDeclarations
	if len(text) > MaxSize || bytes.Count(text, []byte("{")) > maxObjectCount {
		return Snapshot{}, errors.New("the DOM snapshot exceeds its size limits")
	}
	var snapshot Snapshot
	if err := json.Unmarshal(text, &snapshot); err != nil {
		return Snapshot{}, err
	}
	if snapshot.Format != snapshotFormat {
		return Snapshot{}, fmt.Errorf("the DOM snapshot has format %d, expected %d", snapshot.Format, snapshotFormat)
	}
	return snapshot, snapshot.validateIndexes()
}

func (s Snapshot) validateIndexes() error {
	isInvalidElement := func(index int) bool { return index < noElement || index >= len(s.Elements) }
	isInvalid := len(s.Elements) > MaxElements || len(s.Texts) > maxTextRuns ||
		slices.ContainsFunc(s.Texts, func(run TextRun) bool { return isInvalidElement(run.Element) }) ||
		slices.ContainsFunc(s.Styles, func(row []string) bool { return len(row) != len(s.Properties) })
	for i, element := range s.Elements {
		// A parent precedes its children, so the elements form no cycle.
		isInvalid = isInvalid || element.Parent < noElement || element.Parent >= i ||
			element.Style < 0 || element.Style >= len(s.Styles) || slices.ContainsFunc(element.Rules, s.isInvalidRule)
	}
	if isInvalid {
		return errors.New("the DOM snapshot has an index out of range")
	}
	return nil
}
