package config

import (
	"strings"
	"testing"
)

func TestSiteURLIsNormalized(t *testing.T) {
	for input, expected := range map[string]string{
		"localhost:3000":                   "http://localhost:3000",
		"localhost/app/":                   "http://localhost/app/",
		"3000":                             "http://localhost:3000",
		":3000":                            "http://localhost:3000",
		"192.168.1.5":                      "http://192.168.1.5",
		"[::1]:8080":                       "http://[::1]:8080",
		"shop.test":                        "http://shop.test",
		"example.com/?next=http://a":       "https://example.com/?next=http://a",
		"example.com:443":                  "https://example.com:443",
		"HTTP://example.com":               "http://example.com",
		"localhost:{{secrets.PORT}}":       "http://localhost:{{secrets.PORT}}",
		"{{secrets.URL}}":                  "{{secrets.URL}}",
		"https://ann:{{secrets.P}}@a.test": "https://ann:{{secrets.P}}@a.test",
	} {
		if actual, err := NormalizeSiteURL(input); actual != expected || err != nil {
			t.Errorf("%q: got %q, %v", input, actual, err)
		}
	}
	for _, input := range []string{"", "./dist", "/srv/site", `C:\site`, "C:/site", "http:/a", "http//a", "ftp://a", "file:///a", "javascript:alert(1)",
		"my site", "localhost:99999", "ann:hunter2@example.com", "https://ann:hunter2/x@example.com"} {
		if actual, err := NormalizeSiteURL(input); err == nil || strings.Contains(err.Error(), testPassword) {
			t.Errorf("%q: got %q, %v", input, actual, err)
		}
	}
}
