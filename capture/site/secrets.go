package site

import (
	"maps"
	"slices"

	"redline/internal/secret"
)

// SecretNames names the environment variables that the profile mentions.
func (p Profile) SecretNames() []string {
	texts := append(p.listSelectors(), p.URL, p.Server, p.Login.Route, p.Login.TokenJS)
	steps := slices.Clone(p.Login.Steps)
	for _, page := range p.Pages {
		texts = append(append(texts, page.Routes...), page.listSelectors()...)
		steps = append(steps, page.Steps...)
	}
	for _, step := range steps {
		texts = append(append(texts, step.Target, step.Text), step.listSelectors()...)
	}
	for _, call := range slices.Concat(p.Seed, p.AfterSeed) {
		texts = append(texts, call.Path, string(call.Body), call.Find.Path, call.Until.Path)
		for _, values := range []map[string]string{call.Headers, call.Find.Where, call.Until.Where} {
			texts = slices.AppendSeq(texts, maps.Values(values))
		}
	}
	return secret.FindNames(texts...)
}

func (f Framing) listSelectors() []string { return slices.Concat([]string{f.Element}, f.Mask, f.Hide) }
