package state

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"redline/assets"
	"redline/compare"
	"redline/compare/raster"
	"redline/internal/imagefile"
	"redline/internal/project"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/internal/source"
	"redline/store"
	"redline/ui/scene"
	"redline/ui/task"
)

var errUnsupportedDrop = errors.New("drop one project folder, a report from CI, or two images to compare")

// OpenDroppedPaths is OpenPaths, except that one image becomes the design export of target or, if that is
// empty, of the shot in the viewer.
func (a *App) OpenDroppedPaths(paths []string, target shot.Name) {
	switch {
	case len(paths) != 1 || !shot.IsImage(paths[0]) || !a.Session.IsReviewScreen():
		a.OpenPaths(paths)
	case target != "":
		a.Designs.SetExport(target, paths[0])
	case a.Designs.CanSetExport():
		a.Designs.SetExport(a.List.Current, paths[0])
	default:
		a.Toasts.ShowError(errors.New("to compare a design export with a shot, open the shot and drop the export on it"))
	}
}

// OpenPaths opens a directory, imports CI reports, or compares two images, depending on what paths are.
func (a *App) OpenPaths(paths []string) {
	if len(paths) == 2 && shot.IsImage(paths[0]) && shot.IsImage(paths[1]) {
		a.openImagePair(paths[0], paths[1])
		return
	}
	if len(paths) == 0 || slices.ContainsFunc(paths, shot.IsImage) {
		a.Toasts.ShowError(errUnsupportedDrop)
		return
	}
	task.Run(a.Session.scope, func(context.Context) (bool, error) {
		return slices.ContainsFunc(paths, source.IsImportable), nil
	}, func(hasReport bool, _ error) {
		switch {
		case hasReport:
			a.Checks.ImportReports(paths)
		case len(paths) == 1:
			a.OpenProject(paths[0], "")
		default:
			a.Toasts.ShowError(errUnsupportedDrop)
		}
	})
}

// OpenDemo opens the sample project in the user's cache directory, and writes it first if it is absent.
func (a *App) OpenDemo() {
	runTask(&a.Session, ensureDemo, func(directory string) { a.OpenProject(directory, "") })
}

func ensureDemo(ctx context.Context) (string, error) {
	cacheDirectory, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	directory := filepath.Join(cacheDirectory, "redline", "demo")
	if _, err := os.Stat(filepath.Join(directory, store.SealsDir)); err == nil {
		return directory, nil
	}
	return directory, review.WriteDemo(ctx, directory, assets.Demo())
}

// openUnknownDirectory opens a directory that is in no project.
func (a *App) openUnknownDirectory(directory string) {
	var service *review.Service
	runTask(&a.Session, func(ctx context.Context) (listing review.BranchListing, err error) {
		service, err = review.Open(directory)
		if err == nil {
			listing, _ = service.Branches.ListBranches(ctx) // the setup screen needs no git
		}
		return listing, err
	}, func(listing review.BranchListing) {
		if listing.IsEmpty() {
			a.openSetup(service)
			return
		}
		a.startReview(service, "")
		a.Branches.setListing(listing, nil)
	})
}

// ShowSetup displays the setup screen for the open directory.
func (a *App) ShowSetup() { a.openSetup(a.Session.service) }

func (a *App) openSetup(service *review.Service) {
	runTask(&a.Session, task.WithoutContext(service.Project.FindImageDirectories), func(candidates []project.ImageDirectory) {
		a.resetModels(ScreenSetup, service)
		a.Setup.Candidates = candidates
		a.Session.emitChange(ChangeScreen)
	})
}

func (a *App) openImagePair(beforePath, afterPath string) {
	runTask(&a.Session, func(context.Context) (loadedShot, error) {
		return compareFiles([2]string{beforePath, afterPath})
	}, func(loaded loadedShot) {
		a.resetModels(ScreenPair, nil)
		key := beforePath + afterPath
		a.Designs.filePair = loaded.scene
		a.Comparison.requestedKey = key
		a.Comparison.ShotDetails = loaded.details
		a.Session.emitChange(ChangeScreen)
		a.Comparison.setScene(key, loaded.scene, nil)
	})
}

func compareFiles(paths [2]string) (loaded loadedShot, err error) {
	var images [2]*raster.Image
	var fileNames [2]string
	for side, path := range paths {
		fileNames[side] = filepath.Base(path)
		data, err := imagefile.Read(path)
		if err != nil {
			return loaded, fmt.Errorf("%s: %w", fileNames[side], err)
		}
		images[side], err = compare.File{Name: fileNames[side], Data: data}.Decode()
		if err != nil {
			return loaded, err
		}
		loaded.details.Pair[side] = PairImage{Label: fileNames[side], Size: images[side].Size()}
	}
	loaded.scene, err = scene.New(scene.MatchDensities(images, fileNames), fileNames, compare.DefaultSettings(), nil)
	return loaded, err
}
