package state

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"redline/compare"
	"redline/internal/format"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/ui/imagecache"
	"redline/ui/scene"
	"redline/ui/task"
)

// NoIndex is the index that selects nothing.
const NoIndex = -1

// ShotView is the part of a Comparison that is reset when another shot becomes current.
type ShotView struct {
	ShotDetails
	// Scene is nil while it loads, or if LoadErr is set.
	Scene   *scene.Scene
	LoadErr error
	// SubjectKey is equal for two scenes of the same images.
	SubjectKey string
	// ChangeIndex refers to Scene.Changes, and MaskIndex to Masks. Either may be NoIndex.
	ChangeIndex, MaskIndex int
	// ShowsExport is true while DesignExport replaces the baseline.
	ShowsExport bool
	// Adjustment applies to that pair, or to two dropped files.
	Adjustment scene.Adjustment

	shotName shot.Name
	// requestedKey identifies what should be displayed, and loadedKey what is.
	requestedKey, loadedKey string
	// invalidated is true when masks or seals may have changed although the result has not.
	invalidated bool
}

func newShotView(name shot.Name) ShotView {
	return ShotView{ChangeIndex: NoIndex, MaskIndex: NoIndex, shotName: name}
}

// Comparison is the model of the viewer: the current shot's scene, and how it is displayed.
type Comparison struct {
	ShotView
	Options scene.Options
	// PrefetchedScenes are those of the shots that are likely to be opened next.
	PrefetchedScenes []*scene.Scene

	session *Session
	queue   *Queue
	list    *ShotList
	// pendingOccurrence identifies the change to select in the next scene.
	pendingOccurrence record.Occurrence
	// prefetchTarget is the last item that was passed to prefetchItem.
	prefetchTarget queue.Item
	prefetches     task.Coalescer
}

// IsLoaded reports whether the current shot's own images are displayed, which an approval requires.
func (c *Comparison) IsLoaded() bool { return c.requestedKey != "" && c.loadedKey == c.requestedKey }

// HasScene reports whether at least one image is displayed.
func (c *Comparison) HasScene() bool { return c.Scene != nil }

// HasBothImages reports whether two images are displayed.
func (c *Comparison) HasBothImages() bool { return c.Scene != nil && c.Scene.Comparison != nil }

// UpdateOptions edits Options.
func (c *Comparison) UpdateOptions(edit func(*scene.Options)) {
	edit(&c.Options)
	if c.Options.Tool == scene.Ruler {
		c.MaskIndex = NoIndex
	}
	c.session.emitChange(ChangeView)
}

// ToggleExport switches between the baseline and the design export.
func (c *Comparison) ToggleExport() {
	c.ShowsExport = !c.ShowsExport
	c.loadCurrentItem()
}

// SelectChange selects Scene.Changes()[index].
func (c *Comparison) SelectChange(index int) {
	c.ChangeIndex = index
	c.MaskIndex = NoIndex
	c.session.emitChange(ChangeShot | ChangeView)
}

// StepChange selects the next change for direction 1, or the previous for -1, wrapping around.
func (c *Comparison) StepChange(direction int) {
	if count := len(c.Scene.Changes()); count > 0 {
		c.SelectChange((c.ChangeIndex + direction + count) % count)
	}
}

// CurrentRegion returns the selected change, if that is a region and not a move.
func (c *Comparison) CurrentRegion() (compare.Region, bool) {
	regions := c.Scene.Regions()
	if c.ChangeIndex < 0 || c.ChangeIndex >= len(regions) {
		return compare.Region{}, false
	}
	return regions[c.ChangeIndex], true
}

// HasCurrentRegion reports whether there is a CurrentRegion.
func (c *Comparison) HasCurrentRegion() bool {
	_, found := c.CurrentRegion()
	return found
}

func (c *Comparison) clearView(name shot.Name) {
	c.ShotView = newShotView(name)
	c.session.emitChange(ChangeShot | ChangeView)
}

// loadCurrentItem loads the current result's scene and details, unless they are already requested.
func (c *Comparison) loadCurrentItem() {
	item, found := c.list.CurrentItem()
	if !found {
		c.clearView("")
		return
	}
	isSameShot := item.Shot == c.shotName
	request := shotRequest{item: item, showsExport: isSameShot && c.ShowsExport, isLatest: c.queue.RunID == 0}
	if request.showsExport {
		request.adjustment = c.Adjustment
	}
	key := fmt.Sprint(item.Key(), request.showsExport, request.adjustment, request.isLatest)
	if key == c.requestedKey && !c.invalidated {
		if c.IsLoaded() && c.pendingOccurrence.Shot != "" {
			c.selectPendingOccurrence()
		}
		c.session.emitChange(ChangeShot)
		return
	}
	if !isSameShot {
		c.clearView(item.Shot)
	}
	c.requestedKey = key
	c.invalidated = false
	service, images := c.session.service, c.session.images
	subjectKey := getSubjectKey(item)
	if item.Status != compare.Stale && !request.showsExport {
		// A prefetched scene is displayed in the current frame.
		if cached, found := images.CachedScene(newSceneRequest(item)); found {
			c.setScene(subjectKey, cached, nil)
		}
	}
	task.Run(c.session.scope, func(ctx context.Context) (loadedShot, error) {
		return loadShot(ctx, service, images, request)
	}, func(loaded loadedShot, err error) {
		if c.requestedKey == key {
			c.setDetails(loaded.details)
			c.setScene(subjectKey, loaded.scene, err)
			c.prefetchScenes()
		}
	})
}

// loadScene displays a scene that is not a result's.
func (c *Comparison) loadScene(request imagecache.SceneRequest) {
	service, images := c.session.service, c.session.images
	key := request.Key()
	c.requestedKey = key
	c.session.emitChange(ChangeShot)
	task.Run(c.session.scope, func(context.Context) (*scene.Scene, error) {
		return images.LoadScene(service.Project.Store, request)
	}, func(loaded *scene.Scene, err error) {
		if c.requestedKey == key {
			c.setScene(key, loaded, err)
		}
	})
}

// setDetails keeps the selected mask selected.
func (c *Comparison) setDetails(details ShotDetails) {
	if c.MaskIndex != NoIndex {
		c.MaskIndex = slices.IndexFunc(details.Masks, c.Masks[c.MaskIndex].Equal)
	}
	c.ShotDetails = details
	c.ShowsExport = c.ShowsExport && details.DesignExport.Width > 0
}

func (c *Comparison) setScene(subjectKey string, loaded *scene.Scene, err error) {
	defer c.session.emitChange(ChangeShot | ChangeView)
	item, _ := c.list.CurrentItem()
	isNewSubject := subjectKey != c.SubjectKey || c.Scene == nil
	c.SubjectKey = subjectKey
	c.loadedKey = c.requestedKey
	c.LoadErr = err
	if err != nil {
		c.Scene = nil
		if reason := format.Reason(item.Result); errors.Is(err, imagecache.ErrNoImage) && reason != "" {
			c.LoadErr = errors.New(reason)
		}
		return
	}
	c.Scene = loaded
	if isNewSubject {
		c.Options = c.Options.ForScene(loaded)
		c.ChangeIndex = c.findUndecidedChange()
	}
	c.selectPendingOccurrence()
	c.ChangeIndex = min(max(c.ChangeIndex, 0), len(loaded.Changes())-1)
}

// prefetchScenes loads the next undecided shot and the next shot in the list.
func (c *Comparison) prefetchScenes() {
	order := c.list.shotOrder()
	nextInList := order[min(slices.Index(order, c.list.Current)+1, len(order)-1)]
	var requests []imagecache.SceneRequest
	for _, name := range slices.Compact([]shot.Name{c.list.nextUndecided(), nextInList}) {
		if item := c.queue.ItemByName(name); name != c.list.Current && item.Status != compare.Stale {
			requests = append(requests, newSceneRequest(item))
		}
	}
	service, images := c.session.service, c.session.images
	key := c.requestedKey
	task.Run(c.session.scope, func(context.Context) (scenes []*scene.Scene, _ error) {
		for _, request := range requests {
			// An error is reported when that shot is opened.
			if loaded, err := images.LoadScene(service.Project.Store, request); err == nil {
				scenes = append(scenes, loaded)
			}
		}
		return scenes, nil
	}, func(scenes []*scene.Scene, _ error) {
		if c.requestedKey == key {
			c.PrefetchedScenes = scenes
			c.session.emitChange(ChangeView)
		}
	})
}
