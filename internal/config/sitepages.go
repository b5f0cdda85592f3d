package config

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"redline/capture/site"
	"redline/internal/shot"
)

// maxNameSegmentBytes reserves part of a file name for the variant and the extension.
const maxNameSegmentBytes = 200

func (s *siteDecoder) decodePages(_, value *yaml.Node) error {
	if value.Kind == yaml.SequenceNode {
		return errorAt(value, `pages takes a name for each page, so that its route can change: write lines like "pricing: /pricing", with no dash`)
	}
	return s.decodeEntries(value, "home: /", s.decodePage)
}

// decodePage accepts a route, a list of routes or a mapping.
func (s *siteDecoder) decodePage(key, value *yaml.Node) error {
	page := site.Page{Name: shot.NormalizeName(strings.TrimSpace(key.Value)), Framing: s.profile.Framing}
	if err := s.registerShotName(page.Name, key.Line); err != nil {
		return wrapAt(key, err)
	}
	decodeRoutes := s.decodeList(s.decodeText(appendTo(&page.Routes, s.scope.parseRoute)))
	var err error
	if value.Kind == yaml.MappingNode {
		fields := slices.Concat(s.listFramingFields(&page.Framing), []field{
			{key: "route", decode: decodeRoutes},
			{key: "routes", decode: decodeRoutes},
			{key: "signed_out", decode: s.decodeText(assignTo(&page.SignedOut, ParseBool))},
			{key: "steps", decode: s.decodeSteps(&page.Steps, &page)},
		})
		err = s.decodeInFieldOrder(value, "routes: /pricing", fields)
	} else {
		err = decodeRoutes(key, value)
	}
	if err != nil {
		return err
	}
	if len(page.Routes) == 0 {
		return errorAt(key, "the page %q needs a route, such as /pricing", page.Name)
	}
	s.profile.Pages = append(s.profile.Pages, page)
	return nil
}

// registerShotName validates name and checks that it is unique, also on a case-insensitive file system.
func (s *siteDecoder) registerShotName(name shot.Name, line int) error {
	if err := name.Validate(); err != nil {
		return err
	}
	text := string(name)
	lowercaseName := strings.ToLower(text)
	isTooLong := func(segment string) bool { return len(segment) > maxNameSegmentBytes }
	switch {
	case strings.Contains(text, "@"):
		return fmt.Errorf("%q is not a shot name: @ comes before the variant, which is appended automatically", text)
	case strings.ContainsAny(text, shot.WindowsReservedCharacters) || replacePlaceholders(text) != text:
		return fmt.Errorf("%q is not a shot name: it names a file, so it cannot contain %s or {{…}}",
			text, shot.WindowsReservedCharacters)
	case slices.ContainsFunc(strings.Split(text, "/"), isTooLong):
		return fmt.Errorf("the shot name exceeds the limit of %d bytes", maxNameSegmentBytes)
	case s.shotLines[lowercaseName] != 0:
		return fmt.Errorf("the name %q is already used on line %d", text, s.shotLines[lowercaseName])
	}
	s.shotLines[lowercaseName] = line
	return nil
}
