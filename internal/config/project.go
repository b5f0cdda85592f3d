package config

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"
)

const shotsKey = "shots"

// modelKeys are the keys with which users may try to configure the model.
var modelKeys = []string{"judge", "model", "provider", "llm", "api_key", "base_url"}

var errModelInProject = errors.New("a project cannot set a model, its URL or an API key; " +
	"set them in the app, or with REDLINE_JUDGE_PROVIDER, REDLINE_JUDGE_MODEL, REDLINE_JUDGE_URL and REDLINE_JUDGE_KEY")

var parseSeals = newEnumParser(SealsOptional, SealsRequired)

// projectDecoder decodes the top-level mapping and the rules under shots.
type projectDecoder struct {
	*decoder
	config Config
}

// decodeProject decodes root, which is the top-level mapping of source.
func decodeProject(root *yaml.Node, source []byte) (Config, error) {
	p := &projectDecoder{decoder: newDecoder(source), config: Default()}
	// The rules under shots are decoded last, because they are validated against the top-level rule.
	var shots *yaml.Node
	deferShots := func(_, value *yaml.Node) error {
		shots = value
		return nil
	}
	err := p.decodeRule("", root, []field{
		{key: "baselines", decode: p.decodeBaselines},
		{key: "captures", decode: p.decodeCaptures},
		{key: "known_layouts", decode: p.decodeKnownLayouts},
		{key: "layouts", decode: p.decodeLayouts},
		{key: "seals", decode: p.decodeSeals},
		{key: shotsKey, decode: deferShots},
		{key: siteKey, decode: p.decodeSite},
		{key: "webhooks", decode: p.decodeWebhooks},
	})
	if err != nil {
		return Config{}, err
	}
	for _, directory := range p.config.Captures {
		if isWithin(directory, p.config.Baselines) {
			return Config{}, errorAt(root, "captures cannot be inside the baselines directory, %q", p.config.Baselines)
		}
	}
	if shots != nil {
		if err := p.decodeInFileOrder(shots, "checkout/**: {shift: 0}", p.decodeShotRule); err != nil {
			return Config{}, err
		}
	}
	return p.config, nil
}

func (p *projectDecoder) decodeCaptures(key, value *yaml.Node) error {
	directories, err := p.readScalars(key, value)
	if err != nil {
		return err
	}
	if len(directories) == 0 || slices.Contains(directories, "") {
		return errorAt(value, "captures needs a directory")
	}
	for i, directory := range directories {
		directories[i] = cleanPath(directory)
	}
	p.config.Captures = directories
	return nil
}

func (p *projectDecoder) decodeBaselines(key, value *yaml.Node) error {
	text, err := readScalar(key, value)
	if err != nil {
		return err
	}
	directory := cleanPath(text)
	isSubdirectory := fs.ValidPath(directory) && filepath.IsLocal(directory) && directory != "."
	if !isSubdirectory || isWithin(directory, ".git") || isWithin(directory, ".redline") {
		return errorAt(value, "baselines must be a directory inside the project, and %q is not", text)
	}
	p.config.Baselines = directory
	return nil
}

func (p *projectDecoder) decodeSeals(key, value *yaml.Node) (err error) {
	p.config.Seals, err = parseSeals(value.Value)
	return wrapAtValue(key, value, err)
}

func (p *projectDecoder) decodeShotRule(key, value *yaml.Node) error {
	pattern := key.Value
	if pattern == "" || !doublestar.ValidatePattern(pattern) {
		return errorAt(key, "%q is not a shot name or a valid pattern", pattern)
	}
	if err := p.decodeRule(pattern, value, nil); err != nil {
		return err
	}
	// The rule's warn_pct or fail_pct can conflict with the top-level value of the other.
	rules := p.config.Rules
	_, err := Config{Rules: rules[:1]}.WithOverrides(rules[len(rules)-1].Values).ResolveSettings("")
	return wrapAt(value, err)
}

// decodeRule decodes the settings, masks and assertions for pattern, from a mapping that may also have extraFields.
func (p *projectDecoder) decodeRule(pattern string, node *yaml.Node, extraFields []field) error {
	rule := Rule{Shots: pattern, Values: Values{}}
	fields := slices.Concat(extraFields, []field{
		{key: assertionsKey, decode: p.decodeAssertions(pattern)},
		{key: ignoreKey, decode: p.decodeMasks(pattern)},
	})
	// The order breaks ties between suggestions for an unknown key.
	slices.SortFunc(fields, func(a, b field) int { return strings.Compare(a.key, b.key) })
	for _, setting := range SettingTable {
		fields = append(fields, field{key: string(setting.Key), decode: rule.Values.decodeSetting})
	}
	for _, key := range modelKeys {
		fields = append(fields, rejectKey(key, errModelInProject))
	}
	err := p.decodeInFileOrder(node, "shift: 8", dispatchFields(fields))
	p.config.Rules = append(p.config.Rules, rule)
	return err
}

// decodeSetting adds one setting to v, and validates it together with those before it.
func (v Values) decodeSetting(key, value *yaml.Node) error {
	text, err := readScalar(key, value)
	if err != nil {
		return err
	}
	v[Key(key.Value)] = text
	return wrapAt(value, v.Validate())
}
