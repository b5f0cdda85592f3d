package corpus

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/mxschmitt/playwright-go"

	"redline/capture/browser"
)

//go:embed edit.js
var editScript string

// viewportSize is in CSS pixels. A longer page is captured whole.
var viewportSize = playwright.Size{Width: 480, Height: 240}

// edit is the argument of edit.js. Its zero value changes nothing.
type edit struct {
	seed uint32
	// glyphCount is the number of text nodes in which one character is replaced.
	glyphCount int
	// declarations apply to one of the elements that match selector or, if isSiteWide is set, to all.
	selector, declarations string
	isSiteWide             bool
}

// rendering is a screenshot, with the result of edit.js.
type rendering struct {
	Boxes      []Box    `json:"boxes"`
	GlyphEdits []string `json:"glyphEdits"`
	LineBreaks string   `json:"lineBreaks"`
	png        []byte
}

type tabKey struct {
	rasterizer *rasterizer
	scale      float64
}

// Generator renders pages into a directory. It starts a browser for each rasterizer on first use.
type Generator struct {
	directory string
	launcher  browser.Launcher
	browsers  map[*rasterizer]playwright.Browser
	tabs      map[tabKey]playwright.Page
}

// NewGenerator returns a generator that writes to directory. The caller must call Close.
func NewGenerator(ctx context.Context, directory string) (*Generator, error) {
	directory, err := filepath.Abs(directory)
	if err != nil {
		return nil, err
	}
	launcher, err := browser.StartLauncher(ctx)
	if err != nil {
		return nil, err
	}
	return &Generator{directory, launcher, map[*rasterizer]playwright.Browser{}, map[tabKey]playwright.Page{}}, nil
}

// Close stops the browsers.
func (g *Generator) Close() { g.launcher.Close() }

func (g *Generator) openTab(key tabKey) (playwright.Page, error) {
	if tab := g.tabs[key]; tab != nil {
		return tab, nil
	}
	if g.browsers[key.rasterizer] == nil {
		launched, err := g.launchBrowser(key.rasterizer)
		if err != nil {
			return nil, err
		}
		g.browsers[key.rasterizer] = launched
	}
	options := playwright.BrowserNewPageOptions{Viewport: &viewportSize, DeviceScaleFactor: &key.scale}
	tab, err := g.browsers[key.rasterizer].NewPage(options)
	g.tabs[key] = tab
	return tab, err
}

func (g *Generator) renderPage(source page, style *rasterizer, change edit) (result rendering, err error) {
	tab, err := g.openTab(tabKey{style, source.scale})
	if err != nil {
		return result, err
	}
	if err := tab.SetContent(source.html); err != nil {
		return result, err
	}
	reply, err := tab.Evaluate("("+editScript+")", map[string]any{
		"seed": int(change.seed), "glyphCount": change.glyphCount,
		"selector": change.selector, "declarations": change.declarations, "isSiteWide": change.isSiteWide,
	})
	if err != nil {
		return result, err
	}
	if err := json.Unmarshal(fmt.Append(nil, reply), &result); err != nil {
		return result, err
	}
	result.png, err = tab.Screenshot(playwright.PageScreenshotOptions{FullPage: new(true)})
	return result, err
}

// writeFile takes a path that is relative to the generator's directory.
func (g *Generator) writeFile(path string, data []byte) error {
	path = filepath.Join(g.directory, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}

// writeJSONLines writes each record as one line of JSON.
func writeJSONLines[T any](g *Generator, path string, records []T) error {
	var data []byte
	for _, record := range records {
		line, err := json.Marshal(record)
		if err != nil {
			return err
		}
		data = append(append(data, line...), '\n')
	}
	return g.writeFile(path, data)
}
