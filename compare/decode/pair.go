package decode

import (
	"cmp"

	"redline/compare/raster"
	"redline/internal/parallel"
)

const (
	// minSharedPrefixSize separates a common prefix that saves time from one that costs more to fork, in bytes.
	minSharedPrefixSize = 4096
	// minDeduplicatedSize separates an image whose duplicate spans are worth a pass to free, in bytes of memory.
	minDeduplicatedSize = 12 << 20
)

// Pair is Decode for two files, which it decodes concurrently. Two PNGs from one encoder have the same
// compressed bytes up to their first difference. Pair decodes that prefix once, and the images share its memory.
func Pair(data [2][]byte) (images [2]*raster.Image, errs [2]error) {
	var files [2]encodedFile
	parallel.For(len(files), func(i int) { files[i], errs[i] = parseFile(data[i]) })
	if files[0].png != nil && files[1].png != nil {
		images = decodeWithSharedPrefix(files[0].png, files[1].png)
	}
	parallel.For(len(files), func(i int) {
		if errs[i] == nil && images[i] == nil {
			images[i], errs[i] = files[i].decodeStoredPixels()
		}
		if errs[i] == nil {
			images[i], errs[i] = files[i].readMetadata().transformImage(images[i])
		}
	})
	if cmp.Or(errs[:]...) == nil && images[1].MemorySize() >= minDeduplicatedSize {
		images[1].ShareEqualSpans(images[0])
	}
	return images, errs
}

// decodeWithSharedPrefix returns the stored pixels of both files. It returns nil images if the files share
// too little or either is invalid; decoding them separately then attributes each error to its file.
func decodeWithSharedPrefix(first, second *pngFile) (images [2]*raster.Image) {
	prefixSize := first.data.measureCommonPrefix(second.data)
	if prefixSize < minSharedPrefixSize || !first.hasSameRowFormat(second) {
		return images
	}
	decoder, err := newStreamDecoder(first)
	if err != nil {
		return images
	}
	fork, err := decoder.forkAfterPrefix(prefixSize, second)
	if err != nil {
		return images
	}
	decoders := [...]*streamDecoder{decoder, fork}
	var errs [len(decoders)]error
	parallel.For(len(decoders), func(i int) { errs[i] = decoders[i].decodeRest() })
	if cmp.Or(errs[:]...) == nil {
		parallel.For(len(decoders), func(i int) { images[i] = decoders[i].finishImage() })
	}
	return images
}

// hasSameRowFormat reports whether equal zlib data gives equal rows in both files.
func (f *pngFile) hasSameRowFormat(other *pngFile) bool {
	isZlibStream := func(file *pngFile) bool { return file.isStreamable() && !file.isCgBI }
	return isZlibStream(f) && isZlibStream(other) &&
		f.size.X == other.size.X && f.getPixelFormat() == other.getPixelFormat()
}
