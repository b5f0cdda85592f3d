package layout

import (
	"path"
	"regexp"
	"strings"
)

var (
	// templateSetting matches snapshotPathTemplate, and the pathTemplate of toHaveScreenshot, if they are string literals.
	templateSetting = compileLazily("(?:snapshotPathTemplate|pathTemplate)\\s*:\\s*[\"'`]([^\"'`$\\n]+)[\"'`]")
	// templateToken matches {name} and, with a prefix that is written only before a value, {-name}.
	templateToken = compileLazily(`\{([^\w{}]?)(\w+)\}`)
)

// tokenExpressions holds what the tokens of a template expand to. Any other is part of one path segment.
var tokenExpressions = map[string]string{
	"testDir":      `.*`,
	"snapshotDir":  `.*`,
	"testFileDir":  `.*`,
	"testFileName": `[^/]+\.[cm]?[jt]sx?`,
	"testFilePath": `.+\.[cm]?[jt]sx?`,
	"platform":     `(?:linux|darwin|win32)`,
	"arg":          `.+`,
	"ext":          `\.\w+`,
}

// compileTemplate returns the expression for the paths, relative to the configuration, that template can
// produce. It returns nil for one so general that any image could match.
func compileTemplate(template string) *regexp.Regexp {
	template = strings.TrimPrefix(template, "./")
	var expression strings.Builder
	isSpecific := false
	offset := 0
	for _, match := range templateToken().FindAllStringSubmatchIndex(template, -1) {
		literal, prefix, name := template[offset:match[0]], template[match[2]:match[3]], template[match[4]:match[5]]
		offset = match[1]
		isSpecific = isSpecific || strings.Trim(literal, "/.-_") != "" || name == "testFileName" || name == "testFilePath"
		value, isKnown := tokenExpressions[name]
		if !isKnown {
			value = `[^/]*`
		}
		if prefix != "" {
			value = "(?:" + regexp.QuoteMeta(prefix) + value + ")?"
		}
		expression.WriteString(regexp.QuoteMeta(literal) + value)
	}
	// A directory token may be empty, and then its slash is dropped.
	text := strings.ReplaceAll(expression.String(), ".*/", "(?:.*/)?") + regexp.QuoteMeta(template[offset:])
	compiled, err := regexp.Compile("^" + text + "$")
	if err != nil || !isSpecific {
		return nil
	}
	return compiled
}

// addTemplateBaselines records the images at the paths that a Playwright configuration's templates
// produce. Without it, only a failed test would reveal them.
func (s *search) addTemplateBaselines() {
	tool := newPlaywrightLayout()
	for _, config := range s.playwrightConfigs {
		directory := path.Dir(config)
		for _, setting := range templateSetting().FindAllSubmatch(s.readText(config), -1) {
			expression := compileTemplate(string(setting[1]))
			if expression == nil {
				continue
			}
			for _, files := range s.imagesByName {
				for _, file := range files {
					isMatch := isInside(file, directory) && expression.MatchString(strings.TrimPrefix(file, directory+"/"))
					if isMatch && s.found.Baselines[file] == nil && IsValidBaselinePath(file) && !s.isInOutputDirectory(file) {
						s.found.Baselines[file] = &tool
					}
				}
			}
		}
	}
}

// isInOutputDirectory reports whether file is among the results of a Playwright run.
func (s *search) isInOutputDirectory(file string) bool {
	for _, lastRun := range s.lastRunFiles {
		if directory := path.Dir(lastRun); directory != "." && isInside(file, directory) {
			return true
		}
	}
	return hasSegments(file, playwrightResultsDirectory)
}
