package site

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"

	"redline/internal/shot"
)

// maxPageNameLength is in bytes. It keeps a baseline's path within the limits of file systems.
const maxPageNameLength = 100

// PageNamer gives the pages of one site readable names, which differ on any file system.
type PageNamer struct{ isTaken map[string]bool }

// NamePage returns a name for the page at route: shop/gift-cards for /shop/Gift_Cards.html.
func (n *PageNamer) NamePage(route string) shot.Name {
	if n.isTaken == nil {
		n.isTaken = map[string]bool{}
	}
	stem := buildNameStem(route)
	name := stem
	for number := 2; n.isTaken[cases.Fold().String(name)]; number++ {
		name = fmt.Sprintf("%s-%d", stem, number)
	}
	n.isTaken[cases.Fold().String(name)] = true
	return shot.Name(name)
}

func buildNameStem(route string) string {
	if address, err := url.Parse(route); err == nil {
		hashRoute, _, _ := strings.Cut(address.Fragment, "?")
		route = trimIndexFile(address.Path) + "/" + hashRoute
	}
	route = string(shot.NormalizeName(strings.ToLower(route)))
	route = strings.ToValidUTF8(route[:min(len(route), maxPageNameLength)], "")
	var segments []string
	for segment := range strings.SplitSeq(route, "/") {
		slug := strings.Join(strings.FieldsFunc(segment, func(char rune) bool { return !unicode.In(char, unicode.L, unicode.N, unicode.M) }), "-")
		if slug == "" {
			continue
		}
		// Windows reserves names such as aux and con.
		if shot.Name(slug).CheckPortable() != nil {
			slug += "-page"
		}
		segments = append(segments, slug)
	}
	return cmp.Or(strings.Join(segments, "/"), "index")
}

func trimIndexFile(urlPath string) string {
	if extension := path.Ext(urlPath); extension == ".html" || extension == ".htm" {
		urlPath = strings.TrimSuffix(urlPath, extension)
	}
	return strings.TrimSuffix(urlPath, "/index")
}

// MayProduce reports whether name is that of a listed page, of a step of one, or of a crawled page.
func (p Profile) MayProduce(name shot.Name) bool {
	if !slices.ContainsFunc(p.Variants, func(variant Variant) bool { return variant.Name == name.Variant() }) {
		return false
	}
	stem := name.WithVariant("")
	return strings.HasPrefix(string(stem), CrawledPrefix) || slices.ContainsFunc(p.Pages, func(page Page) bool {
		return page.Name == stem || slices.ContainsFunc(page.Steps, func(step Step) bool {
			return step.Action == Screenshot && page.Name+"/"+shot.NormalizeName(step.Target) == stem
		})
	})
}
