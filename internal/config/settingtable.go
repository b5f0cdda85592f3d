package config

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"redline/compare"
)

// Setting describes one setting to the file parser, the command line and the app.
type Setting struct {
	Key   Key
	Label string
	Help  string
	// Choices lists the values of an enumerated or boolean setting.
	Choices []string
	// ProjectOnly is true if the setting does not apply when comparing two files outside a project.
	ProjectOnly bool
	// FormatValue formats the setting's value as it is written in redline.yaml.
	FormatValue func(Settings) string
	setValue    func(settings *Settings, text string) error
}

// SettingTable lists every setting that takes a single value.
var SettingTable = []Setting{
	bindEnum(
		Setting{Key: "mode", Label: "Pixel test", Help: "how a pixel is judged"},
		compare.Modes,
		func(s *Settings) *compare.Mode { return &s.Mode }),
	bindNumber(
		Setting{Key: "tolerance", Label: "Tolerance", Help: "levels allowed in mode channel"},
		func(s *Settings) *float64 { return &s.Tolerance }),
	bindNumber(
		Setting{Key: "color_threshold", Label: "Colour threshold", Help: "distance allowed in mode yiq, 0 to 1"},
		func(s *Settings) *float64 { return &s.ColorThreshold }),
	bindNumber(
		Setting{Key: "shift", Label: "Forgiven shift", Help: "pixels of reflow that only warn"},
		func(s *Settings) *int { return &s.Shift }),
	bindNumber(
		Setting{Key: "band", Label: "Band height", Help: "pixels; a shorter block cannot move alone"},
		func(s *Settings) *int { return &s.Band }),
	bindBool(
		Setting{Key: "scroll", Label: "Follows a scroll", Help: "forgive any offset of the whole image"},
		func(s *Settings) *bool { return &s.Scroll }),
	bindOptionalNumber(
		Setting{Key: "fail_pct", Label: "Fail above %", Help: "fail only above this percentage of pixels"},
		func(s *Settings) **float64 { return &s.FailPct }),
	bindOptionalNumber(
		Setting{Key: "warn_pct", Label: "Warn above %", Help: "warn above this percentage of pixels"},
		func(s *Settings) **float64 { return &s.WarnPct }),
	bindOptionalNumber(
		Setting{Key: "max_regions", Label: "Most regions", Help: "fail only above this many regions"},
		func(s *Settings) **int { return &s.MaxRegions }),
	bindEnum(
		Setting{Key: "size", Label: "Different sizes", Help: "what to do with images of different sizes"},
		compare.SizeRules,
		func(s *Settings) *compare.SizeRule { return &s.Size }),
	bindEnum(
		Setting{Key: "on_new", Label: "First captures", Help: "review a first capture, or accept it unreviewed", ProjectOnly: true},
		[]OnNew{OnNewReview, OnNewAccept},
		func(s *Settings) *OnNew { return &s.OnNew }),
	bindDirectory(
		Setting{Key: ReferencesKey, Label: "Design exports", Help: "directory of substitutes for missing baselines", ProjectOnly: true},
		func(s *Settings) *string { return &s.References }),
	bindEnum(
		Setting{Key: "pin", Label: "Pin to sources", Help: "head makes a baseline stale once the committed sources change", ProjectOnly: true},
		[]Pin{PinNone, PinHead},
		func(s *Settings) *Pin { return &s.Pin }),
}

// bindField returns setting with accessors for the field of Settings that selectField points to.
func bindField[T any](setting Setting, selectField func(*Settings) *T, parse parseFunc[T], format func(T) string) Setting {
	setting.FormatValue = func(settings Settings) string { return format(*selectField(&settings)) }
	setting.setValue = func(settings *Settings, text string) (err error) {
		*selectField(settings), err = parse(text)
		return err
	}
	return setting
}

func bindEnum[T ~string](setting Setting, values []T, selectField func(*Settings) *T) Setting {
	setting.Choices = toStrings(values)
	format := func(value T) string { return string(value) }
	return bindField(setting, selectField, newEnumParser(values...), format)
}

func bindBool(setting Setting, selectField func(*Settings) *bool) Setting {
	setting.Choices = []string{"false", "true"}
	return bindField(setting, selectField, ParseBool, strconv.FormatBool)
}

func bindNumber[T int | float64](setting Setting, selectField func(*Settings) *T) Setting {
	parse := func(text string) (T, error) { return parseNumber[T](text, setting.Key.unitSuffix()) }
	format := func(value T) string { return fmt.Sprint(value) }
	return bindField(setting, selectField, parse, format)
}

func bindOptionalNumber[T int | float64](setting Setting, selectField func(*Settings) **T) Setting {
	parse := func(text string) (*T, error) {
		if text == Unset {
			return nil, nil
		}
		value, err := parseNumber[T](text, setting.Key.unitSuffix())
		return &value, err
	}
	format := func(value *T) string {
		if value == nil {
			return Unset
		}
		return fmt.Sprint(*value)
	}
	return bindField(setting, selectField, parse, format)
}

func bindDirectory(setting Setting, selectField func(*Settings) *string) Setting {
	parse := func(text string) (string, error) {
		if text == Unset {
			return "", nil
		}
		return cleanPath(text), nil
	}
	format := func(directory string) string { return cmp.Or(directory, Unset) }
	return bindField(setting, selectField, parse, format)
}

// unitSuffix returns the unit that may follow the value of a numeric setting.
func (k Key) unitSuffix() string {
	if strings.HasSuffix(string(k), "_pct") {
		return "%"
	}
	return "px"
}
