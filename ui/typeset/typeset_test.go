package typeset

import (
	"image"
	"image/color"
	"slices"
	"testing"
)

func TestRunsAreInVisualOrder(t *testing.T) {
	typesetter := New(nil)
	for text, expected := range map[string][]rune{
		"صفحة home":    {'h', 'ص'},
		"home صفحة":    {'h', 'ص'},
		"דף 2":         {'2', 'ד'},
		"a/דף-صفحة/b":  {'a', 'ص', 'ד', 'b'},
		"דף/home/صفحة": {'ص', 'h', 'ד'},
	} {
		runes := []rune(text)
		var actual []rune
		for _, run := range typesetter.ShapeLine(text, 13, false).runs {
			for _, r := range runes[run.Runes.Offset:][:run.Runes.Count] {
				if slices.Contains(expected, r) {
					actual = append(actual, r)
				}
			}
		}
		if !slices.Equal(actual, expected) {
			t.Errorf("%q is drawn in the order %q, expected %q", text, actual, expected)
		}
	}
}

func TestALineIsDrawnWithinItsWidth(t *testing.T) {
	const scale = 2
	line := New(nil).ShapeLine("home דף H", 13, true)
	pixels := image.NewAlpha(image.Rect(0, 0, 400, 40))
	line.Draw(pixels, color.Black, scale, 30)
	right := 0
	for index, alpha := range pixels.Pix {
		if alpha > 0 {
			right = max(right, index%pixels.Stride)
		}
	}
	if expected := int(line.Width * scale); right > expected || right < expected-6 {
		t.Errorf("the last painted column is %d, expected about %d", right, expected)
	}
}

func TestOnlyOtherScriptsAndEmojiAreComplex(t *testing.T) {
	for text, expected := range map[string]bool{"Việt… “a” → 3 × 4": false, "Главная": false, "設定": true, "דף": true, "a👍": true} {
		if actual := IsComplex(text); actual != expected {
			t.Errorf("IsComplex(%q) is %t", text, actual)
		}
	}
}

func TestAJoinedEmojiIsOneGrapheme(t *testing.T) {
	expected := []string{"a", "👩\u200d💻", "e\u0301", "🇯🇵"}
	if actual := SplitGraphemes("a👩\u200d💻e\u0301🇯🇵"); !slices.Equal(actual, expected) {
		t.Errorf("the graphemes are %q, expected %q", actual, expected)
	}
}
