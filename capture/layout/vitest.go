package layout

import (
	"bytes"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	vitestBaselineDirectory = "__screenshots__"
)

// vitestAttachmentDirectories are the defaults of attachmentsDir in Vitest 4 and 5.
var vitestAttachmentDirectories = []string{".vitest-attachments", ".vitest/attachments"}

var (
	// vitestAttachmentPath matches DIRECTORY/TEST_FILE/NAME-KIND-BROWSER-PLATFORM.png. NAME may contain
	// slashes, but Vitest removes dots from it, so the test file is the last directory with a dot.
	vitestAttachmentPath  = compileLazily(`^(?:(.+)/)?([^/]+\.[^/]+)/([^.]+)-(actual|reference|diff)(-[^/.]+\.png)$`)
	attachmentsDirSetting = compileLazily("attachmentsDir\\s*:\\s*['\"`]([^'\"`$]+)['\"`]")
)

func isVitestConfig(name string) bool {
	return strings.HasPrefix(name, "vite.config.") || strings.HasPrefix(name, "vitest.") && strings.Contains(name, ".config.")
}

// newVitestLayout returns the layout for an attachmentsDir. root is the directory of Vitest's
// configuration, or "" if attachments has a {root...} placeholder.
func newVitestLayout(root, attachments string) Layout {
	parse := func(c candidate) vitestAttachment {
		return parseVitestAttachment(path.Join(root, c.values["root"]), c.values["attachment"]+".png")
	}
	return Layout{
		Tool:             Vitest,
		Captures:         Pattern(attachments + "/{attachment...}.png"),
		Baselines:        "{root...}/__screenshots__/{file}/{name...}-{browser}.png",
		FailuresOnly:     true,
		KeepsOldFailures: true,
		MaskExample:      "toMatchScreenshot({ screenshotOptions: { mask: [page.getByTestId('clock')] } })",
		findBaselines: func(s *search, c candidate) ([]string, error) {
			return s.findVitestBaselines(c, parse(c))
		},
		readRecord: func(s *search, c candidate, _ string) evidence {
			return s.readVitestRecord(c, parse(c))
		},
	}
}

// vitestAttachment is the parsed path of an image in attachmentsDir.
type vitestAttachment struct {
	root, testDirectory, testFileName, name string
	// kind is "actual" for a mismatch, "reference" for a missing baseline, "diff", or "" for another image.
	kind string
	// suffix is "-BROWSER-PLATFORM.png".
	suffix string
}

func parseVitestAttachment(root, file string) vitestAttachment {
	groups := vitestAttachmentPath().FindStringSubmatch(file)
	if groups == nil {
		return vitestAttachment{}
	}
	return vitestAttachment{
		root:          root,
		testDirectory: path.Join(root, groups[1]),
		testFileName:  groups[2],
		name:          groups[3],
		kind:          groups[4],
		suffix:        groups[5],
	}
}

// findVitestLayouts returns a layout for each custom attachmentsDir.
func (s *search) findVitestLayouts() []Layout {
	rootsByDirectory := map[string]string{}
	var layouts []Layout
	addLayout := func(root, directory string) {
		if _, isKnown := rootsByDirectory[directory]; !isKnown && directory != path.Clean(root) {
			rootsByDirectory[directory] = root
			layouts = append(layouts, newVitestLayout(root, directory))
		}
	}
	for _, config := range s.vitestConfigs {
		for _, groups := range attachmentsDirSetting().FindAllSubmatch(s.readText(config), -1) {
			directory := s.toRelative(s.toAbsolute(s.resolvePath(config, string(groups[1]))))
			if relativeRoot, err := filepath.Rel(s.toAbsolute(directory), s.root); err == nil && filepath.IsLocal(relativeRoot) {
				continue // an ancestor of the project, such as "/", is too large to traverse
			}
			s.walkOnce(directory, s.options)
			s.outputs[directory] = true
			addLayout(path.Dir(config), directory)
		}
	}
	for _, file := range s.images {
		if root, directory, found := s.inferAttachmentsDirectory(file); found {
			addLayout(root, directory)
		}
	}
	return layouts
}

// inferAttachmentsDirectory finds the segments of a mismatch image's path whose removal gives the
// path of its test file. It covers an attachmentsDir that is computed or set on the command line.
func (t *tree) inferAttachmentsDirectory(file string) (root, directory string, found bool) {
	isDefault := func(name string) bool { return hasSegments(file, name) }
	if !strings.Contains(file, "-actual-") || isDefault(vitestBaselineDirectory) || slices.ContainsFunc(vitestAttachmentDirectories, isDefault) {
		return "", "", false
	}
	attachment := parseVitestAttachment("", file)
	if attachment.kind != "actual" || !platformSuffix().MatchString(trimExtension(file)) {
		return "", "", false
	}
	segments := strings.Split(attachment.testDirectory, "/")
	for end := 1; end <= len(segments); end++ {
		for start := range end {
			root = path.Join(segments[:start]...)
			if t.pathExists(path.Join(root, path.Join(segments[end:]...), attachment.testFileName)) {
				return root, path.Join(segments[:end]...), true
			}
		}
	}
	return "", "", false
}

// findVitestBaselines searches by path suffix, since screenshotDirectory can have any value.
func (s *search) findVitestBaselines(c candidate, a vitestAttachment) ([]string, error) {
	if a.kind != "actual" && a.kind != "reference" {
		return nil, errNotCapture
	}
	suffix := path.Join(a.testFileName, a.name+a.suffix)
	existing := s.selectVitestBaselines(a, filterPaths(s.imagesByName[path.Base(suffix)], func(file string) bool {
		return hasPathSuffix(file, suffix)
	}))
	if a.kind == "actual" {
		reference := strings.TrimSuffix(c.path, "-actual"+a.suffix) + "-reference" + a.suffix
		if len(existing) == 0 && s.pathExists(reference) {
			return nil, errOutdated
		}
		return existing, nil
	}
	if len(existing) > 0 && s.isVitestDirectoryInUse(a, existing[0]) {
		return nil, errOutdated
	}
	// A missing baseline belongs with the test file's other baselines.
	var baselines []string
	for _, sibling := range s.selectVitestBaselines(a, filterPaths(s.images, func(file string) bool {
		return hasSegments(file, a.testFileName) && platformSuffix().MatchString(trimExtension(file)) &&
			slices.Contains(s.imagesByName[path.Base(file)], file)
	})) {
		if s.isVitestDirectoryInUse(a, sibling) {
			index := strings.LastIndex("/"+sibling, "/"+a.testFileName+"/")
			baselines = append(baselines, sibling[:index]+suffix)
		}
	}
	if len(baselines) == 0 && !s.hasCustomVitestBaselines(a.root) {
		baselines = []string{path.Join(a.testDirectory, vitestBaselineDirectory, suffix)}
	}
	return sortUnique(baselines), nil
}

// selectVitestBaselines keeps the files that are in the screenshot directory of an attachment's test file.
func (s *search) selectVitestBaselines(a vitestAttachment, files []string) []string {
	files = filterPaths(files, func(file string) bool {
		// Another directory may have a test file of the same name.
		directory := path.Clean(file[:strings.LastIndex("/"+file, "/"+a.testFileName+"/")])
		owner := path.Dir(directory)
		belongsToOther := path.Base(directory) == vitestBaselineDirectory || s.pathExists(path.Join(owner, a.testFileName))
		return isInside(file, a.root) && (owner == path.Clean(a.testDirectory) || !belongsToOther)
	})
	isCustom := s.hasCustomVitestBaselines(a.root)
	files = preferPaths(files, func(file string) bool { return hasSegments(file, vitestBaselineDirectory) != isCustom })
	return preferPaths(files, func(file string) bool { return isInside(file, a.testDirectory) })
}

// isVitestDirectoryInUse reports false for a file in the default directory if the configuration names another.
func (s *search) isVitestDirectoryInUse(a vitestAttachment, file string) bool {
	return !hasSegments(file, vitestBaselineDirectory) || !s.hasCustomVitestBaselines(a.root) ||
		s.vitestConfigContains(a.root, vitestBaselineDirectory)
}

func (t *tree) hasCustomVitestBaselines(root string) bool {
	return t.vitestConfigContains(root, "screenshotDirectory") || t.vitestConfigContains(root, "resolveScreenshotPath")
}

func (t *tree) vitestConfigContains(root, text string) bool {
	return slices.ContainsFunc(t.vitestConfigs, func(config string) bool {
		return isInside(root+"/", path.Dir(config)) && bytes.Contains(t.readText(config), []byte(text))
	})
}

// addVitestOutputs adds the default attachment directories, which are beside the configuration and
// cannot be derived from a baseline's path.
func (s *search) addVitestOutputs() {
	if !slices.ContainsFunc(s.found.Layouts(), func(l *Layout) bool { return l.Tool == Vitest }) {
		return
	}
	for _, config := range append([]string{"."}, s.vitestConfigs...) {
		for _, directory := range vitestAttachmentDirectories {
			s.outputs[path.Join(path.Dir(config), directory)] = true
		}
	}
}

// vitestCache is a results.json, which holds the outcome of each test file's last run.
type vitestCache struct {
	modificationTime int64
	// failedByFile is set if the test file failed in any project.
	failedByFile map[string]bool
}

// readVitestRecord reports passedInLastRun if the test file passed after the image was written. A
// failed test file proves nothing, since any of its tests may have failed.
func (s *search) readVitestRecord(c candidate, a vitestAttachment) evidence {
	writeTime := s.getModificationTime(c.path)
	record := noEvidence
	for root := path.Clean(a.root); ; root = path.Dir(root) {
		for _, cache := range s.loadVitestCaches(root) {
			failed, isListed := cache.failedByFile[path.Join(a.testDirectory, a.testFileName)]
			if !isListed || cache.modificationTime < writeTime {
				continue
			} else if failed {
				return noEvidence
			}
			record = passedInLastRun
		}
		if root == path.Dir(root) {
			return record
		}
	}
}

func (s *search) loadVitestCaches(root string) []vitestCache {
	if caches, isLoaded := s.vitestCaches[root]; isLoaded {
		return caches
	}
	var caches []vitestCache
	directory := path.Join(root, "node_modules/.vite/vitest")
	entries, _ := os.ReadDir(s.toAbsolute(directory))
	for _, entry := range entries {
		file := path.Join(directory, entry.Name())
		if entry.IsDir() {
			file = path.Join(file, "results.json")
		}
		cache := vitestCache{modificationTime: s.getModificationTime(file), failedByFile: map[string]bool{}}
		// Each result is ["PROJECT:FILE", {"failed": BOOLEAN}].
		for _, result := range parseJSON[struct{ Results [][2]json.RawMessage }](s.readText(file)).Results {
			key := parseJSON[string](result[0])
			testFile := path.Join(root, key[strings.LastIndex(key, ":")+1:])
			failed := parseJSON[struct{ Failed *bool }](result[1]).Failed
			cache.failedByFile[testFile] = cache.failedByFile[testFile] || failed == nil || *failed
		}
		caches = append(caches, cache)
	}
	s.vitestCaches[root] = caches
	return caches
}
