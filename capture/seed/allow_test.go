package seed

import (
	"testing"

	"redline/capture/site"
)

func TestOnlyNamedSitesAreAllowed(t *testing.T) {
	t.Setenv("STAGING", "https://staging.example.com")
	profile := site.Profile{
		URL:       "http://me:{{secrets.PASSWORD}}@localhost:3000",
		SeedSites: []string{"{{secrets.STAGING}}", "{{secrets.NEVER_SET}}", "https://pr-*.example.com", "https://example.org/next/", "http://[::1]:8080"},
	}
	for address, expected := range map[string]bool{
		"http://localhost:3000/":               true,
		"https://Staging.example.com:443/shop": true,
		"https://pr-12.example.com":            true,
		"https://example.org/next/":            true,
		"http://[::1]:8080":                    true,
		"http://localhost:3001":                false,
		"https://example.com":                  false,
		"http://staging.example.com":           false,
		"https://pr-12.live.example.com":       false,
		"https://example.org":                  false,
		"https://example.org/main/":            false,
		"{{secrets.NEVER_SET}}":                false,
	} {
		if actual := IsAllowed(profile, address); actual != expected {
			t.Errorf("IsAllowed(%q) is %t", address, actual)
		}
	}
}
