package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"redline/capture/site"
)

var (
	callNameRegexp   = compileLazily(`^[\pL\pN_-]+$`)
	headerNameRegexp = compileLazily(`^[\w-]+$`)
)

// callDecoder decodes one item of seed or after_seed.
type callDecoder struct {
	site *siteDecoder
	call site.Call
}

func (s *siteDecoder) decodeCalls(calls *[]site.Call) decodeFunc {
	return s.decodeList(func(_, node *yaml.Node) error {
		d := &callDecoder{site: s, call: site.Call{Line: node.Line}}
		if err := d.decodeCall(node); err != nil {
			return err
		}
		s.scope.defineCall(d.call)
		*calls = append(*calls, d.call)
		return nil
	})
}

func (d *callDecoder) decodeCall(node *yaml.Node) error {
	call := &d.call
	err := d.site.decodeInFieldOrder(node, "post: /api/orders", d.listFields())
	hasLookup := call.Find.Path != "" || call.Until.Path != ""
	switch {
	case isRequestKeyError(err):
		return errorAt(node, `a call's method is the key of its path, as in "post: /api/orders"`)
	case err != nil:
		return err
	case call.Path == "" && (call.Body != nil || !hasLookup):
		return errorAt(node, `a call needs a method and a path, as in "post: /api/orders"`)
	case call.Body == nil && call.DropOn422 != nil:
		return errorAt(node, "drop_on_422 needs a body")
	}
	return nil
}

// isRequestKeyError reports whether err is about the key method, path or url in the call's own mapping.
func isRequestKeyError(err error) bool {
	unknown, found := errors.AsType[unknownKeyError](err)
	isCallMapping := found && slices.Contains(unknown.validKeys, "post")
	return isCallMapping && slices.Contains([]string{"method", "path", "url"}, unknown.key)
}

func (d *callDecoder) listFields() []field {
	s := d.site
	call := &d.call
	var fields []field
	for _, method := range []string{"post", "put", "patch", "delete", "get"} {
		setRequest := func(route string) error { return d.setRequest(method, route) }
		fields = append(fields, field{key: method, decode: s.decodeText(setRequest)})
	}
	return slices.Concat(fields, []field{
		{key: "name", decode: s.decodeText(d.setName)},
		{key: "headers", decode: d.decodeStringMap(&call.Headers, "X-Api-Key: abc", parseHeaderName)},
		{key: "body", decode: d.decodeBody},
		{key: "drop_on_422", decode: s.decodeList(s.decodeText(appendTo(&call.DropOn422, parseFieldPath)))},
		{key: "find", decode: d.decodeLookup(&call.Find)},
		{key: "until", decode: d.decodeUntil},
	})
}

func (d *callDecoder) setRequest(method, route string) (err error) {
	if d.call.Path != "" {
		return fmt.Errorf("a call makes one request, and this one has %s; put a dash before the next", strings.ToLower(d.call.Method))
	}
	d.call.Method = strings.ToUpper(method)
	d.call.Path, err = d.site.scope.parseRoute(route)
	return err
}

func (d *callDecoder) setName(name string) error {
	switch {
	case name == site.FromSecrets || name == site.FromToken:
		return fmt.Errorf("{{%s}} is reserved; choose another name", name)
	case !callNameRegexp().MatchString(name):
		return fmt.Errorf("%q is not valid in a placeholder such as {{name.id}}; use letters, digits, _ and -", name)
	case d.site.scope[name] != 0:
		return fmt.Errorf("the call on line %d is already named %q", d.site.scope[name], name)
	}
	d.call.Name = name
	return nil
}

func (d *callDecoder) decodeUntil(key, value *yaml.Node) error {
	s := d.site
	call := &d.call
	// The polled path may refer to this call's own response, such as the ID of a job that it started.
	if call.Path != "" || call.Find.Path != "" {
		s.scope.defineCall(*call)
	}
	timeoutField := field{key: "timeout", decode: s.decodeText(assignTo(&call.Until.Timeout, parseTimeout))}
	return d.decodeLookup(&call.Until, timeoutField)(key, value)
}

// decodeLookup returns a decodeFunc for a path, or for a mapping whose path defaults to the call's.
func (d *callDecoder) decodeLookup(lookup *site.Lookup, extraFields ...field) decodeFunc {
	s := d.site
	decodePath := s.decodeText(assignTo(&lookup.Path, s.scope.parseRoute))
	return func(key, value *yaml.Node) error {
		if value.Kind == yaml.ScalarNode {
			return decodePath(key, value)
		}
		fields := slices.Concat(extraFields, []field{
			{key: "path", decode: decodePath},
			{key: "where", decode: d.decodeStringMap(&lookup.Where, "status: done", parseFieldPath)},
		})
		if err := s.decodeInFieldOrder(value, "where: {name: Demo}", fields); err != nil {
			return err
		}
		if lookup.Path == "" && len(lookup.Where) > 0 {
			lookup.Path = d.call.Path
		}
		if lookup.Path == "" {
			return errorAt(value, "%s needs a path, or a where filter for the call's own path", key.Value)
		}
		return nil
	}
}

// decodeStringMap returns a decodeFunc for a mapping of scalars, whose keys parseKey validates.
func (d *callDecoder) decodeStringMap(target *map[string]string, example string, parseKey parseFunc[string]) decodeFunc {
	decodeEntry := func(key, value *yaml.Node) error {
		name, err := parseKey(key.Value)
		if err != nil {
			return wrapAt(key, err)
		}
		if value.Kind != yaml.ScalarNode || isOmitted(value) {
			return errorAt(key, "%s takes a single value", name)
		}
		text, err := d.site.readTemplate(value)
		(*target)[name] = cmp.Or(formatJSONLiteral(value), text)
		return err
	}
	return func(_, value *yaml.Node) error {
		*target = map[string]string{}
		return d.site.decodeEntries(value, example, decodeEntry)
	}
}

func parseHeaderName(name string) (string, error) {
	if !headerNameRegexp().MatchString(name) {
		return "", fmt.Errorf("%q is not a valid header name", name)
	}
	return name, nil
}

func parseFieldPath(text string) (string, error) {
	if len(site.SplitFieldPath(text)) == 0 {
		return "", fmt.Errorf("%q is not a field path such as owner.email", text)
	}
	return text, nil
}
