package decode

import (
	"bytes"
	"fmt"

	"github.com/kovidgoyal/imaging/prism/meta/autometa"
	"github.com/kovidgoyal/imaging/prism/meta/icc"

	"redline/compare/raster"
)

// metadata is the part of a file that specifies how its pixels are displayed.
type metadata struct {
	// codePoints is a PNG's cICP chunk, which takes precedence over profile.
	codePoints  []byte
	profile     *icc.Profile
	orientation orientation
}

// readMetadata ignores metadata that cannot be read, as browsers do.
func (f encodedFile) readMetadata() metadata {
	// A TIFF file is itself an EXIF structure.
	m := metadata{orientation: parseOrientation(f.data)}
	if f.png != nil {
		// imaging misspells the name of the cICP chunk.
		m = metadata{codePoints: f.png.codePoints, orientation: parseOrientation(f.png.exif)}
		if !f.png.hasProfile {
			return m
		}
	}
	parsed, _, _ := autometa.Load(bytes.NewReader(f.data))
	if parsed == nil {
		return m
	}
	m.profile, _ = parsed.ICCProfile()
	if exif := parsed.ExifData(); len(exif) > 0 {
		m.orientation = parseOrientation(exif)
	}
	return m
}

// transformImage orients stored, and converts it to sRGB.
func (m metadata) transformImage(stored *raster.Image) (*raster.Image, error) {
	space, err := m.parseColorSpace()
	if err != nil {
		return nil, fmt.Errorf("cannot convert its colour profile: %w", err)
	}
	oriented := m.orientation.transformImage(stored)
	if space == nil {
		return oriented, nil
	}
	return space.convertImage(oriented), nil
}
