package config

import (
	"strings"
	"testing"

	"redline/compare"
	"redline/internal/shot"
)

func TestSetChangesOnlyOneLine(t *testing.T) {
	setShift := func(e *Editor) { e.SetValue("", "shift", "0") }
	for _, ending := range []string{"\n", "\r\n"} {
		text := strings.ReplaceAll(sampleFile, "\n", ending)
		expected := strings.Replace(text, "shift: 4", "shift: 0", 1)
		assertEqual(t, "edited file", mustEdit(t, text, setShift), expected)
	}
	assertEqual(t, "edited file", mustEdit(t, "# To do\n", setShift), "# To do\nshift: 0\n")
}

func TestRemoveMaskRevertsAddMask(t *testing.T) {
	box, _ := compare.ParseMask("1,2,30%,4")
	for _, mask := range []SharedMask{
		{Box: box},
		{Shots: "*@phone", Box: box},
		{Shots: "checkout/**", Variants: []shot.Variant{"", "2x"}, Box: box},
	} {
		added := mustEdit(t, sampleFile, func(e *Editor) { e.AddMask(mask) })
		if config := mustParse(t, added); len(config.Masks) != 4 {
			t.Fatalf("got:\n%s", added)
		}
		removed := mustEdit(t, added, func(e *Editor) {
			if err := e.RemoveMask(mask); err != nil {
				t.Fatal(err)
			}
		})
		if removed != sampleFile {
			t.Errorf("got:\n%s", removed)
		}
	}
}

func TestEditingAnAliasDoesNotModifyItsAnchor(t *testing.T) {
	const source = "shots:\n  a: &loose {shift: 20}\n  b: *loose\n  c: {<<: *loose, band: 9}\n"
	config := mustParse(t, mustEdit(t, source, func(e *Editor) { e.SetValue("b", "shift", "1") }))
	for name, expected := range map[shot.Name]int{"a": 20, "b": 1, "c": 20} {
		assertEqual(t, "shift of "+string(name), mustResolveSettings(t, config, name).Shift, expected)
	}
}

func TestSetPreservesTheProfile(t *testing.T) {
	text := strings.NewReplacer(`"{{`, "{{", `}}"`, "}}").Replace(readFullExample(t))
	edited := mustEdit(t, text, func(e *Editor) { e.SetValue("", "shift", "5") })
	assertEqual(t, "profile", mustParse(t, edited).Site, mustParse(t, text).Site)
}
