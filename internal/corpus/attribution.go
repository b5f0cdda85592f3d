package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"redline/internal/record"
)

// maxAttemptsPerEdit bounds the search for edits that change a screenshot.
const maxAttemptsPerEdit = 20

// EditedSite is a static site whose style sheet is edited in place, and restored.
type EditedSite struct {
	// Sheet and Pages are relative to Directory.
	Directory, Sheet string
	Pages            []string
	ViewportWidth    int
}

// AttributionScore is the outcome of one edit to a rule.
type AttributionScore struct {
	Selector, Property string
	Causes             []record.Cause
	// IsCorrect is set if there is one cause, which names only that selector and property.
	IsCorrect bool
	// HasLine is set if that cause's source is the edited line.
	HasLine bool
}

// WriteSite writes the generated site of seed into directory.
func WriteSite(directory string, seed int) (EditedSite, error) {
	random := rand.New(rand.NewPCG(uint64(seed), 2))
	siteTheme := pickTheme(random)
	written := EditedSite{Directory: directory, Sheet: "app.css", ViewportWidth: viewportSize.Width}
	components := slices.Clone(componentNames)
	random.Shuffle(len(components), func(i, j int) { components[i], components[j] = components[j], components[i] })
	files := map[string]string{written.Sheet: strings.ReplaceAll(siteTheme.formatStyleSheet(), ";", ";\n")}
	for names := range slices.Chunk(components, (len(components)+1)/2) {
		body, err := buildBody(random, siteTheme, names)
		if err != nil {
			return written, err
		}
		name := names[0] + ".html"
		written.Pages = append(written.Pages, name)
		files[name] = siteTheme.formatHead() + "<link rel=stylesheet href=app.css><body>" + body
	}
	err := os.MkdirAll(directory, 0o777)
	for name, text := range files {
		err = cmp.Or(err, os.WriteFile(filepath.Join(directory, name), []byte(text), 0o666))
	}
	return written, err
}

// ScoreEdits makes editCount random edits that change a screenshot, one at a time, and checks the causes of each.
func (s EditedSite) ScoreEdits(ctx context.Context, seed, editCount int) (scores []AttributionScore, err error) {
	sheetPath := filepath.Join(s.Directory, s.Sheet)
	sheet, err := os.ReadFile(sheetPath)
	if err != nil {
		return nil, err
	}
	rules, err := s.listRules(string(sheet))
	if err != nil {
		return nil, err
	}
	checker, err := openSiteChecker(ctx, s)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, checker.close(), os.WriteFile(sheetPath, sheet, 0o666)) }()
	random := rand.New(rand.NewPCG(uint64(seed), 3))
	for attempt := 0; len(scores) < editCount && attempt < editCount*maxAttemptsPerEdit; attempt++ {
		change := pickRuleEdit(random, string(sheet), rules)
		if change.sheet == string(sheet) {
			continue
		}
		if err := os.WriteFile(sheetPath, []byte(change.sheet), 0o666); err != nil {
			return nil, err
		}
		causes, err := checker.findCauses(ctx)
		if err != nil {
			return nil, err
		}
		if len(causes) > 0 {
			scores = append(scores, s.scoreEdit(change, causes))
		}
	}
	return scores, nil
}

func (s EditedSite) listRules(sheet string) ([]cssRule, error) {
	var html []byte
	for _, name := range s.Pages {
		text, err := os.ReadFile(filepath.Join(s.Directory, name))
		if err != nil {
			return nil, err
		}
		html = append(html, text...)
	}
	rules := listEditableRules(sheet, string(html))
	if len(rules) == 0 {
		return nil, fmt.Errorf("%s has no rule that applies to %q", s.Sheet, s.Pages)
	}
	return rules, nil
}

func (s EditedSite) scoreEdit(change ruleEdit, causes []record.Cause) AttributionScore {
	normalize := strings.NewReplacer(" ", "", "\n", "", "\t", "", "*", "", "::", ":", `"`, "", "'", "").Replace
	isOther := func(style record.StyleChange) bool {
		return normalize(style.Selector) != normalize(change.selector) || style.Property != change.property
	}
	styles := causes[0].Styles
	score := AttributionScore{Selector: change.selector, Property: change.property, Causes: causes}
	score.IsCorrect = len(causes) == 1 && len(styles) > 0 && !slices.ContainsFunc(styles, isOther)
	score.HasLine = score.IsCorrect && styles[0].Source == fmt.Sprintf("%s:%d", s.Sheet, change.line)
	return score
}
