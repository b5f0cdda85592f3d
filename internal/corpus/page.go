package corpus

import (
	_ "embed"
	"fmt"
	"html/template"
	"math/rand/v2"
	"strings"
	"unicode"
)

var (
	//go:embed page.css
	styleSheet string
	//go:embed page.html
	componentTemplates string
)

// componentNames are the templates in page.html.
var componentNames = []string{"button", "toolbar", "card", "figures", "form", "table", "menu", "prose", "empty"}

// fontFamilies are chosen from at random. Chromium substitutes another for one that is not installed.
var fontFamilies = []string{
	"Inter", "Inter", "Roboto", "Roboto", "Open Sans", "Lato", "Liberation Sans", "Liberation Sans",
	"DejaVu Sans", "DejaVu Sans", "Liberation Serif", "DejaVu Sans Mono",
}

// script is a writing system.
type script struct {
	direction string
	words     string
}

var latin = script{"ltr", "account balance billing cancel change customer delivery details export filter history invoice " +
	"member monthly order payment pending plan profile quantity refund report review save search settings shipping " +
	"status team total update upgrade usage weekly with for the and your all new of in is"}

var otherScripts = []script{
	{"ltr", "счёт оплата заказ доставка отмена история профиль поиск команда итого настройки новый для все и на"},
	{"ltr", "λογαριασμός πληρωμή παραγγελία ακύρωση ιστορικό προφίλ ομάδα σύνολο νέο για και το"},
	{"rtl", "חשבון תשלום הזמנה משלוח ביטול היסטוריה חיפוש צוות הגדרות חדש של כל"},
	{"rtl", "حساب دفع طلب توصيل إلغاء تاريخ بحث فريق تقرير جديد من في"},
	{"ltr", "账户 未付款 订单 三天内 取消 日期 人数 搜索 大小 合计 设置 本月"},
}

// palette is the values of the style sheet's colour variables.
type palette struct{ page, surface, text, muted, line, accent string }

var (
	lightPalettes = []palette{
		{"#ffffff", "#ffffff", "#212529", "#6c757d", "#dee2e6", "#0d6efd"},
		{"#f4f6fa", "#ffffff", "#4b5563", "#8b93a1", "#e5e7eb", "#0f766e"},
		{"#fffaf2", "#fffefb", "#000000", "#7a6a58", "#e8dcc8", "#c2410c"},
	}
	darkPalettes = []palette{
		{"#16181d", "#20242b", "#e6e8eb", "#9aa3af", "#3a404a", "#6ea8fe"},
		{"#0b1220", "#111a2e", "#ffffff", "#8493b0", "#273552", "#34d399"},
	}
)

// theme is what the pages of one site have in common.
type theme struct {
	family        string
	fontSize      int
	headingWeight int
	scale         float64
	script        script
	palette       palette
}

func pickItem[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

func pickTheme(random *rand.Rand) theme {
	return theme{
		family:        pickItem(random, fontFamilies...),
		fontSize:      pickItem(random, 13, 14, 14, 15, 16, 16, 16),
		headingWeight: pickItem(random, 400, 500, 700),
		scale:         pickItem(random, 1, 1, 1, 1, 1, 1.5, 2),
		script:        pickItem(random, latin, latin, latin, pickItem(random, otherScripts...)),
		palette:       pickItem(random, pickItem(random, lightPalettes...), lightPalettes[0], pickItem(random, darkPalettes...)),
	}
}

// page is a document and the device scale factor to render it at.
type page struct {
	html  string
	scale float64
}

// buildPage returns a page of the named components, with random text.
func buildPage(random *rand.Rand, site theme, components ...string) (page, error) {
	body, err := buildBody(random, site, components)
	return page{site.formatHead() + "<style>" + site.formatStyleSheet() + "</style><body>" + body, site.scale}, err
}

func buildBody(random *rand.Rand, site theme, components []string) (string, error) {
	functions := template.FuncMap{
		"words": func(count int) string {
			words := make([]string, count)
			for i := range words {
				words[i] = pickItem(random, strings.Fields(site.script.words)...)
			}
			text := []rune(strings.Join(words, " "))
			text[0] = unicode.ToUpper(text[0])
			return string(text)
		},
		"price": func() string { return fmt.Sprintf("$%d.%02d", random.IntN(990)+10, random.IntN(100)) },
	}
	templates, err := template.New("").Funcs(functions).Parse(componentTemplates)
	if err != nil {
		return "", err
	}
	var html strings.Builder
	for _, name := range components {
		if err := templates.ExecuteTemplate(&html, name, nil); err != nil {
			return "", err
		}
	}
	return html.String(), nil
}

func (t theme) formatHead() string {
	return fmt.Sprintf(`<!doctype html><html dir=%s><meta charset=utf-8>`, t.script.direction)
}

func (t theme) formatStyleSheet() string {
	colors := t.palette
	return styleSheet + fmt.Sprintf(`:root{--family:%q;--size:%dpx;--heading-weight:%d;`, t.family, t.fontSize, t.headingWeight) +
		fmt.Sprintf(`--page:%s;--surface:%s;--text:%s;--muted:%s;--line:%s;--accent:%s}`,
			colors.page, colors.surface, colors.text, colors.muted, colors.line, colors.accent)
}
