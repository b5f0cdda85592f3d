package format

import (
	"net/url"
	"slices"
	"strings"

	"redline/capture/site"
	"redline/internal/config"
)

// SiteProfile describes the pages and variants that profile captures.
func SiteProfile(profile site.Profile) string {
	var parts, variants []string
	if len(profile.Pages) > 0 {
		parts = append(parts, "the "+Count(len(profile.Pages), "page")+" in "+config.FileName)
	}
	if profile.Crawl.Limit > 0 {
		parts = append(parts, "up to "+Count(profile.Crawl.Limit, "page")+" that it finds by following links")
	}
	for _, variant := range profile.Variants {
		variants = append(variants, string(variant.Name))
	}
	pages := strings.Join(parts, " and ")
	return "Redline opens the site in a browser, and takes " + pages + ", as " + strings.Join(variants, ", ") + "."
}

// SiteSideEffects lists what a capture does besides loading pages, for the user to confirm.
func SiteSideEffects(profile site.Profile) (effects []string) {
	calls := slices.Concat(profile.Seed, profile.AfterSeed)
	if len(calls) > 0 {
		effects = append(effects, "It first makes "+Count(len(calls), "request")+" that may change the site's data.")
	}
	if names := profile.SecretNames(); len(names) > 0 {
		effects = append(effects, "It sends $"+strings.Join(names, ", $")+" from your environment.")
	}
	if hosts := listHosts(profile, calls); len(hosts) > 0 {
		effects = append(effects, "It also contacts "+strings.Join(hosts, ", ")+".")
	}
	return effects
}

// listHosts returns the sorted, distinct hosts of the absolute URLs in profile and calls.
func listHosts(profile site.Profile, calls []site.Call) []string {
	addresses := []string{profile.Server, profile.Login.Route}
	for _, call := range calls {
		addresses = append(addresses, call.Path, call.Find.Path, call.Until.Path)
	}
	for _, page := range profile.Pages {
		addresses = append(addresses, page.Routes...)
	}
	var hosts []string
	for _, text := range addresses {
		if address, err := url.Parse(text); err == nil && address.Host != "" {
			hosts = append(hosts, address.Host)
		} else if err != nil && strings.Contains(text, "://") {
			hosts = append(hosts, text)
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}
