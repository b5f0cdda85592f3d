// Package fonts holds Inter, the app's typeface. LICENSE.txt has its terms.
package fonts

import _ "embed" // for the font files

// Regular is the text weight.
//
//go:embed Inter-Regular.otf
var Regular []byte

// SemiBold is the weight of titles and buttons.
//
//go:embed Inter-SemiBold.otf
var SemiBold []byte
