package baseline

import (
	"bytes"
	"errors"
	"testing"

	"redline/compare"
	"redline/internal/record"
	"redline/store"
)

func TestASealOfANewerFormatIsRefused(t *testing.T) {
	_, err := ParseSeal([]byte(`{"format": 2, "masks": {"later": true}}`))
	if !errors.Is(err, store.ErrNewerFormat) {
		t.Fatalf("ParseSeal returned %v, expected ErrNewerFormat", err)
	}
}

func FuzzParseSeal(f *testing.F) {
	mask, _ := compare.ParseMask("1,2,3%,4")
	f.Add(Seal{Hash: record.HashBytes(nil), Masks: []compare.Mask{mask}, Approval: &record.Approval{Note: "<ok>"}}.Text())
	f.Fuzz(func(t *testing.T, text []byte) {
		seal, err := ParseSeal(text)
		if err != nil {
			return
		}
		reparsed, err := ParseSeal(seal.Text())
		if err != nil || !bytes.Equal(reparsed.Text(), seal.Text()) || !reparsed.HasIntactMasks() {
			t.Fatalf("%s parses as %s, with error %v", seal.Text(), reparsed.Text(), err)
		}
	})
}
