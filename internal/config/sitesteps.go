package config

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"redline/capture/site"
	"redline/internal/shot"
)

const (
	stepExample = "click: text=Pay"
	// maxScrollOffset exceeds the height of any page, so it also represents "bottom".
	maxScrollOffset = 10_000_000
)

var (
	stepActions       = []site.Action{site.Click, site.Fill, site.Press, site.Hover, site.Scroll, site.Wait, site.Screenshot}
	parseScrollOffset = newRangeParser(0, maxScrollOffset)
)

// stepDecoder decodes the steps of one page or of the login.
type stepDecoder struct {
	site  *siteDecoder
	steps *[]site.Step
	// page is nil for the login.
	page *site.Page
}

func (s *siteDecoder) decodeSteps(steps *[]site.Step, page *site.Page) decodeFunc {
	return s.decodeList(stepDecoder{site: s, steps: steps, page: page}.decodeStep)
}

func (d stepDecoder) decodeStep(_, node *yaml.Node) error {
	entries, err := d.site.listEntries(node, stepExample)
	if err != nil {
		return err
	}
	action, err := d.findAction(node, entries)
	if err != nil {
		return err
	}
	step := site.Step{Line: node.Line, Action: action}
	isPageScreenshot := action == site.Screenshot && d.page != nil
	if isPageScreenshot {
		step.Framing = d.page.Framing
	}
	if err := d.site.decodeInFieldOrder(node, stepExample, d.listFields(&step)); err != nil {
		return err
	}
	if action == "" || action != site.Screenshot && len(entries) != 1 {
		return errorAt(node, "a step is one of click, fill, press, hover, scroll, wait and screenshot, and only a screenshot has more keys")
	}
	if action == site.Fill {
		return nil // decodeFill has appended the steps
	}
	if isPageScreenshot {
		name := d.page.Name + "/" + shot.Name(step.Target)
		if err := d.site.registerShotName(name, node.Line); err != nil {
			return wrapAt(node, err)
		}
	}
	*d.steps = append(*d.steps, step)
	return nil
}

// findAction returns the only action among the entries of the step node, or "" if there is none.
func (d stepDecoder) findAction(node *yaml.Node, entries []entry) (site.Action, error) {
	var actions []entry
	for _, e := range entries {
		if slices.Contains(stepActions, site.Action(e.key.Value)) {
			actions = append(actions, e)
		}
	}
	if len(actions) == 0 {
		return "", nil
	}
	if len(actions) > 1 {
		secondKey := actions[1].key
		return "", errorAt(secondKey, "a step has one action; put a dash before %s", secondKey.Value)
	}
	action := actions[0]
	if isNull(action.value) {
		return "", cmp.Or(d.site.checkCommentedKeys(action.key), errorAt(node, "%s needs a value", action.key.Value))
	}
	return site.Action(action.key.Value), nil
}

func (d stepDecoder) listFields(step *site.Step) []field {
	s := d.site
	decodeTarget := d.decodeTarget(step)
	decodeScroll := func(key, value *yaml.Node) error {
		switch keyword := strings.ToLower(value.Value); {
		case keyword == "top":
			step.Offset = 0
		case keyword == "bottom":
			step.Offset = maxScrollOffset
		case isNumeric(value):
			return s.decodeText(assignTo(&step.Offset, parseScrollOffset))(key, value)
		default:
			return decodeTarget(key, value)
		}
		return nil
	}
	decodeWait := func(key, value *yaml.Node) error {
		if isNumeric(value) {
			return s.decodeText(assignTo(&step.Pause, parseDuration))(key, value)
		}
		return decodeTarget(key, value)
	}
	setScreenshotName := func(text string) error {
		step.Target = string(shot.NormalizeName(text))
		return nil
	}
	return slices.Concat(s.listFramingFields(&step.Framing), []field{
		{key: string(site.Click), decode: decodeTarget},
		{key: string(site.Hover), decode: decodeTarget},
		{key: string(site.Press), decode: s.decodeText(assignTo(&step.Target, s.scope.parseTemplate))},
		{key: string(site.Fill), decode: d.decodeFill},
		{key: string(site.Scroll), decode: decodeScroll},
		{key: string(site.Wait), decode: decodeWait},
		{key: string(site.Screenshot), decode: s.decodeText(setScreenshotName)},
	})
}

// isNumeric distinguishes a number or a duration from a selector, which cannot start with a digit.
func isNumeric(node *yaml.Node) bool { return startsWithDigit(strings.TrimLeft(node.Value, "-.")) }

func (d stepDecoder) decodeTarget(step *site.Step) decodeFunc {
	return d.site.decodeSelector(assignTo(&step.Target, parseString))
}

// decodeFill appends one step for each selector, in file order.
func (d stepDecoder) decodeFill(key, value *yaml.Node) error {
	entries, err := d.site.listEntries(value, "input[name=email]: a@example.com")
	if err := cmp.Or(err, d.site.checkCommentedKeys(key)); err != nil {
		return err
	}
	if len(entries) == 0 {
		return errorAt(value, "fill needs a selector and a string")
	}
	for _, e := range entries {
		if e.value.Kind != yaml.ScalarNode || isNull(e.value) {
			return errorAt(e.key, `fill: %s needs one string; to clear the input, write ""`, e.key.Value)
		}
		step := site.Step{Line: e.key.Line, Action: site.Fill}
		if err := d.decodeTarget(&step)(key, e.key); err != nil {
			return err
		}
		step.Text, err = d.site.readTemplate(e.value)
		if err != nil {
			return err
		}
		*d.steps = append(*d.steps, step)
	}
	return nil
}
