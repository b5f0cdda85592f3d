package baseline

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"redline/internal/shot"
)

// NameChecker finds shots whose files would collide on some file system.
type NameChecker struct {
	set           *Set
	namesByFolded map[string][]shot.Name
}

// NewNameChecker returns a checker that knows the baselines' names and the names in captured.
func (s *Set) NewNameChecker(captured []shot.Name) NameChecker {
	checker := NameChecker{set: s, namesByFolded: map[string][]shot.Name{}}
	for name := range s.pathsByShot {
		checker.addName(name)
	}
	for _, name := range captured {
		checker.addName(name)
	}
	return checker
}

func (c NameChecker) addName(name shot.Name) {
	folded := name.FoldCase()
	if !slices.Contains(c.namesByFolded[folded], name) {
		c.namesByFolded[folded] = append(c.namesByFolded[folded], name)
	}
}

// CheckName returns an error if a shot's baseline or seal would collide with another shot's.
// file is the image to name in the error.
func (c NameChecker) CheckName(name shot.Name, file string) error {
	for _, other := range c.namesByFolded[name.FoldCase()] {
		if other != name {
			return fmt.Errorf("%s: the names %q and %q differ only in case, so macOS and Windows would keep them in one file; rename one",
				file, name, other)
		}
	}
	if c.set.HasBaseline(name) {
		return nil
	}
	return c.checkDirectoryCollision(name, file)
}

// checkDirectoryCollision refuses a new shot that needs a directory where another shot needs a file,
// as users.json/list does beside users, or the reverse.
func (c NameChecker) checkDirectoryCollision(name shot.Name, file string) error {
	for directory := name.Directory(); directory != ""; directory = shot.Name(directory).Directory() {
		extension := path.Ext(directory)
		others := c.namesByFolded[shot.Name(strings.TrimSuffix(directory, extension)).FoldCase()]
		if len(others) > 0 && (strings.EqualFold(extension, ".json") || shot.IsImage(directory)) {
			return fmt.Errorf("%s: shot %q needs the directory %q, which is the name of a file of shot %q; rename one",
				file, name, directory, others[0])
		}
	}
	for _, target := range []string{SealPath(name), c.set.newState(name).FindTargetPath(file)} {
		if info, err := os.Stat(c.set.Snapshot.Store.Abs(target)); err == nil && info.IsDir() {
			return fmt.Errorf("%s: shot %q needs the file %s, which is a directory of other shots; rename one", file, name, target)
		}
	}
	return nil
}
