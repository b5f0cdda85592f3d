package config

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"redline/capture/site"
	"redline/internal/shot"
)

const (
	maxVariants       = 50
	minViewportPixels = 100
	maxViewportPixels = 10_000
)

var (
	parseEngine         = newEnumParser(site.Chromium, site.Firefox, site.WebKit)
	parseColorScheme    = newEnumParser(site.Light, site.Dark)
	parseBuiltInDevice  = newEnumParser(site.Desktop, site.Tablet, site.Phone)
	parseViewportLength = newRangeParser(minViewportPixels, maxViewportPixels)
	parseScale          = newRangeParser(0.5, 4)
	variantNameRegexp   = compileLazily(`^[\pL\pN][\pL\pM\pN_.+-]{0,39}$`)

	// reservedVariantNames are properties, which appear as names only if the variant's name was omitted.
	reservedVariantNames = []string{"name", "browser", "device", "scheme", "width", "height", "scale"}
)

// decodeVariants accepts a name, a mapping from names to definitions, or a list of both.
func (s *siteDecoder) decodeVariants(key, value *yaml.Node) error {
	s.profile.Variants = nil
	decodeItem := func(_, item *yaml.Node) error {
		if item.Kind == yaml.ScalarNode {
			return s.decodeVariant(item, &yaml.Node{Tag: nullTag})
		}
		return s.decodeEntries(item, "dark: {scheme: dark}", s.decodeVariant)
	}
	if err := s.decodeList(decodeItem)(key, value); err != nil {
		return err
	}
	if len(s.profile.Variants) == 0 {
		return errorAt(value, "variants is empty; omit it for desktop")
	}
	return nil
}

// decodeVariant accepts null, a device or a mapping as the definition of the variant that key names.
func (s *siteDecoder) decodeVariant(key, value *yaml.Node) error {
	variant, isRecognized := inferVariant(key.Value)
	decodeDevice := s.decodeText(assignTo(&variant.Device, parseDevice))
	hasSameName := func(other site.Variant) bool { return strings.EqualFold(string(other.Name), string(variant.Name)) }
	var err error
	switch {
	case isNull(value) && !isRecognized:
		return errorAt(key, "variant %q is not desktop, tablet, phone, dark, firefox, webkit or a combination such as phone-dark; "+
			"define it, as in iphone: {device: iPhone 15}", key.Value)
	case !variantNameRegexp().MatchString(string(variant.Name)):
		return errorAt(key, "%q cannot name a variant; use up to 40 letters, digits and -", key.Value)
	case slices.ContainsFunc(s.profile.Variants, hasSameName):
		return errorAt(key, "there are two variants named %q", key.Value)
	case len(s.profile.Variants) == maxVariants:
		return errorAt(key, "there are more than %d variants", maxVariants)
	case slices.Contains(reservedVariantNames, key.Value):
		return errorAt(key, "%s belongs under a variant's name, as in wide: {width: 1920}", key.Value)
	case isNull(value): // the name is the whole definition
	case value.Kind == yaml.ScalarNode:
		err = decodeDevice(key, value)
	default:
		err = s.decodeInFieldOrder(value, "scheme: dark", []field{
			{key: "browser", decode: s.decodeText(assignTo(&variant.Engine, parseEngine))},
			{key: "device", decode: decodeDevice},
			{key: "scheme", decode: s.decodeText(assignTo(&variant.Scheme, parseColorScheme))},
			{key: "width", decode: s.decodeText(assignTo(&variant.Width, parseViewportLength))},
			{key: "height", decode: s.decodeText(assignTo(&variant.Height, parseViewportLength))},
			{key: "scale", decode: s.decodeText(assignTo(&variant.Scale, parseScale))},
		})
	}
	s.profile.Variants = append(s.profile.Variants, variant)
	return err
}

// inferVariant derives a variant from the dash-separated words of name, and reports whether it recognized every word.
func inferVariant(name string) (variant site.Variant, isRecognized bool) {
	variant = site.DefaultProfile().Variants[0]
	variant.Name = shot.ParseVariant(name)
	isRecognized = true
	for word := range strings.SplitSeq(string(variant.Name), "-") {
		if device, err := parseBuiltInDevice(word); err == nil {
			variant.Device = device
		} else if engine, err := parseEngine(word); err == nil {
			variant.Engine = engine
		} else if scheme, err := parseColorScheme(word); err == nil {
			variant.Scheme = scheme
		} else {
			isRecognized = false
		}
	}
	return variant, isRecognized
}

// parseDevice does not validate preset names, because only the browser driver has the list.
func parseDevice(text string) (string, error) {
	if device, err := parseBuiltInDevice(text); err == nil {
		return device, nil
	}
	if startsWithDigit(text) {
		return "", fmt.Errorf("%q is not a device; give a size as {width: 1920, height: 1080}", text)
	}
	return text, nil
}
