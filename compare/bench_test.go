package compare

import (
	"bytes"
	"image"
	"image/png"
	"io/fs"
	"math/rand/v2"
	"testing"

	"redline/assets"
	"redline/compare/raster"
)

// BenchmarkFiles times a whole comparison, and gives its speed against image/png decoding one file.
func BenchmarkFiles(b *testing.B) {
	for _, name := range []string{"shop/pricing", "journal", "home", "shop/pricing@phone"} {
		baseline, _ := fs.ReadFile(assets.Demo(), "baselines/"+name+".png")
		capture, _ := fs.ReadFile(assets.Demo(), "captures/"+name+".png")
		var librarySeconds float64
		b.Run(name+"/image-png", func(b *testing.B) {
			for b.Loop() {
				if _, err := png.Decode(bytes.NewReader(capture)); err != nil {
					b.Fatal(err)
				}
			}
			librarySeconds = b.Elapsed().Seconds() / float64(b.N)
		})
		b.Run(name+"/compare", func(b *testing.B) {
			for b.Loop() {
				if _, err := DiffFiles(File{Data: baseline}, File{Data: capture}, DefaultSettings()); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(librarySeconds*float64(b.N)/b.Elapsed().Seconds(), "x-image/png")
		})
	}
}

func newRandomImage(size image.Point, seed uint64) *raster.Image {
	m := image.NewNRGBA(image.Rectangle{Max: size})
	random := rand.New(rand.NewPCG(seed, 0))
	for i, pixels := 0, raster.ViewAsPixels(m.Pix); i < len(pixels); i++ {
		pixels[i] = raster.Pixel(random.Uint32()) | raster.Opaque
	}
	return raster.FromImage(m)
}

// BenchmarkScaling shows that time per pixel holds as images grow, on the pairs that cost most.
func BenchmarkScaling(b *testing.B) {
	for _, size := range []struct {
		name string
		rows int
	}{{"2880x3000", 78}, {"2880x30000", 828}} {
		before := page{Width: 2880, Rows: size.rows, RowSeparators: true}
		inserted, noisy := before, before
		inserted.Banner = 84
		inserted.ExtraRow = 40
		noisy.SubpixelOffset = 20
		base := before.Raster()
		for _, pair := range []struct {
			name      string
			newImages func() (a, b *raster.Image)
		}{
			{"insertions", func() (a, b *raster.Image) { return base, inserted.Raster() }},
			{"noise", func() (a, b *raster.Image) { return base, noisy.Raster() }},
			{"all-different", func() (a, b *raster.Image) { return newRandomImage(base.Size(), 1), newRandomImage(base.Size(), 2) }},
		} {
			b.Run(pair.name+"/"+size.name, func(b *testing.B) {
				first, second := pair.newImages()
				for b.Loop() {
					if _, err := DiffImages(first, second, DefaultSettings()); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*second.Width*second.Height), "ns/pixel")
			})
		}
	}
}
