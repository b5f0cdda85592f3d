package layout

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"redline/internal/imagefile"
)

var (
	// errNotCapture is returned for a candidate that is another kind of output, such as a diff image.
	errNotCapture = errors.New("the image is not a capture")
	// errOutdated is returned for a candidate whose baseline has been replaced since it was written.
	errOutdated = errors.New("the failure image is outdated")
)

// findBaseline returns a candidate's baseline, or an error unless exactly one file matches.
func (s *search) findBaseline(c candidate) (string, error) {
	findMatches := c.findBaselines
	if findMatches == nil {
		findMatches = (*search).findBaselinesByPattern
	}
	matches, err := findMatches(s, c)
	switch {
	case err != nil:
		return "", err
	case len(matches) == 1 && IsValidBaselinePath(matches[0]):
		return matches[0], nil
	case len(matches) > 1:
		return "", fmt.Errorf("%s: its baseline could be %s; say which under layouts in redline.yaml",
			c.path, strings.Join(matches, " or "))
	}
	return "", fmt.Errorf("%s: the project has no baseline as %s compared it; "+
		"run the tests again, or say where it is under layouts in redline.yaml", c.path, c.Tool)
}

// findBaselinesByPattern returns the paths that match the Baselines pattern with a candidate's values.
func (s *search) findBaselinesByPattern(c candidate) ([]string, error) {
	if baseline, isComplete := c.baselines.expandPath(c.values); isComplete {
		return []string{baseline}, nil
	}
	extension := path.Ext(c.path)
	images := slices.Clone(s.imagesByName[c.values["name"]+extension])
	if !strings.HasSuffix(string(c.Baselines), "/{name}"+extension) {
		images = s.listImages()
	}
	return slices.DeleteFunc(images, func(file string) bool {
		values := c.baselines.matchPath(file)
		return values == nil || !values.isConsistentWith(c.values)
	}), nil
}

// listImages returns the paths in imagesByName, sorted.
func (s *search) listImages() []string {
	return sortUnique(slices.Concat(slices.Collect(maps.Values(s.imagesByName))...))
}

// filterPaths returns a new slice of the files that satisfy predicate.
func filterPaths(files []string, predicate func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !predicate(file) })
}

// preferPaths is filterPaths, but returns all files if none satisfies predicate.
func preferPaths(files []string, predicate func(string) bool) []string {
	if preferred := filterPaths(files, predicate); len(preferred) > 0 {
		return preferred
	}
	return files
}

func sortUnique(files []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(files)))
}

// readImage returns nil for an unreadable file.
func (s *search) readImage(file string) []byte {
	data, _ := imagefile.Read(s.toAbsolute(file))
	return data
}

// findIdenticalImages returns the paths in imagesByName that have the same bytes as file.
func (s *search) findIdenticalImages(file string) []string {
	if s.unhashedBySize == nil {
		s.unhashedBySize = map[int64][]string{}
		s.imagesByDigest = map[[sha256.Size]byte][]string{}
		for _, image := range s.listImages() {
			if info, err := os.Stat(s.toAbsolute(image)); err == nil {
				s.unhashedBySize[info.Size()] = append(s.unhashedBySize[info.Size()], image)
			}
		}
	}
	data := s.readImage(file)
	if data == nil {
		return nil
	}
	size := int64(len(data))
	for _, image := range s.unhashedBySize[size] {
		digest := sha256.Sum256(s.readImage(image))
		s.imagesByDigest[digest] = append(s.imagesByDigest[digest], image)
	}
	delete(s.unhashedBySize, size)
	return s.imagesByDigest[sha256.Sum256(data)]
}
