package baseline

import (
	"sync"

	"redline/capture"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// DesignExports finds the images in a project's references directories.
type DesignExports struct {
	store *store.Store
	// scanPaths returns the exports' paths, by directory and shot.
	scanPaths func() (map[string]map[shot.Name]string, error)
}

// NewDesignExports returns a finder that scans the directories when it is first used.
func NewDesignExports(snapshot *project.Snapshot) DesignExports {
	scanPaths := func() (map[string]map[shot.Name]string, error) {
		paths := map[string]map[shot.Name]string{}
		for _, directory := range snapshot.Config.ReferenceDirectories() {
			listing, err := capture.Directory{Path: snapshot.Store.Abs(directory)}.Scan()
			if err != nil {
				return nil, err
			}
			paths[directory] = map[shot.Name]string{}
			for _, file := range listing.Files {
				paths[directory][file.Shot] = snapshot.Store.Rel(file.Path)
			}
		}
		return paths, nil
	}
	return DesignExports{store: snapshot.Store, scanPaths: sync.OnceValues(scanPaths)}
}

// FindExport stores and returns a shot's export in directory: its variant's, or else the plain, @2x
// or @3x one. The image is zero if there is none.
func (e DesignExports) FindExport(name shot.Name, directory string) (record.Image, error) {
	return e.findFirst(directory, name, name.WithVariant(""), name.WithVariant("2x"), name.WithVariant("3x"))
}

// FindOwnExport is FindExport for only the file that has exactly the shot's name.
func (e DesignExports) FindOwnExport(name shot.Name, directory string) (record.Image, error) {
	return e.findFirst(directory, name)
}

func (e DesignExports) findFirst(directory string, candidates ...shot.Name) (record.Image, error) {
	if directory == "" {
		return record.Image{}, nil
	}
	paths, err := e.scanPaths()
	for _, candidate := range candidates {
		if path := paths[directory][candidate]; path != "" {
			file, err := e.store.IngestFile(path, store.FileCacheEntry{})
			return file.Image, err
		}
	}
	return record.Image{}, err
}
