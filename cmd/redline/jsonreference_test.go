package main

import (
	"cmp"
	"encoding"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"redline/internal/baseline"
	"redline/internal/format"
	"redline/internal/record"
	"redline/internal/review"
)

const jsonReferencePath = "../../docs/json.md"

// documentTypes holds the type of each document that a command prints, by its section's anchor.
var documentTypes = map[string]reflect.Type{
	"comparison":     reflect.TypeFor[format.ComparisonDocument](),
	"run-document":   reflect.TypeFor[record.RunDocument](),
	"summary":        reflect.TypeFor[record.Summary](),
	"result":         reflect.TypeFor[record.ResultDocument](),
	"run-list-entry": reflect.TypeFor[runListEntry](),
	"outcome":        reflect.TypeFor[format.OutcomeDocument](),
	"decision":       reflect.TypeFor[record.Decision](),
	"baseline":       reflect.TypeFor[baseline.Info](),
	"version":        reflect.TypeFor[baseline.History](),
	"mask":           reflect.TypeFor[maskListEntry](),
	"verification":   reflect.TypeFor[review.Verification](),
	"prune":          reflect.TypeFor[pruneDocument](),
	"report":         reflect.TypeFor[reportDocument](),
	"demo":           reflect.TypeFor[demoDocument](),
	"trust":          reflect.TypeFor[trustDocument](),
	"error":          reflect.TypeFor[errorDocument](),
}

// referenceSection maps each field of one documented object to the anchor of its own section, or to "".
type referenceSection map[string]string

var (
	fieldPattern  = regexp.MustCompile("`([^`]+)`")
	anchorPattern = regexp.MustCompile(`\]\(#([a-z-]+)\)`)
)

// parseReference reads each "###" section's table of fields, and its line that includes other sections' fields.
func parseReference(markdown string) map[string]referenceSection {
	sections := map[string]referenceSection{}
	includedAnchors := map[string][]string{}
	for _, text := range strings.Split(markdown, "\n### ")[1:] {
		heading, body, _ := strings.Cut(text, "\n")
		anchor := strings.ReplaceAll(strings.ToLower(heading), " ", "-")
		sections[anchor] = referenceSection{}
		for line := range strings.Lines(body) {
			if strings.HasPrefix(line, "Includes ") {
				includedAnchors[anchor] = findSubmatches(anchorPattern, line)
			} else if cells := strings.Split(line, "|"); strings.HasPrefix(line, "| `") {
				for _, field := range findSubmatches(fieldPattern, cells[1]) {
					sections[anchor][field] = strings.Join(findSubmatches(anchorPattern, cells[2]), "")
				}
			}
		}
	}
	var collectFields func(anchor string) referenceSection
	collectFields = func(anchor string) referenceSection {
		fields := referenceSection{}
		for _, included := range includedAnchors[anchor] {
			maps.Copy(fields, collectFields(included))
		}
		maps.Copy(fields, sections[anchor])
		return fields
	}
	for anchor := range sections {
		sections[anchor] = collectFields(anchor)
	}
	return sections
}

func findSubmatches(pattern *regexp.Regexp, text string) (submatches []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		submatches = append(submatches, match[1])
	}
	return submatches
}

// listJSONFields returns the fields that encoding/json writes for structType. An outer field hides an embedded one.
func listJSONFields(structType reflect.Type) map[string]reflect.Type {
	fields, ownFields := map[string]reflect.Type{}, map[string]reflect.Type{}
	for field := range structType.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "-":
		case name == "" && field.Anonymous:
			maps.Copy(fields, listJSONFields(findObjectType(field.Type)))
		case field.IsExported():
			ownFields[cmp.Or(name, field.Name)] = field.Type
		}
	}
	maps.Copy(fields, ownFields)
	// A field of an empty type only hides another, and is never written.
	maps.DeleteFunc(fields, func(_ string, fieldType reflect.Type) bool { return fieldType.Size() == 0 })
	return fields
}

// findObjectType returns the struct that valueType is or contains, or nil if its values are scalars.
func findObjectType(valueType reflect.Type) reflect.Type {
	if valueType.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return nil
	}
	switch valueType.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return findObjectType(valueType.Elem())
	case reflect.Struct:
		return valueType
	default:
		return nil
	}
}

func assertDocumented(t *testing.T, sections map[string]referenceSection, anchor string, objectType reflect.Type) {
	t.Helper()
	fields := listJSONFields(objectType)
	actual, expected := slices.Sorted(maps.Keys(sections[anchor])), slices.Sorted(maps.Keys(fields))
	if !slices.Equal(actual, expected) {
		t.Errorf("%s#%s has the fields\n%q, and %v has\n%q", jsonReferencePath, anchor, actual, objectType, expected)
		return
	}
	for name, fieldType := range fields {
		childType, childAnchor := findObjectType(fieldType), sections[anchor][name]
		if (childType == nil) != (childAnchor == "") {
			t.Errorf("%s#%s: %q has the type %v, and must link to a section only if that is an object", jsonReferencePath, anchor, name, fieldType)
		} else if childType != nil {
			assertDocumented(t, sections, childAnchor, childType)
		}
	}
}

func TestTheJSONReferenceMatchesTheTypes(t *testing.T) {
	markdown, err := os.ReadFile(jsonReferencePath)
	if err != nil {
		t.Fatal(err)
	}
	sections := parseReference(string(markdown))
	for anchor, documentType := range documentTypes {
		assertDocumented(t, sections, anchor, findObjectType(documentType))
	}
}
