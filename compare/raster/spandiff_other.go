//go:build !(amd64 || arm64) || purego

package raster

func findDifferences(a, b *Span, tolerance uint8) uint32 {
	return findDifferencesPortable(a, b, tolerance)
}

func sumGreenDifferences(a, b *Span, tolerance uint8) int {
	return sumGreenDifferencesPortable(a, b, tolerance)
}
