package baseline

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"slices"

	"redline/compare"
	"redline/compare/raster"
	"redline/internal/record"
	"redline/store"
)

// PixelStates holds the hashes of two appearances of one box, in ascending order.
type PixelStates [2]record.Hash

// IgnoredChange is a box that may switch between two exact appearances, in either direction, as a caret does.
type IgnoredChange struct {
	// Box is in the baseline.
	Box    compare.Mask `json:"box"`
	States PixelStates  `json:"states"`
	Name   string       `json:"name,omitempty"`
}

// DecodedPair is the two images of a result.
type DecodedPair struct{ Baseline, Capture *raster.Image }

// DecodePair decodes the baseline and the capture of result.
func DecodePair(projectStore *store.Store, result record.Result) (DecodedPair, error) {
	baseline, baselineErr := projectStore.DecodeImage(result.Baseline)
	capture, captureErr := projectStore.DecodeImage(result.Capture)
	return DecodedPair{baseline, capture}, errors.Join(baselineErr, captureErr)
}

// ReadStates returns the appearances of box in the baseline and, where alignment maps it, in the capture.
// They are zero if the box was cut, or if it looks the same in both.
func (p DecodedPair) ReadStates(box compare.Mask, alignment compare.Result) PixelStates {
	before := box.Rect(p.Baseline.Size())
	after := before
	if alignment.Columns != nil {
		after = alignment.Columns.EncloseBox(before)
	}
	if after.Size() != before.Size() || !after.In(p.Capture.Bounds()) {
		return PixelStates{}
	}
	states := PixelStates{hashArea(p.Baseline, before), hashArea(p.Capture, after)}
	if states[0] == states[1] {
		return PixelStates{}
	}
	slices.Sort(states[:])
	return states
}

// hashArea returns the SHA-256 of the gamut's name and the rows of area. Seals store it, so it must not change.
func hashArea(source *raster.Image, area image.Rectangle) record.Hash {
	hash := sha256.New()
	gamutName, _ := source.Gamut().MarshalText() // it never fails
	hash.Write(gamutName)
	hash.Write(source.ConvertToGamut(source.Gamut()).Crop(area).Pix)
	return record.Hash(hex.EncodeToString(hash.Sum(nil)))
}

// IsScaled reports whether the images of result were compared at other sizes than their own.
func IsScaled(result record.Result) bool {
	settings := result.EffectiveSettings()
	return settings.Fit && result.Baseline.Width != result.Capture.Width ||
		settings.Size == compare.SizeScale && result.Baseline.Size() != result.Capture.Size()
}

// NewExactMask returns the mask that ignores only the change that result has in box, which is in its baseline.
func NewExactMask(projectStore *store.Store, result record.Result, box compare.Mask) (Mask, error) {
	switch {
	case result.Baseline.Width == 0 || result.Capture.Width == 0:
		return Mask{}, fmt.Errorf("%s has no change to ignore, because it has not been compared", result.Shot)
	case IsScaled(result):
		return Mask{}, fmt.Errorf("the images of %s are scaled for comparing, so no change in them is exact", result.Shot)
	}
	pair, err := DecodePair(projectStore, result)
	if err != nil {
		return Mask{}, err
	}
	mask := NewOwnMask(box)
	mask.States = pair.ReadStates(box, result.Result)
	if !mask.IsExact() {
		return Mask{}, fmt.Errorf("%v has no change that can be ignored exactly: its pixels are equal, or its size differs", box)
	}
	return mask, nil
}
