package site

import (
	"cmp"
	"strings"
	"testing"

	"redline/internal/shot"
)

func TestPageNamesAreReadableUniqueAndPortable(t *testing.T) {
	var namer PageNamer
	for _, test := range [][2]string{
		{"/", "index"}, {"/index.html#/", "index-2"}, {"/shop/Gift_Cards.html?a=1", "shop/gift-cards"}, {"/shop/gift-cards/", "shop/gift-cards-2"},
		{"/#!/users/7?tab=1", "users/7"}, {"/@me", "me"}, {"/%E4%BE%A1%E6%A0%BC", "価格"}, {"/aux/v1.2/index.html", "aux-page/v1-2"},
		{"/ss", "ss"}, {"/ß", "ß-2"}, {"/%zz/..", "zz"}, {"/" + strings.Repeat("語", 99), strings.Repeat("語", 33)},
	} {
		name := namer.NamePage(test[0])
		if err := cmp.Or(name.Validate(), name.CheckPortable()); err != nil || name != shot.Name(test[1]) {
			t.Errorf("route %q is named %q, expected %q (error: %v)", test[0], name, test[1], err)
		}
	}
}
