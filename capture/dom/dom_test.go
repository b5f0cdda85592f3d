package dom

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"redline/compare"
)

// newSnapshot lays out lines in a grid of 10 × 20 px characters. A "|" ends a run, and a "~" marks one as clipped.
func newSnapshot(lines ...string) (snapshot Snapshot) {
	for row, line := range lines {
		column := 0
		for text := range strings.SplitSeq(line, "|") {
			text, isClipped := strings.CutSuffix(text, "~")
			box := compare.Box{X: 10 * column, Y: 20 * row, Width: 10 * len(text), Height: 22}
			snapshot.Texts = append(snapshot.Texts, TextRun{Text: text, Box: box, Element: noElement, Clipped: isClipped})
			column += len(text)
		}
	}
	return snapshot
}

func TestTextIsComparedByPosition(t *testing.T) {
	for name, test := range map[string]struct{ before, after, expected string }{
		"punctuation":  {"Total|1,000", "Total|1.000", "1,000>1.000;"},
		"other markup": {"$49.00\nnext", "$|49|.00\nnext", ""},
		"swapped rows": {"48\n49", "49\n48", "48>49;49>48;"},
		"added":        {"End", "End|.", ">.;"},
		"removed":      {"End|.", "End", ".>;"},
		"cut later":    {"Long te~", "Long tex~", ""},
		"cut and edit": {"Long te~", "Lung te~", "Long te>Lung te;"},
	} {
		var actual []string
		for _, change := range FindTextChanges(newSnapshot(strings.Split(test.before, "\n")...), newSnapshot(strings.Split(test.after, "\n")...), nil) {
			actual = append(actual, fmt.Sprintf("%s>%s;", change.Before, change.After))
		}
		if strings.Join(actual, "") != test.expected {
			t.Errorf("%s: got %q, expected %q", name, actual, test.expected)
		}
	}
}

func TestDecodeRejectsDamagedSnapshots(t *testing.T) {
	valid := newSnapshot("a|b")
	valid.Format = snapshotFormat
	encoded := valid.Encode()
	if decoded, err := Decode(encoded); err != nil || !reflect.DeepEqual(decoded, valid) {
		t.Errorf("got %+v (error: %v), expected %+v", decoded, err, valid)
	}
	for name, data := range map[string][]byte{
		"empty":     nil,
		"truncated": encoded[:len(encoded)-4],
		"index":     Snapshot{Texts: []TextRun{{Element: 1}}}.Encode(),
		"oversized": Snapshot{Properties: []string{strings.Repeat("a", MaxSize)}}.Encode(),
	} {
		if _, err := Decode(data); err == nil {
			t.Errorf("%s: got no error", name)
		}
	}
}

// FuzzDecode mutates the JSON, since mutations of the compressed bytes would only fail the checksum.
func FuzzDecode(f *testing.F) {
	f.Add(`{"format": 1, "elements": [{"parent": -1}], "styles": [[]], "texts": [{"text": "a", "box": {"width": 9, "height": 9}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		snapshot, err := Decode(compress([]byte(text)))
		if err != nil {
			return
		}
		FindTextChanges(snapshot, newSnapshot("a"), nil)
		if _, err := Decode(snapshot.Encode()); err != nil {
			t.Errorf("a decoded snapshot cannot be decoded again: %v", err)
		}
	})
}
