package browser

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"redline/capture/site"
)

// BenchmarkFortyPages reports Redline's time over BackstopJS's, from the start of each to its last
// file. Both get the demo shop's pages, the same Chromium and the same window.
func BenchmarkFortyPages(b *testing.B) {
	modules := os.Getenv("NODE_MODULES")
	if modules == "" {
		b.Skip("run make bench, which installs BackstopJS")
	}
	const pages = 40
	shop := filepath.Join("..", "..", "assets", "demosite")
	files, err := filepath.Glob(filepath.Join(shop, "*.html"))
	requireNoError(b, err)
	address := startServer(b, http.FileServer(http.Dir(filepath.Dir(shop))))
	type scenario struct {
		Label string `json:"label"`
		URL   string `json:"url"`
	}
	var scenarios []scenario
	lines := "url: " + address + "\nvariants: desktop\ncrawl: false\npages:"
	for i := range pages {
		route := fmt.Sprintf("/demosite/%s?copy=%d", filepath.Base(files[i%len(files)]), i)
		lines += fmt.Sprintf("\n\tpage%d: %s", i, route)
		scenarios = append(scenarios, scenario{fmt.Sprint("page", i), address + route})
	}
	chromium, err := findChromium()
	requireNoError(b, err)
	list, _ := json.Marshal(scenarios)
	dir := b.TempDir()
	requireNoError(b, os.WriteFile(filepath.Join(dir, "backstop.json"), fmt.Appendf(nil, `{"id": "shop", "viewports": [{"label": "desktop", "width": 1280, "height": 800}],
		"scenarios": %s, "engine": "puppeteer", "engineOptions": {"executablePath": %q, "args": ["--no-sandbox"]}, "paths": {"bitmaps_reference": "theirs"}, "report": []}`, list, chromium), 0o644))
	directory, err := getDriverDirectory(b.Context())
	requireNoError(b, err)
	requireNoError(b, installDriver(b.Context(), directory, func(string) {}))

	var redlineTime, backstopTime time.Duration
	for b.Loop() {
		startTime := time.Now()
		v := openSite(b, parseProfile(b, lines))
		shots, _ := takeShots(b, v, site.Callbacks{OnShot: func(s site.Shot) bool {
			return s.Err == nil && os.WriteFile(filepath.Join(dir, string(s.Name)+".png"), s.PNG, 0o644) == nil
		}})
		requireNoError(b, v.Close())
		redlineTime += time.Since(startTime)

		startTime = time.Now()
		backstop := exec.Command(filepath.Join(modules, ".bin", "backstop"), "reference")
		backstop.Dir = dir
		if output, err := backstop.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, output)
		}
		backstopTime += time.Since(startTime)
		for _, pattern := range []string{"*.png", "theirs/*.png"} {
			if written, _ := filepath.Glob(filepath.Join(dir, pattern)); len(written) != pages {
				b.Fatalf("there are %d of %s, from %d shots", len(written), pattern, len(shots))
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(redlineTime.Seconds()/float64(b.N), "s-redline")
	b.ReportMetric(backstopTime.Seconds()/float64(b.N), "s-backstop")
	b.ReportMetric(redlineTime.Seconds()/backstopTime.Seconds(), "ratio")
}
