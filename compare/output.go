package compare

import (
	"bytes"
	"fmt"
	"image"
)

// DiffFileName is the file name of a diff image.
const DiffFileName = "diff.png"

const cropPattern = "region-%d.png"

// FormatCropFileName is the file name of the crop of the region at an index.
func FormatCropFileName(index int) string { return fmt.Sprintf(cropPattern, index+1) }

// IsOutputImageName reports whether Pictures could give a file this name.
func IsOutputImageName(name string) bool {
	var number int
	_, err := fmt.Sscanf(name, cropPattern, &number)
	return name == DiffFileName || err == nil && name == FormatCropFileName(number-1)
}

// WriteImages calls writeFile with a PNG crop of each of regions, and then with the diff image.
func (c *Comparison) WriteImages(regions []Region, showNoise bool, writeFile func(name string, data []byte) error) error {
	writePNG := func(name string, img image.Image) error {
		var data bytes.Buffer
		if err := EncodePNG(&data, img); err != nil {
			return err
		}
		return writeFile(name, data.Bytes())
	}
	diff := c.RenderDiff(showNoise)
	for i, region := range regions {
		if err := writePNG(FormatCropFileName(i), c.RenderCrop(region.Box, diff)); err != nil {
			return err
		}
	}
	return writePNG(DiffFileName, diff)
}
