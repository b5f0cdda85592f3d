package seed

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"redline/capture/site"
)

var userInfoPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://[^/?#]*@`) })

// IsAllowed reports whether the profile names address as a site to seed, in url or in seed_sites.
func IsAllowed(profile site.Profile, address string) bool {
	target, ok := parseSiteURL(address)
	return ok && slices.ContainsFunc(slices.Concat(profile.SeedSites, []string{profile.URL}), func(text string) bool {
		pattern, ok := parseSiteURL(text)
		return ok && matchesSite(pattern, target)
	})
}

// parseSiteURL fills an address's secrets. It drops the credentials first, which may hold any character.
func parseSiteURL(text string) (*url.URL, bool) {
	filled, err := Replies{}.Fill(userInfoPattern().ReplaceAllString(text, "://"))
	if err != nil {
		return nil, false
	}
	address, err := url.Parse(filled)
	return address, err == nil && address.Host != ""
}

// matchesSite compares origins, in which * stands for part of one host label, and the pattern's base path if it has one.
func matchesSite(pattern, target *url.URL) bool {
	// path.Match stops * at a slash, so labels are separated by slashes.
	toSegments := strings.NewReplacer(".", "/", ":", "/")
	sameOrigin, _ := path.Match(toSegments.Replace(formatOrigin(pattern)), toSegments.Replace(formatOrigin(target)))
	return sameOrigin && (site.BasePath(pattern) == "" || site.BasePath(pattern) == site.BasePath(target))
}

// Skip returns the replies for a site that is not seeded. They fill secrets and the token, and no other reference.
func Skip(api API) Replies { return Replies{api: api, skipped: true} }
