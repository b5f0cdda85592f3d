// Package typeset lays out and draws a line of text in any script. Fyne draws the runs of a line in logical
// order, which reverses the words of Arabic and Hebrew, and it prefers its own outdated emoji font to the
// system's. The package belongs to the UI goroutine.
package typeset

import (
	"bytes"
	"image/color"
	"image/draw"
	"io"
	"log"
	"strings"
	"sync"
	"unicode"

	"github.com/go-text/render"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"

	"redline/assets/fonts"
)

// firstComplexRune is the start of the Hebrew block. The Latin, Greek and Cyrillic blocks precede it.
const firstComplexRune = 0x0590

// IsComplex reports whether text has a right-to-left letter, an emoji or a script that the app's font lacks.
func IsComplex(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool {
		isPunctuationOrArrow := r >= '‐' && r <= '⇿'
		return r >= firstComplexRune && !isPunctuationOrArrow && !unicode.Is(unicode.Latin, r)
	})
}

// Typesetter shapes text with the app's font, and falls back to the system's fonts.
type Typesetter struct {
	loadFonts func() *fontscan.FontMap
	segmenter shaping.Segmenter
	shaper    shaping.HarfbuzzShaper
}

// The families under which the embedded fonts are registered.
const (
	textFamily  = "redline-text"
	emojiFamily = "redline-emoji"
)

var fontFamilies = []string{textFamily, "Apple Color Emoji", "Noto Color Emoji", emojiFamily, fontscan.SansSerif}

// New returns a Typesetter that scans the system's fonts on first use. emojiFont is for a system that has none.
func New(emojiFont []byte) *Typesetter {
	return &Typesetter{loadFonts: sync.OnceValue(func() *fontscan.FontMap {
		fontMap := fontscan.NewFontMap(log.New(io.Discard, "", 0))
		// A font that fails to load only leaves its characters to the next fallback.
		_ = fontMap.AddFont(bytes.NewReader(fonts.Regular), "regular", textFamily)
		_ = fontMap.AddFont(bytes.NewReader(fonts.SemiBold), "semibold", textFamily)
		_ = fontMap.AddFont(bytes.NewReader(emojiFont), "emoji", emojiFamily)
		_ = fontMap.UseSystemFonts("")
		return fontMap
	})}
}

// Line is shaped text.
type Line struct {
	// Width is in points.
	Width    float32
	fontSize float32
	// runs is ordered from left to right.
	runs []shaping.Output
}

// ShapeLine lays out text at fontSize points.
func (t *Typesetter) ShapeLine(text string, fontSize float32, bold bool) Line {
	line := Line{fontSize: fontSize}
	if text == "" {
		return line
	}
	query := fontscan.Query{Families: fontFamilies}
	if bold {
		query.Aspect.Weight = font.WeightSemibold
	}
	fontMap := t.loadFonts()
	fontMap.SetQuery(query)
	runes := []rune(text)
	paragraph := shaping.Input{Text: runes, RunEnd: len(runes), Size: fixed.Int26_6(fontSize * 64)}
	for _, input := range t.segmenter.Split(paragraph, fontMap) {
		run := t.shaper.Shape(input)
		line.runs = append(line.runs, run)
		line.Width += toPoints(run.Advance)
	}
	reorderRuns(line.runs, startsRightToLeft(text))
	return line
}

func toPoints(length fixed.Int26_6) float32 { return float32(length) / 64 }

// Draw draws the line from the left edge of destination. scale is in pixels per point, and baseline in pixels.
func (l Line) Draw(destination draw.Image, textColor color.Color, scale float32, baseline int) {
	renderer := render.Renderer{FontSize: l.fontSize, PixScale: scale, Color: textColor}
	left := float32(0)
	for _, run := range l.runs {
		renderer.DrawShapedRunAt(run, destination, int(left*scale+0.5), baseline)
		left += toPoints(run.Advance)
	}
}
