package shot

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Variant is the browser, device or scale after a name's last "@". It is empty for a name with none.
type Variant string

// NoVariant is the label of the empty variant, in output and in user input.
const NoVariant = "default"

// ParseVariant parses a variant from user input, with an optional leading "@".
func ParseVariant(text string) Variant {
	text = strings.TrimPrefix(text, "@")
	if text == NoVariant {
		return ""
	}
	return Variant(norm.NFC.String(text))
}

// Label returns the display name of the variant.
func (v Variant) Label() string {
	if v == "" {
		return NoVariant
	}
	return string(v)
}

// OSVersion returns the OS version after the "+", if any.
func (v Variant) OSVersion() string {
	_, system, _ := strings.Cut(string(v), "+")
	return system
}
