package corpus

import (
	"cmp"
	"fmt"
	"html"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/mxschmitt/playwright-go"
)

// rasterizer is one way in which Chromium draws text.
type rasterizer struct {
	name string
	// hintStyle and subpixelOrder are the fontconfig constants for hintstyle and rgba.
	hintStyle, subpixelOrder string
	usesAutohinter           bool
	flags                    []string
}

// With hintfull and no flag, Chromium rounds each glyph's advance, so glyphs drift along a line.
var (
	unhinted   = &rasterizer{"unhinted", "hintnone", "none", false, []string{"--enable-font-subpixel-positioning"}}
	rounded    = &rasterizer{"rounded", "hintnone", "none", false, []string{"--disable-font-subpixel-positioning"}}
	slight     = &rasterizer{"slight", "hintslight", "none", false, nil}
	full       = &rasterizer{"full", "hintfull", "none", false, nil}
	autohinted = &rasterizer{"autohinted", "hintfull", "none", true, nil}
	lcd        = &rasterizer{"lcd", "hintnone", "rgb", false, unhinted.flags}
	hintedLCD  = &rasterizer{"hinted-lcd", "hintslight", "rgb", false, rounded.flags}
)

const fontconfigTemplate = `<fontconfig><include>%s</include><match target="font">
<edit name="hinting" mode="assign"><bool>true</bool></edit>
<edit name="hintstyle" mode="assign"><const>%s</const></edit>
<edit name="rgba" mode="assign"><const>%s</const></edit>
<edit name="autohint" mode="assign"><bool>%t</bool></edit>
</match></fontconfig>`

// pickRasterizers returns two different rasterizers.
func pickRasterizers(random *rand.Rand) (before, after *rasterizer) {
	pair := pickItem(random, [][2]*rasterizer{
		{unhinted, slight}, {unhinted, full}, {unhinted, full}, {unhinted, autohinted}, {unhinted, lcd},
		{unhinted, hintedLCD}, {unhinted, rounded}, {slight, hintedLCD}, {slight, full},
	}...)
	first := random.IntN(2)
	return pair[first], pair[1-first]
}

// launchBrowser starts a Chromium that draws text as style does. On Linux, fontconfig overrides
// Chromium's flags for hinting and LCD text. Other systems ignore it.
func (g *Generator) launchBrowser(style *rasterizer) (playwright.Browser, error) {
	const variable = "FONTCONFIG_FILE"
	inheritedPath := html.EscapeString(cmp.Or(os.Getenv(variable), "/etc/fonts/fonts.conf"))
	configName := filepath.Join("fontconfig", style.name+".conf")
	config := fmt.Appendf(nil, fontconfigTemplate, inheritedPath, style.hintStyle, style.subpixelOrder, style.usesAutohinter)
	if err := g.writeFile(configName, config); err != nil {
		return nil, err
	}
	environment := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		environment[name] = value
	}
	environment[variable] = filepath.Join(g.directory, configName)
	return g.launcher.LaunchChromium(append([]string{"--enable-lcd-text"}, style.flags...), environment)
}
