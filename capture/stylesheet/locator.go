package stylesheet

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"sync"
)

// MaxSize limits a style sheet or a source map, in bytes. The rules of a larger one get no line.
const MaxSize = 16 << 20

// Sheet identifies a style sheet of a page.
type Sheet struct {
	// URL is that of a linked sheet, or of the document that has a style element.
	URL string
	// Text is the content of a style element, and File the path that a development server gives it.
	Text, File string
}

// RuleReference is a style rule as the browser reports it.
type RuleReference struct {
	// SelectorText and Occurrence find the rule in its sheet. Occurrence counts the earlier rules with that text.
	SelectorText string
	Occurrence   int
	// CSSText is the browser's serialisation of the declarations.
	CSSText string
}

// Loader reads a site's files. Its methods return "" for one that is unavailable.
type Loader interface {
	// ReadResponse returns a style sheet or the document, as the page received it.
	ReadResponse(address string) string
	FetchSourceMap(address string) string
}

// Cache holds the parsed sheets of one site. Its zero value is ready for concurrent use.
type Cache struct{ sheets sync.Map }

// Locator finds the rules of one page.
type Locator struct {
	// Root is the project's directory, which the paths of local files are made relative to.
	Root   string
	Loader Loader
	Cache  *Cache
}

// NewOfflineLocator returns a locator for a page that another program loaded. It finds lines only in the text of style elements.
func NewOfflineLocator(root string) Locator {
	return Locator{Root: root, Loader: emptyLoader{}, Cache: &Cache{}}
}

type emptyLoader struct{}

func (emptyLoader) ReadResponse(string) string { return "" }

func (emptyLoader) FetchSourceMap(string) string { return "" }

type parsedSheet struct {
	rules map[string][]*parsedRule
	// sourceMap is nil if the sheet has no valid one.
	sourceMap *sourceMap
}

// LocatedSheet is a sheet with the file that holds it.
type LocatedSheet struct {
	parsedSheet
	// file is empty if a script created the sheet. firstLine is the number of the file's lines before it.
	file      string
	firstLine int
}

// LocateSheet reads and parses sheet, unless the cache has it.
func (l Locator) LocateSheet(sheet Sheet) LocatedSheet {
	parseOnce := sync.OnceValue(func() parsedSheet { return l.parseSheet(sheet) })
	cached, _ := l.Cache.sheets.LoadOrStore(cmp.Or(sheet.Text, sheet.URL), parseOnce)
	located := LocatedSheet{parsedSheet: cached.(func() parsedSheet)()}
	switch {
	case sheet.File != "":
		located.file = formatLocalPath(l.Root, sheet.File)
	case sheet.Text == "":
		located.file = formatURLPath(sheet.URL)
	default:
		document := strings.ReplaceAll(l.Loader.ReadResponse(sheet.URL), "\r\n", "\n")
		if before, _, found := strings.Cut(document, sheet.Text); found {
			located.file = formatURLPath(sheet.URL)
			located.firstLine = strings.Count(before, "\n")
		}
	}
	return located
}

func (l Locator) parseSheet(sheet Sheet) parsedSheet {
	text := sheet.Text
	if text == "" {
		text = l.Loader.ReadResponse(sheet.URL)
	}
	if len(text) > MaxSize {
		return parsedSheet{}
	}
	parsed := parseText(text)
	return parsedSheet{rules: parsed.rules, sourceMap: l.loadSourceMap(sheet.URL, parsed.sourceMapURL)}
}

// ListDeclarations returns the declarations of a rule as they were written or, if the sheet's text lacks the
// rule, as the browser serialises them.
func (s LocatedSheet) ListDeclarations(reference RuleReference) (declarations []Declaration) {
	rules := s.rules[normalizeSelector(reference.SelectorText)]
	if reference.Occurrence < 0 || reference.Occurrence >= len(rules) {
		declarations = ParseDeclarations(reference.CSSText)
		for i := range declarations {
			declarations[i].Source = s.file
		}
		return declarations
	}
	for _, parsed := range rules[reference.Occurrence].declarations {
		parsed.Source = s.formatSource(parsed.position)
		declarations = append(declarations, parsed.Declaration)
	}
	return declarations
}

func (s LocatedSheet) formatSource(generated position) string {
	file, line := s.sourceMap.findOriginal(generated)
	if file == "" {
		file = s.file
		line = s.firstLine + generated.line + 1
	}
	if file == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", file, line)
}

// formatURLPath returns the path of a web address, without its first slash.
func formatURLPath(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Path == "" {
		return ""
	}
	if strings.HasSuffix(parsed.Path, "/") {
		parsed.Path += "index.html"
	}
	return strings.TrimPrefix(parsed.Path, "/")
}
