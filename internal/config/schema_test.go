package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
)

func compileSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(Schema))
	if err := errors.Join(err, compiler.AddResource("schema.json", document)); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("schema.json")
}

// validateWithSchema validates text as an editor does, which treats a timestamp as a string.
func validateWithSchema(schema *jsonschema.Schema, text string) error {
	var document yaml.Node
	var value any
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return err
	}
	var retagTimestamps func(*yaml.Node)
	retagTimestamps = func(node *yaml.Node) {
		node.Tag = strings.Replace(node.Tag, "!!timestamp", "!!str", 1)
		for _, child := range node.Content {
			retagTimestamps(child)
		}
	}
	retagTimestamps(&document)
	if err := document.Decode(&value); err != nil {
		return err
	}
	return schema.Validate(value)
}

// listAlternatives returns schema and its anyOf alternatives, with references resolved.
func listAlternatives(schema *jsonschema.Schema) (alternatives []*jsonschema.Schema) {
	if schema == nil {
		return nil
	}
	if schema.Ref != nil {
		return listAlternatives(schema.Ref)
	}
	for _, alternative := range schema.AnyOf {
		alternatives = append(alternatives, listAlternatives(alternative)...)
	}
	return append(alternatives, schema)
}

// walkWithSchemas visits each value in a file with the schemas that describe it.
func walkWithSchemas(node *yaml.Node, schemas []*jsonschema.Schema, visit func(*yaml.Node, []*jsonschema.Schema)) {
	visit(node, schemas)
	for i, child := range node.Content {
		var childSchemas []*jsonschema.Schema
		for _, schema := range schemas {
			item, _ := schema.Items.(*jsonschema.Schema)
			additional, _ := schema.AdditionalProperties.(*jsonschema.Schema)
			if node.Kind == yaml.SequenceNode {
				childSchemas = append(childSchemas, listAlternatives(item)...)
			} else if i%2 == 1 {
				property := schema.Properties[node.Content[i-1].Value]
				childSchemas = slices.Concat(childSchemas, listAlternatives(property), listAlternatives(additional))
			}
		}
		walkWithSchemas(child, childSchemas, visit)
	}
}

// listSchemaValues returns the enum values of schemas, except for booleans.
func listSchemaValues(schemas []*jsonschema.Schema) (values []string) {
	for _, schema := range schemas {
		if schema.Enum != nil && schema.Enum.Values[0] != true {
			for _, value := range schema.Enum.Values {
				values = append(values, value.(string))
			}
		}
	}
	return values
}

// listParserValues returns the enum values that the parser accepts for scalar, from its error for an invalid one.
func listParserValues(root, scalar *yaml.Node) []string {
	original := scalar.Value
	defer func() { scalar.Value = original }()
	scalar.Value = "zzz"
	_, err := decodeProject(root, nil)
	match := regexp.MustCompile(`: "zzz" is not ((?:[\w.]+, )*[\w.]+) or ([\w.]+)$`).FindStringSubmatch(fmt.Sprint(err))
	if match == nil || match[1] == "true" {
		return nil
	}
	return append(strings.Split(match[1], ", "), match[2])
}

// listParserKeys returns the keys that the parser accepts in mapping, from its error for an unknown one.
func listParserKeys(root, mapping *yaml.Node) []string {
	original := mapping.Content
	defer func() { mapping.Content = original }()
	mapping.Content = append([]*yaml.Node{newScalar("zzz"), newScalar("1")}, original...)
	_, err := decodeProject(root, nil)
	unknown, _ := errors.AsType[unknownKeyError](err)
	if slices.Contains(unknown.validKeys, "x") {
		return append(unknown.validKeys, "w", "h") // hidden fields
	}
	return unknown.validKeys
}

func TestSchemaMatchesParserKeysAndEnums(t *testing.T) {
	document, err := parseDocument([]byte(readFullExample(t)))
	if err != nil {
		t.Fatal(err)
	}
	root := document.Content[0]
	closedSchemas := map[*jsonschema.Schema]bool{}
	walkWithSchemas(root, listAlternatives(compileSchema(t)), func(node *yaml.Node, schemas []*jsonschema.Schema) {
		var inSchema, inParser []string
		switch node.Kind {
		case yaml.MappingNode:
			for _, schema := range schemas {
				if schema.AdditionalProperties == false {
					inSchema = slices.Collect(maps.Keys(schema.Properties))
					closedSchemas[schema] = true
				}
			}
			inParser = listParserKeys(root, node)
		case yaml.ScalarNode:
			inSchema = listSchemaValues(schemas)
			inParser = listParserValues(root, node)
		}
		slices.Sort(inSchema)
		slices.Sort(inParser)
		if !slices.Equal(inSchema, inParser) {
			t.Errorf("line %d: the schema accepts %q, and the parser %q", node.Line, inSchema, inParser)
		}
	})
	if expected := strings.Count(Schema, `"additionalProperties": false`); len(closedSchemas) != expected {
		t.Errorf("testdata/full.yaml covers %d of the schema's %d object types", len(closedSchemas), expected)
	}
}

func TestSchemaAndParserAcceptEveryExample(t *testing.T) {
	schema := compileSchema(t)
	examples := map[string]string{
		sampleFile:                 "sample",
		readFullExample(t):         "full.yaml",
		"# nothing yet\n":          "empty",
		"shots:\nignore:\nsite:\n": "empty keys",
	}
	documents, _ := filepath.Glob("../../docs/*.md")
	for _, path := range append(documents, "../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?s)```yaml\\s*?\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			examples[block[1]] = path
		}
	}
	if !slices.Contains(slices.Collect(maps.Values(examples)), filepath.FromSlash("../../docs/profile.md")) {
		t.Error("the manual's examples were not found")
	}
	for text, origin := range examples {
		_, parserErr := Parse([]byte(text))
		schemaErr := validateWithSchema(schema, text)
		if parserErr != nil || schemaErr != nil {
			t.Errorf("%s:\n%s\nparser error: %v\nschema error: %v", origin, text, parserErr, schemaErr)
		}
	}
}

func TestSchemaAndParserRejectInvalidFiles(t *testing.T) {
	schema := compileSchema(t)
	invalidFiles := []string{
		"shfit: 4", "mode: fuzzy", "shift: -1", "shift: 2.5", "band: 0", "fail_pct: 101", "fail_pct: 0,5", "tolerance: 256",
		"color_threshold: 2", "scroll: maybe", "seals: always", "baselines: ../b", "ignore: [[1, 2, 3]]", "ignore: {x: 1, y: 2, w: 3}",
		"shots: {a: {captures: b}}", "shots: [a]", "layouts: [{captures: a.png}]", "webhooks: {format: slack}",
		"webhooks: {url: 'https://a.test', secret: s}", "webhooks: {url_env: $URL, format: slack}", "webhooks: {url_env: U, format: slack, timeout: 301}",
	}
	for _, lines := range []string{
		"url: a\nfolder: b", "folder: /srv", "server: localhost", "now: tomorrow", "locale: English", "timeout: 30000", "area: full",
		"crawl: 10001", "crawl: many", "variants: [mobile]", "variants: []", "variants: {a: {width: 99}}", "variants: {a: {scale: 5}}",
		"pages: [/]", "pages: {a: b}", "pages: {a: {mask: b}}", "pages: {/a: /a}", "pages: {a@b: /}", "login: {steps: [click: a]}",
		wrapInPage("- click: #a"), wrapInPage("- click: [a=b]"), wrapInPage("- {click: a, hover: b}"),
		wrapInPage("- {click: a, mask: b}"), wrapInPage("- wait: 500"), wrapInPage("- fill: a"),
		"seed: {name: a}", "seed: {method: POST, path: /a}", "seed: {post: /a, find: {timeout: 1s}}", "seed: {post: /a, headers: {a: [b]}}",
	} {
		invalidFiles = append(invalidFiles, wrapInSite(lines))
	}
	for _, text := range invalidFiles {
		_, isRejected := errors.AsType[*jsonschema.ValidationError](validateWithSchema(schema, text))
		if _, err := Parse([]byte(text)); err == nil || !isRejected {
			t.Errorf("%q: parser error %v, schema error %v; expected both", text, err, validateWithSchema(schema, text))
		}
	}
}
