// Package assets holds the files that are built into Redline.
package assets

import (
	"embed"
	"io/fs"
)

// Version is Redline's. Both programs and every package take it from here.
const Version = "0.1.0"

// Icon is the app's icon, as a PNG.
//
//go:embed icon.png
var Icon []byte

//go:embed demo
var demo embed.FS

// Demo returns the sample project.
func Demo() fs.FS {
	files, _ := fs.Sub(demo, "demo") // fails only for an invalid path
	return files
}
