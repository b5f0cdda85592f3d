package config

import (
	"errors"
	"fmt"
	"math"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// checkURL requires a host, and scheme or its TLS form. Its errors omit text, which may contain a password.
func checkURL(text, scheme string) error {
	parsed, err := url.Parse(replacePlaceholders(text))
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != scheme && parsed.Scheme != scheme+"s" {
		return fmt.Errorf("the value is not a URL such as %s://localhost:3000", scheme)
	}
	if password, _ := parsed.User.Password(); password != "" && password != placeholderValue {
		return errors.New("a URL cannot contain a password; put it in an environment variable, and write {{secrets.NAME}} instead")
	}
	if port, _ := strconv.Atoi(parsed.Port()); parsed.Port() != "" && (port < 1 || port > math.MaxUint16) {
		return fmt.Errorf("the port is outside the range 1 to %d", math.MaxUint16)
	}
	return nil
}

// NormalizeSiteURL normalizes a site's URL from user input. The default scheme is http for a host that looks
// like a development server, and https otherwise. The default host for a port alone is localhost.
func NormalizeSiteURL(input string) (string, error) {
	text := strings.TrimSpace(input)
	if startsWithPlaceholder(text) {
		return text, nil
	}
	port := strings.TrimPrefix(text, ":")
	if _, err := strconv.Atoi(port); err == nil {
		text = "localhost:" + port
	}
	scheme, remainder, found := strings.Cut(text, "://")
	if !found || strings.ContainsAny(scheme, "/?") {
		scheme = inferScheme(text)
		remainder = text
	}
	text = strings.ToLower(scheme) + "://" + remainder
	if err := checkURL(text, "http"); err != nil {
		return "", err
	}
	return text, nil
}

// inferScheme returns "" if text does not start with a host, as with a file path or a mistyped scheme.
func inferScheme(text string) string {
	parsed, err := url.Parse("//" + replacePlaceholders(text))
	if err != nil {
		return ""
	}
	host := strings.ToLower(parsed.Hostname())
	topLevelDomain := host[strings.LastIndexByte(host, '.')+1:]
	isPath := strings.HasPrefix(host, ".") || host == "~"
	isScheme := slices.Contains([]string{"http", "https", "file"}, host) || strings.HasSuffix(parsed.Host, ":")
	isLocalName := topLevelDomain == host || slices.Contains([]string{"localhost", "local", "test"}, topLevelDomain)
	switch {
	case isPath || isScheme:
		return ""
	case parsed.Port() == "443":
		return "https"
	case parsed.Port() != "" || net.ParseIP(host) != nil || isLocalName:
		return "http"
	}
	return "https"
}

func (scope templateScope) parseSiteURL(text string) (string, error) {
	if _, err := scope.parseTemplate(text); err != nil {
		return "", err
	}
	return NormalizeSiteURL(text)
}

// parseSeedSite rejects keywords such as "stable", which would otherwise parse as a host that matches nothing.
func (scope templateScope) parseSeedSite(text string) (string, error) {
	keywords := []string{"stable", "new", "both", "all", "true", "false", "*"}
	if slices.Contains(keywords, strings.ToLower(text)) {
		return "", fmt.Errorf("%q is not the URL of a site, such as staging.example.com", text)
	}
	return scope.parseSiteURL(text)
}

func (scope templateScope) parseServerURL(text string) (string, error) {
	if _, err := scope.parseTemplate(text); err != nil || startsWithPlaceholder(text) {
		return text, err
	}
	return text, checkURL(text, "ws")
}

// parseRoute accepts a path on the site or an absolute URL.
func (scope templateScope) parseRoute(text string) (string, error) {
	if _, err := scope.parseTemplate(text); err != nil || startsWithPlaceholder(text) {
		return text, err
	}
	path := text
	if index := strings.IndexAny(text, "?#"); index >= 0 {
		path = text[:index]
	}
	if strings.Contains(path, "://") && !strings.HasPrefix(path, "/") {
		return text, checkURL(text, "http")
	}
	expandedPath := replacePlaceholders(path)
	_, err := url.Parse(expandedPath)
	hasSingleSlash := strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//")
	if err != nil || !hasSingleSlash || strings.Contains(expandedPath, `\`) {
		return "", errors.New("the value is neither a path that starts with one /, such as /pricing, nor an http:// or https:// URL")
	}
	return text, nil
}
