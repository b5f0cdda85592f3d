package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows and minimal containers have no time zone database

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"redline/capture/site"
)

const (
	siteKey       = "site"
	maxCrawlLimit = 10_000
	// maxSiteTextBytes bounds the total size of a profile's strings, which aliases can multiply.
	maxSiteTextBytes = 4 * maxFileBytes
)

var (
	localeRegexp    = compileLazily(`^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*$`)
	parseCrawlLimit = newRangeParser(0, maxCrawlLimit)
)

// siteDecoder decodes the value of the site key.
type siteDecoder struct {
	*decoder
	profile site.Profile
	// location is the time zone in which the now key is parsed.
	location *time.Location
	scope    templateScope
	// shotLines maps the lowercase name of each page and screenshot to its line number.
	shotLines map[string]int
	textBytes int
}

func (p *projectDecoder) decodeSite(key, value *yaml.Node) error {
	s := &siteDecoder{
		decoder:   p.decoder,
		profile:   site.DefaultProfile(),
		location:  time.UTC,
		scope:     templateScope{},
		shotLines: map[string]int{},
	}
	err := s.decodeProfile(key, value)
	p.config.Site = s.profile
	return err
}

// decodeProfile accepts a URL or a mapping.
func (s *siteDecoder) decodeProfile(key, value *yaml.Node) error {
	profile := &s.profile
	decodeURL := s.decodeText(assignTo(&profile.URL, s.scope.parseSiteURL))
	// A scalar that starts with "url:" is a mapping that lacks the space after the colon.
	if value.Kind == yaml.ScalarNode && !strings.HasPrefix(value.Value, "url:") {
		return decodeURL(key, value)
	}
	fields := []field{
		{key: "url", decode: decodeURL},
		{key: "folder", decode: s.decodeText(s.setDirectory)},
		{key: "server", decode: s.decodeText(assignTo(&profile.Server, s.scope.parseServerURL))},
		{key: "up", decode: s.decodeText(assignTo(&profile.Up, parseString))},
		{key: "down", decode: s.decodeText(assignTo(&profile.Down, parseString))},
		{key: "time_zone", decode: s.decodeText(s.setTimeZone)},
		{key: "now", decode: s.decodeText(s.setNow)},
		{key: "locale", decode: s.decodeText(assignTo(&profile.Locale, parseLocale))},
		{key: "timeout", decode: s.decodeText(assignTo(&profile.Timeout, parseTimeout))},
		{key: "variants", decode: s.decodeVariants},
		{key: "crawl", decode: s.decodeCrawl},
		{key: "login", decode: s.decodeLogin},
		{key: "seed", decode: s.decodeCalls(&profile.Seed)},
		{key: "after_seed", decode: s.decodeCalls(&profile.AfterSeed)},
		{key: "seed_sites", decode: s.decodeList(s.decodeText(appendTo(&profile.SeedSites, s.scope.parseSeedSite)))},
	}
	fields = append(fields, s.listFramingFields(&profile.Framing)...)
	fields = append(fields, field{key: "pages", decode: s.decodePages})
	return s.decodeInFieldOrder(value, "url: http://localhost:3000", fields)
}

func (s *siteDecoder) countTextBytes(node *yaml.Node) error {
	s.textBytes += len(node.Value)
	if s.textBytes > maxSiteTextBytes {
		return errorAt(node, "with its aliases expanded, site exceeds the limit of %d MB", maxSiteTextBytes>>20)
	}
	return nil
}

// decodeText is decodeScalar for a value that must not be empty and counts toward maxSiteTextBytes.
func (s *siteDecoder) decodeText(set setFunc) decodeFunc {
	return func(key, value *yaml.Node) error {
		text, err := readScalar(key, value)
		if err != nil {
			return err
		}
		if text == "" {
			return errorAt(value, "%s is empty", key.Value)
		}
		if err := s.countTextBytes(value); err != nil {
			return err
		}
		return wrapAtValue(key, value, set(text))
	}
}

// readTemplate returns a string that is sent to the site, with its whitespace preserved.
func (s *siteDecoder) readTemplate(node *yaml.Node) (string, error) {
	if err := cmp.Or(s.countTextBytes(node), s.checkTruncatedValue(node)); err != nil {
		return "", err
	}
	text, err := s.scope.parseTemplate(node.Value)
	return text, wrapAt(node, err)
}

func (s *siteDecoder) setDirectory(text string) (err error) {
	if s.profile.URL != "" {
		return errors.New("a site has either url or folder")
	}
	s.profile.Directory, err = parseProjectPath(text)
	return err
}

func (s *siteDecoder) setTimeZone(name string) error {
	location, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return fmt.Errorf("%q is not a time zone such as UTC or Europe/Berlin", name)
	}
	s.location = location
	s.profile.TimeZone = name
	return nil
}

func (s *siteDecoder) setNow(text string) (err error) {
	s.profile.Now, err = parseTimestamp(text, s.location)
	return err
}

func parseLocale(text string) (string, error) {
	tag := strings.ReplaceAll(text, "_", "-")
	if !localeRegexp().MatchString(tag) {
		return "", fmt.Errorf("%q is not a language tag such as en-US or de", text)
	}
	return tag, nil
}

// decodeCrawl accepts a boolean, a limit or a mapping.
func (s *siteDecoder) decodeCrawl(key, value *yaml.Node) error {
	crawl := &s.profile.Crawl
	setLimit := assignTo(&crawl.Limit, parseCrawlLimit)
	if value.Kind != yaml.ScalarNode {
		return s.decodeInFieldOrder(value, "limit: 50", []field{
			{key: "limit", decode: s.decodeText(setLimit)},
			{key: "except", decode: s.decodeList(s.decodeText(appendTo(&crawl.Except, parsePathGlob)))},
		})
	}
	setEnabledOrLimit := func(text string) error {
		enabled, err := ParseBool(text)
		if err != nil {
			return setLimit(text)
		}
		if !enabled {
			crawl.Limit = 0
		}
		return nil
	}
	return s.decodeText(setEnabledOrLimit)(key, value)
}

func parsePathGlob(text string) (string, error) {
	if !doublestar.ValidatePattern(text) || strings.Contains(text, "://") {
		return "", fmt.Errorf("%q is not a path pattern such as /admin/**", text)
	}
	return "/" + strings.TrimPrefix(text, "/"), nil
}

func (s *siteDecoder) decodeLogin(_, value *yaml.Node) error {
	login := &s.profile.Login
	err := s.decodeInFieldOrder(value, "route: /login", []field{
		{key: "route", decode: s.decodeText(assignTo(&login.Route, s.scope.parseRoute))},
		{key: "steps", decode: s.decodeSteps(&login.Steps, nil)},
		{key: "state", decode: s.decodeText(assignTo(&login.State, parseProjectPath))},
		{key: "token_js", decode: s.decodeText(assignTo(&login.TokenJS, s.scope.parseTemplate))},
	})
	if err != nil {
		return err
	}
	if len(login.Steps) > 0 && login.Route == "" {
		return errorAt(value, "the login's steps need a route, such as /login")
	}
	if login.TokenJS != "" {
		s.scope[site.FromToken] = value.Line
	}
	isScreenshot := func(step site.Step) bool { return step.Action == site.Screenshot }
	if index := slices.IndexFunc(login.Steps, isScreenshot); index >= 0 {
		err := errors.New("the login takes no screenshots; list its route under pages, with signed_out: true")
		return wrapAtLine(login.Steps[index].Line, err)
	}
	return nil
}
