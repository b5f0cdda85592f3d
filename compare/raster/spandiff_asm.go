//go:build (amd64 || arm64) && !purego

package raster

//go:noescape
func findDifferences(a, b *Span, tolerance uint8) uint32

//go:noescape
func sumGreenDifferences(a, b *Span, tolerance uint8) int
