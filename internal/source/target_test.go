package source

import "testing"

func TestSharesRoutesDetectsReleasesWithTheSamePages(t *testing.T) {
	for urls, expected := range map[[2]string]bool{
		{"https://a.test/v1", "https://a.test/v2"}:       true,
		{"https://a.test/", "https://a.test/v2"}:         true,
		{"https://a.test/v1/", "https://a.test/v1/?x=1"}: true,
		{"https://a.test/v1/", "https://a.test/v2/"}:     false,
		{"https://a.test", "https://a.test:8443"}:        false,
		{"https://a.test", "https://a.test"}:             false,
		{"{{secrets.STABLE}}", "{{secrets.NEW}}"}:        false,
		{"https://a.test", ""}:                           false,
	} {
		if actual := (Target{URL: urls[0]}).sharesRoutes(Target{URL: urls[1]}); actual != expected {
			t.Errorf("%q: got %v, expected %v", urls, actual, expected)
		}
	}
}
