package github

import "testing"

func TestRemoteURLsNameARepository(t *testing.T) {
	for remote, expected := range map[string]string{
		"https://github.com/acme/shop.git":              "https://github.com/acme/shop",
		"https://dana:secret@GitHub.com:443/acme/shop/": "https://github.com/acme/shop",
		"git@github.com:acme/shop.js.git":               "https://github.com/acme/shop.js",
		"ssh://git@ssh.github.com:443/acme/shop":        "https://github.com/acme/shop",
		"ssh://git@git.example.com:2222/acme/shop.git":  "https://git.example.com/acme/shop",
		"https://git.example.com:8443/acme/shop":        "https://git.example.com:8443/acme/shop",
		"http://git.example.com/acme/shop":              "https://git.example.com/acme/shop",
		"http://127.0.0.1:81/acme/shop":                 "http://127.0.0.1:81/acme/shop",
		"https://git.example.com/group/team/shop":       "",
		"https://github.com/../shop":                    "",
		"/srv/shop.git":                                 "",
		"file:///acme/shop":                             "",
		"C:/acme/shop":                                  "",
		"":                                              "",
	} {
		repository, err := ParseRemoteURL(remote)
		if (err != nil) != (expected == "") || err == nil && repository.URL() != expected {
			t.Errorf("%q gives %q and %v, expected %q", remote, repository.URL(), err, expected)
		}
	}
}

func TestEachKindOfHostHasItsOwnAPI(t *testing.T) {
	for host, expected := range map[Host][2]string{
		PublicHost:                {"https://api.github.com/", "https://api.github.com/graphql"},
		"https://acme.ghe.com":    {"https://api.acme.ghe.com/", "https://api.acme.ghe.com/graphql"},
		"https://git.example.com": {"https://git.example.com/api/v3/", "https://git.example.com/api/graphql"},
	} {
		if restURL, graphqlURL := host.getAPIURLs(); [2]string{restURL, graphqlURL} != expected {
			t.Errorf("%s has %s and %s, expected %s", host, restURL, graphqlURL, expected)
		}
	}
}

func TestAnyTabOfAPullRequestIsItsAddress(t *testing.T) {
	const expected = "https://github.com/acme/shop/pull/12"
	for _, text := range []string{expected, " " + expected + "/files#diff-1\n", "https://www.github.com/acme/shop/pull/12?w=1"} {
		if address, err := ParseAddress(text); err != nil || address.URL() != expected {
			t.Errorf("%q gives %v and %v", text, address, err)
		}
	}
	for _, text := range []string{"", "12", "main...feature", expected + "x", "https://github.com/acme/shop/issues/12", "https://github.com/acme/shop/pull/-1"} {
		if address, err := ParseAddress(text); err == nil {
			t.Errorf("%q gives %v, expected an error", text, address)
		}
	}
}

func FuzzParseAddress(f *testing.F) {
	f.Add("https://dana@git.example.com:8443/acme/shop/pull/12/files")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = ParseRemoteURL(text) // it must not panic
		address, err := ParseAddress(text)
		if err != nil {
			return
		}
		if again, err := ParseAddress(address.URL()); err != nil || again != address {
			t.Fatalf("%q gives %v, whose URL gives %v and %v", text, address, again, err)
		}
	})
}
