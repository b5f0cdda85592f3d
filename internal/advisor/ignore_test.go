package advisor_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"redline/internal/llm"

	"redline/compare"
	"redline/compare/raster"
	"redline/internal/config"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/source"
	"redline/internal/testpage"
	"redline/store"
)

var (
	privateArea = image.Rect(40, 300, 200, 340)
	magenta     = color.RGBA{R: 255, B: 255, A: 255}
)

// drawPrivatePage returns a PNG with magenta in privateArea, pushed down by a banner and then scaled.
func drawPrivatePage(t *testing.T, content page, bannerHeight, scalePercent int) []byte {
	original := content.Draw()
	canvas := image.NewRGBA(image.Rect(0, 0, original.Bounds().Dx(), original.Bounds().Dy()+bannerHeight))
	offset := image.Pt(0, bannerHeight)
	draw.Draw(canvas, canvas.Rect, image.Black, image.Point{}, draw.Src)
	draw.Draw(canvas, original.Bounds().Add(offset), original, image.Point{}, draw.Src)
	size := canvas.Rect.Size().Mul(scalePercent).Div(100)
	scaled := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(scaled, scaled.Rect, compare.ScaleImage(raster.FromImage(canvas), size).Crop(scaled.Rect), image.Point{}, draw.Src)
	scaledArea := compare.ScaleRect(privateArea.Add(offset), canvas.Rect.Size(), size)
	draw.Draw(scaled, scaledArea, image.NewUniform(magenta), image.Point{}, draw.Src)
	var encoded bytes.Buffer
	if err := compare.EncodePNG(&encoded, scaled); err != nil {
		t.Fatal(err)
	}
	return encoded.Bytes()
}

func hasMagentaTint(img image.Image) bool {
	const minTint = 24
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			pixel := color.RGBAModel.Convert(img.At(x, y)).(color.RGBA)
			if int(min(pixel.R, pixel.B))-int(pixel.G) > minTint {
				return true
			}
		}
	}
	return false
}

func TestIgnoreRegionsArePaintedInEveryImage(t *testing.T) {
	for name, test := range map[string]struct {
		settings, baselinePath     string
		bannerHeight, scalePercent int
		imageCount                 int
	}{
		"in place":        {"", "baselines/home.png", 0, 100, 5},
		"moved":           {"", "baselines/home.png", 90, 100, 5},
		"larger capture":  {"size: scale", "baselines/home.png", 0, 200, 5},
		"smaller capture": {"size: scale", "baselines/home.png", 0, 50, 5},
		"design export":   {"references: design", "design/home.png", 90, 200, 5},
		"new":             {"size: scale", "unused.png", 0, 100, 1},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "openai")
			f.WriteFile(config.FileName, fmt.Appendf(nil, "assertions: It has a header\nignore: %v\n%s", compare.MaskFromRect(privateArea), test.settings))
			f.WriteFile(test.baselinePath, drawPrivatePage(t, page{}, 0, 100))
			f.WriteFile("captures/home.png", drawPrivatePage(t, repriced, test.bannerHeight, test.scalePercent))
			f.runCheck()
			var images []image.Image
			for _, request := range f.Calls() {
				images = append(images, request.Images...)
			}
			if len(images) != test.imageCount {
				t.Fatalf("%d images were sent, expected %d", len(images), test.imageCount)
			}
			for i, img := range images {
				if hasMagentaTint(img) {
					t.Errorf("image %d shows ignored content", i)
				}
			}
		})
	}
}

func TestAssertionAnswersAreCachedByIgnoreRegions(t *testing.T) {
	f := newFixture(t, "openai")
	png := drawPrivatePage(t, page{}, 0, 100)
	f.WriteFile("baselines/home.png", png)
	f.WriteFile("captures/home.png", png)
	f.writeAssertions("It has a header")
	f.runCheck()
	if !hasMagentaTint(f.Calls()[0].Images[0]) {
		t.Fatal("content was painted over without an ignore region")
	}

	// Released versions stored the answer for an unmasked shot under this key.
	model, err := llm.Load()
	f.RequireNoError(err)
	const releasedQuestion = `{"Judge":%q,"Baseline":"","Capture":%q,"Settings":null,"Engine":0,"Statements":["It has a header"],"PageText":""}`
	key := record.ComputeKey(json.RawMessage(fmt.Sprintf(releasedQuestion, model.Info().Fingerprint, record.HashBytes(png))))
	f.RequireNoError(f.service.Project.Store.View(func(tx *store.Tx) {
		if tx.GetAnswer(key) == nil {
			t.Error("the cache key of an unmasked shot has changed")
		}
	}))

	f.addMask(privateArea)
	f.runCheck()
	f.runCheck()
	f.assertVerdict("home", compare.VerdictPass, 2)
	if hasMagentaTint(f.Calls()[1].Images[0]) {
		t.Error("the shot's own ignore region was sent")
	}
}

func TestPageTextUnderAnIgnoreRegionIsNotSent(t *testing.T) {
	f := newFixture(t, "openai")
	f.SetResponder(testpage.NewVerdictResponder("PASS: fine"))
	f.WriteFile(config.FileName, []byte("site: {folder: site}\nassertions: It has a header\nignore: [0, 200, 100%, 200]"))
	f.WriteFile("site/index.html", []byte(`<h1>Header</h1><textarea>first
		second</textarea><div style="position: absolute; top: 210px">Private <b>name</b><p><input value="Private field">
		<iframe height=50 srcdoc="Private frame<p>Private line"></iframe></div><p style="position: absolute; top: 500px">Footer`))
	_, err := f.service.Runs.CheckSource(f.Context(), newBrowserSource(source.Target{}), review.RunOptions{LoadModel: llm.Load})
	f.RequireNoError(err)
	if text := f.Calls()[0].Text; strings.Contains(text, "Private") || !strings.Contains(text, `"Header\nfirst\nsecond\nFooter"`) {
		t.Errorf("the request has the text %q", text)
	}
}
