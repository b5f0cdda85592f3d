package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"redline/compare"
	"redline/internal/shot"
)

const ignoreKey = "ignore"

// boxKeys names the lengths of a box, in the order of its list form.
var boxKeys = [...]string{"x", "y", "width", "height"}

// SharedMask is an ignore region in redline.yaml.
type SharedMask struct {
	// Shots is the pattern that the mask is listed under, or "" for the whole project.
	Shots string `json:"shots,omitempty"`
	// Variants, if not empty, restricts the mask to those variants.
	Variants []shot.Variant `json:"variants,omitempty"`
	Box      compare.Mask   `json:"box"`
	// Name is an optional label, such as "Clock". It is no part of the mask's identity.
	Name string `json:"name,omitempty"`
}

// maxMaskNameLength is in characters.
const maxMaskNameLength = 80

// CheckMaskName rejects a name that would not fit on one line of a list.
func CheckMaskName(name string) error {
	if utf8.RuneCountInString(name) > maxMaskNameLength || strings.ContainsFunc(name, unicode.IsControl) || !utf8.ValidString(name) {
		return fmt.Errorf("the name of an ignore region must be one line of at most %d characters", maxMaskNameLength)
	}
	return nil
}

// AppliesTo reports whether the mask applies to the named shot.
func (m SharedMask) AppliesTo(name shot.Name) bool {
	return matchesScope(name, m.Shots) && (len(m.Variants) == 0 || slices.Contains(m.Variants, name.Variant()))
}

// Equal reports whether two masks have the same pattern, variants and box.
func (m SharedMask) Equal(other SharedMask) bool {
	return m.Shots == other.Shots && m.Box == other.Box && slices.Equal(m.Variants, other.Variants)
}

func (p *projectDecoder) decodeMasks(pattern string) decodeFunc {
	return func(_, value *yaml.Node) error {
		boxes := value.Content
		if isSingleBox(value) {
			boxes = []*yaml.Node{value}
		}
		for _, box := range boxes {
			mask, err := readMask(p.decoder, resolveAlias(box))
			if err != nil {
				return err
			}
			mask.Shots = pattern
			p.config.Masks = append(p.config.Masks, mask)
		}
		return nil
	}
}

// isSingleBox reports whether the value of ignore is one box rather than a list of boxes.
func isSingleBox(node *yaml.Node) bool {
	if node.Kind != yaml.SequenceNode {
		return true
	}
	return len(node.Content) == len(boxKeys) && !slices.ContainsFunc(node.Content, isBox)
}

// isBox distinguishes a whole box from one of its lengths.
func isBox(node *yaml.Node) bool {
	node = resolveAlias(node)
	return node.Kind != yaml.ScalarNode || strings.Contains(node.Value, ",")
}

// readMask reads a mask from a mapping, a list of four lengths or a comma-separated string.
func readMask(d *decoder, node *yaml.Node) (SharedMask, error) {
	if node.Kind == yaml.MappingNode {
		return readMaskMapping(d, node)
	}
	lengths, err := d.readScalars(newScalar("each length of a box"), node)
	if err != nil {
		return SharedMask{}, err
	}
	text := strings.Join(lengths, ",")
	if len(lengths) > 1 {
		text = strings.ReplaceAll(text, " ", "")
	}
	box, err := compare.ParseMask(text)
	return SharedMask{Box: box}, wrapAt(node, err)
}

func readMaskMapping(d *decoder, node *yaml.Node) (SharedMask, error) {
	var mask SharedMask
	lengths := map[string]string{}
	decodeLength := func(name string) decodeFunc {
		return decodeScalar(func(text string) error {
			lengths[name] = text
			return nil
		})
	}
	decodeVariants := func(key, value *yaml.Node) error {
		names, err := d.readScalars(key, value)
		for _, name := range names {
			mask.Variants = append(mask.Variants, shot.ParseVariant(name))
		}
		return err
	}
	err := d.decodeInFileOrder(node, "x: 10", dispatchFields([]field{
		{key: "x", decode: decodeLength("x")},
		{key: "y", decode: decodeLength("y")},
		{key: "width", decode: decodeLength("width")},
		{key: "height", decode: decodeLength("height")},
		{key: "w", decode: decodeLength("width"), hidden: true},
		{key: "h", decode: decodeLength("height"), hidden: true},
		{key: "variants", decode: decodeVariants},
		{key: "name", decode: decodeScalar(func(text string) error {
			mask.Name = text
			return CheckMaskName(text)
		})},
	}))
	if err != nil {
		return mask, err
	}
	if len(lengths) < len(boxKeys) {
		return mask, errorAt(node, "a box needs x, y, width and height")
	}
	mask.Box, err = compare.NewMask(lengths["x"], lengths["y"], lengths["width"], lengths["height"])
	return mask, wrapAt(node, err)
}
