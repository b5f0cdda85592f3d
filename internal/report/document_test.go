package report

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"redline/compare/raster"
	"redline/internal/record"
	"redline/internal/testpage"
)

func TestEveryPathInTheSummaryNamesAFile(t *testing.T) {
	f := newFixture(t)
	f.WritePair("same", testpage.Page{}, testpage.Page{})
	f.WritePair("banner", testpage.Page{}, testpage.Page{Banner: 60, Price: "$78.00"})
	f.WritePair("shorter", testpage.Page{Banner: 60}, testpage.Page{})
	run := f.checkShard(record.Shard{})
	f.RequireNoError(os.RemoveAll(filepath.Join(f.Dir, "captures")))
	f.RequireNoError(f.writeReport(run))

	text := f.ReadFile("out/" + record.SummaryFile)
	paths := regexp.MustCompile(`"([^"]+\.png)"`).FindAllSubmatch(text, -1)
	for _, match := range paths {
		if file := string(match[1]); f.ReadFile("out/"+file) == nil && f.ReadFile(file) == nil {
			t.Errorf("%s is neither in the report nor in the project", file)
		}
	}

	var summary record.Summary
	f.RequireNoError(json.Unmarshal(text, &summary))
	readCrop := func(file string) *raster.Image {
		decoded, err := png.Decode(bytes.NewReader(f.ReadFile("out/" + file)))
		f.RequireNoError(err)
		return raster.FromImage(decoded)
	}
	regionCount := 0
	for _, result := range summary.Results {
		for _, region := range result.Regions {
			regionCount++
			before, after := readCrop(region.Files.Before), readCrop(region.Files.After)
			if before.Size() != after.Size() || before.Equal(after) || !before.Size().Sub(region.Rect().Size()).In(image.Rect(0, 0, 100, 100)) {
				t.Errorf("the crops of %s at %v are %v and %v, or equal", result.Shot, region.Box, before.Size(), after.Size())
			}
		}
	}
	if regionCount != 3 {
		t.Errorf("the summary has %d regions, expected 3", regionCount)
	}
}
