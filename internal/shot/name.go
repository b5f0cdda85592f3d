// Package shot defines the names of screenshots and of their variants.
package shot

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// Name identifies a shot by its path and variant, such as "checkout/payment@iphone-15+ios-18".
type Name string

var imageExtensions = []string{".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff"}

// ListImageExtensions returns the extensions of the supported image formats, such as ".png".
func ListImageExtensions() []string { return slices.Clone(imageExtensions) }

// IsImage reports whether file has the extension of a supported image format.
func IsImage(file string) bool {
	return slices.Contains(imageExtensions, strings.ToLower(path.Ext(file)))
}

// NormalizeName returns text in Unicode normalization form C, because macOS and Linux encode accents in file
// names differently. Invalid UTF-8 becomes U+FFFD, as it does in stored JSON.
func NormalizeName(text string) Name {
	return Name(norm.NFC.String(strings.ToValidUTF8(text, string(unicode.ReplacementChar))))
}

// FromPath returns the shot name for the slash-separated path file.
func FromPath(file string) Name {
	if IsImage(file) {
		file = strings.TrimSuffix(file, path.Ext(file))
	}
	return NormalizeName(file)
}

// maxBaseNameBytes reserves space for a seal's ".json" in the 255 bytes that file systems allow.
const maxBaseNameBytes = 250

// Validate rejects a name that is not a valid, visible path inside its directory.
func (n Name) Validate() error {
	text := string(n)
	if !fs.ValidPath(text) || strings.HasPrefix(text, ".") || strings.Contains(text, "/.") || strings.Contains(text, `\`) {
		return fmt.Errorf("%q is not a shot name: a name is a path inside the project, such as checkout/payment", text)
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("%q is not a shot name: it contains a control character", text)
	}
	if strings.ContainsRune(text, unicode.ReplacementChar) {
		return fmt.Errorf("%q is not a shot name: it is not valid UTF-8; rename the file", text)
	}
	if len(path.Base(text)) > maxBaseNameBytes {
		return fmt.Errorf("%q is too long for a shot name: excluding its directories, a name can have %d bytes", text, maxBaseNameBytes)
	}
	return nil
}

// FoldCase returns a key that is equal for names that may collide on a case-insensitive file system.
func (n Name) FoldCase() string {
	// Converting to uppercase first unifies letters that have two lowercase forms, such as σ and ς.
	return strings.ReplaceAll(strings.ToLower(strings.ToUpper(string(n))), "ß", "ss")
}

// SplitVariant separates a name from its variant.
func (n Name) SplitVariant() (Name, Variant) {
	index := strings.LastIndexByte(string(n), '@')
	if index <= strings.LastIndexByte(string(n), '/')+1 {
		return n, ""
	}
	return n[:index], Variant(n[index+1:])
}

// Variant returns the part after the last "@".
func (n Name) Variant() Variant {
	_, variant := n.SplitVariant()
	return variant
}

// WithVariant returns n with its variant replaced by variant.
func (n Name) WithVariant(variant Variant) Name {
	base, _ := n.SplitVariant()
	if variant == "" {
		return base
	}
	return base + "@" + Name(variant)
}

// Directory returns the directory part of n, or "".
func (n Name) Directory() string {
	directory, _ := path.Split(string(n))
	return strings.TrimSuffix(directory, "/")
}

// IsInDirectory reports whether the shot is under directory, at any depth. It is false if directory is empty.
func (n Name) IsInDirectory(directory string) bool {
	return strings.HasPrefix(string(n), directory+"/")
}

// EscapeGlob escapes the glob metacharacters in text, so that it matches only itself.
func EscapeGlob(text string) string {
	return strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(text)
}

// BaseName returns the name without its directory and variant.
func (n Name) BaseName() string { return path.Base(string(n.WithVariant(""))) }

// MatchesPattern reports whether pattern matches the shot as a name, a directory or a glob, with or without
// the variant.
func (n Name) MatchesPattern(pattern string) bool {
	pattern = strings.TrimSuffix(string(FromPath(pattern)), "/")
	full := string(n)
	base := string(n.WithVariant(""))
	return pattern == full || pattern == base || n.IsInDirectory(pattern) ||
		doublestar.MatchUnvalidated(pattern, full) || doublestar.MatchUnvalidated(pattern, base)
}
