package scene

import (
	"image"
	"math"
	"regexp"
	"strconv"

	"redline/compare"
	"redline/compare/raster"
)

// densityPattern matches the pixel density that design tools put into a file's name, as in "Home@2x.png".
var densityPattern = regexp.MustCompile(`(?i)@(\d(?:\.\d+)?)x`)

const (
	maxDensityRatio = 4
	// heightTolerance separates one layout at two densities from two layouts, of which the wider is rarely the taller.
	heightTolerance = 0.25
)

// MatchDensities scales the wider of two images down, if it is the same layout at a higher pixel density.
// fileNames are the names of their files.
func MatchDensities(images [2]*raster.Image, fileNames [2]string) [2]*raster.Image {
	wider, narrower := Before, After
	if images[After].Width > images[Before].Width {
		wider, narrower = After, Before
	}
	size := images[wider].Size()
	ratio := findDensityRatio(size, images[narrower].Size(), parseDensity(fileNames[wider])/parseDensity(fileNames[narrower]))
	scaledSize := image.Pt(ScaleLength(size.X, 1/ratio), max(ScaleLength(size.Y, 1/ratio), 1))
	images[wider] = compare.ScaleImage(images[wider], scaledSize)
	return images
}

func parseDensity(fileName string) float64 {
	match := densityPattern.FindStringSubmatch(fileName)
	if match == nil {
		return 1
	}
	density, _ := strconv.ParseFloat(match[1], 64) // the pattern matches only numbers
	return max(density, 0.5)
}

// findDensityRatio returns the factor by which wider exceeds narrower in density. namedRatio is what their
// names say, which counts only if the widths agree: a capture on a Retina screen has no "@2x" in its name.
func findDensityRatio(wider, narrower image.Point, namedRatio float64) float64 {
	widthRatio := float64(wider.X) / float64(narrower.X)
	multiple := math.Round(widthRatio)
	isMultiple := multiple <= maxDensityRatio && math.Abs(float64(wider.X)-multiple*float64(narrower.X)) < multiple
	hasSameShape := math.Abs(float64(wider.Y)/float64(narrower.Y)/widthRatio-1) <= heightTolerance
	switch {
	case multiple > 1 && isMultiple && (hasSameShape || namedRatio > 1):
		return widthRatio
	case namedRatio > 1 && widthRatio > math.Sqrt(namedRatio):
		return namedRatio
	}
	return 1
}
