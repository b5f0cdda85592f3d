package assets

import _ "embed" // for the file below

// ReviewPage is the html/template of a finished review.
//
//go:embed review.html
var ReviewPage string
