package layout

import (
	"maps"
	"slices"
	"testing"

	"redline/internal/testpage"
)

func TestATemplateRevealsBaselinesWithoutAFailedTest(t *testing.T) {
	images := []string{
		"logo.png", "web/docs/install-linux.png", "web/test-results/shots/a.spec.ts/home-expected.png",
		"web/e2e/golden/home.png", "web/shots/cart/a.spec.ts/home-linux.png", "web/shots/phone/a.spec.ts/home.png",
	}
	for template, expected := range map[string][]string{
		"{snapshotDir}/{testFilePath}/{arg}-{platform}{ext}":            {"web/shots/cart/a.spec.ts/home-linux.png"},
		"./shots{/projectName}/{testFileDir}/{testFileName}/{arg}{ext}": images[4:],
		"{testDir}/golden/{arg}{ext}":                                   {"web/e2e/golden/home.png"},
		"{testDir}/{arg}-{platform}{ext}":                               nil,
	} {
		p := testpage.NewProject(t)
		p.WriteFile("web/playwright.config.ts", []byte("export default { snapshotPathTemplate:\n'"+template+"' }"))
		for _, path := range images {
			p.WriteFile(path, nil)
		}
		if actual := slices.Sorted(maps.Keys(Find(p.Dir, Options{}).Baselines)); !slices.Equal(actual, expected) {
			t.Errorf("%s: got %v, expected %v", template, actual, expected)
		}
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add("{testDir}/shots{/projectName}/{arg}{ext}")
	f.Fuzz(func(t *testing.T, template string) {
		if expression := compileTemplate(template); expression != nil && expression.MatchString("") {
			t.Errorf("%q matches an empty path", template)
		}
	})
}
