package stylesheet

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// fileLoader serves its values by URL.
type fileLoader map[string]string

func (l fileLoader) ReadResponse(address string) string { return l[address] }

func (l fileLoader) FetchSourceMap(address string) string { return l[address] }

func formatDeclarations(declarations []Declaration) string {
	var texts []string
	for _, d := range declarations {
		texts = append(texts, fmt.Sprintf("%s=%s %t %s", d.Property, d.Value, d.IsImportant, d.Source))
	}
	return strings.Join(texts, "; ")
}

func TestRulesAreFoundAsTheBrowserSerialisesThem(t *testing.T) {
	const address = "https://example.test/css/app.css?v=2"
	locator := Locator{Cache: &Cache{}, Loader: fileLoader{address: `@import "a.css"; /* a { b: c } */
A>b:BEFORE,[type=text] { COLOR : #FFF !important; content: "};" }
.a .b { top: 0 } .a.b { top: 1px }
@media print { .a.b { top: 2px; &:hover { top: 3px }
	left: 4px } }
li:nth-child(odd) { background: url(https://user:password@example.test/a/b.png?token=1), image-set("c.png?token=2") }`}}
	sheet := locator.LocateSheet(Sheet{URL: address})
	for reference, expected := range map[RuleReference]string{
		{SelectorText: `a > b::before, [type="text"]`}: `color=#FFF true css/app.css:2; content="};" false css/app.css:2`,
		{SelectorText: ".a.b"}:                         "top=1px false css/app.css:3",
		{SelectorText: ".a.b", Occurrence: 1}:          "top=2px false css/app.css:4; left=4px false css/app.css:5",
		{SelectorText: "&:hover"}:                      "top=3px false css/app.css:4",
		{SelectorText: "li:nth-child(2n+1)"}:           `background=url(b.png), image-set("c.png") false css/app.css:6`,
		{SelectorText: ".inserted", CSSText: "top: 0"}: "top=0 false css/app.css",
	} {
		if actual := formatDeclarations(sheet.ListDeclarations(reference)); actual != expected {
			t.Errorf("%+v gives %q, expected %q", reference, actual, expected)
		}
	}
}

func TestSourceMapsNameTheOriginalFile(t *testing.T) {
	root := t.TempDir()
	inlineMap := func(source, mappings string) string {
		text := fmt.Sprintf(`{"version": 3, "sources": [%q], "mappings": %q}`, source, mappings)
		return "data:application/json;base64," + base64.StdEncoding.EncodeToString([]byte(text))
	}
	for reference, expected := range map[string]string{
		"maps/app.map": "css/a.scss:41",
		"missing.map":  "css/app.css:1",
		inlineMap("webpack://shop/./src/a.scss", "AAwCA"):                   "src/a.scss:41",
		inlineMap(filepath.ToSlash(filepath.Join(root, "a.scss")), "AAwCA"): "a.scss:41",
		inlineMap("file:///home/someone/a.scss", "AAwCA"):                   "a.scss:41",
		inlineMap("a.scss", "AEAA"):                                         "css/app.css:1",
	} {
		loader := fileLoader{
			"https://example.test/css/app.css":      "a{top:0}/*# sourceMappingURL=" + reference + " */",
			"https://example.test/css/maps/app.map": `{"version": 3, "sources": ["../a.scss"], "mappings": "AAwCA"}`,
		}
		sheet := Locator{Root: root, Loader: loader, Cache: &Cache{}}.LocateSheet(Sheet{URL: "https://example.test/css/app.css"})
		if actual := sheet.ListDeclarations(RuleReference{SelectorText: "a"})[0].Source; actual != expected {
			t.Errorf("the map %s gives %q, expected %q", reference, actual, expected)
		}
	}
}

func FuzzLocateSheet(f *testing.F) {
	f.Add(`a{b:url("c?d") !important;--e:var(--f,"g?")}}@h{a{`)
	f.Fuzz(func(t *testing.T, text string) {
		sheet := NewOfflineLocator("").LocateSheet(Sheet{Text: text, File: "a.css"})
		for _, declaration := range sheet.ListDeclarations(RuleReference{SelectorText: "a", CSSText: text}) {
			declaration.ListVariables()
			if declaration.Source == "" {
				t.Errorf("%+v has no source", declaration)
			}
		}
	})
}
