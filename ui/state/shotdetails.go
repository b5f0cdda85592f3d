package state

import (
	"cmp"
	"context"
	"slices"

	"redline/capture/site"
	"redline/compare"
	"redline/internal/attribution"
	"redline/internal/baseline"
	"redline/internal/format"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/ui/imagecache"
	"redline/ui/scene"
)

// ShotDetails is what is read for the current shot besides its scene.
type ShotDetails struct {
	Masks []baseline.Mask
	// DesignExport has Width 0 if the shot has none.
	DesignExport record.Image
	// Pair is set if the scene has a design export in place of the baseline, or two dropped files.
	Pair [2]PairImage
	// SealedVersion is set for a stale baseline.
	SealedVersion baseline.Version
	// ConflictSides is set for an unmerged baseline.
	ConflictSides [2]baseline.Candidate
	// PageContent is set for a capture that Redline's browser took.
	PageContent site.Content
	// Elements is nil unless each displayed image has a DOM snapshot.
	Elements *attribution.Diff
}

type shotRequest struct {
	item        queue.Item
	showsExport bool
	adjustment  scene.Adjustment
	// isLatest is false for a result of a past run.
	isLatest bool
}

type loadedShot struct {
	scene   *scene.Scene
	details ShotDetails
}

func newSceneRequest(item queue.Item) imagecache.SceneRequest {
	request := imagecache.SceneRequest{
		Images:   [2]record.Image{item.Baseline, item.Capture},
		Labels:   format.SideLabels(item.Reference),
		Settings: item.EffectiveSettings(),
	}
	if item.IsChangedOrMoved() || item.Status == compare.Match {
		request.Result = &item.Result.Result
	}
	return request
}

// loadShot runs in the background.
func loadShot(ctx context.Context, service *review.Service, images *imagecache.Cache, request shotRequest) (loaded loadedShot, err error) {
	item := request.item
	details := &loaded.details
	sceneRequest := newSceneRequest(item)
	// Invalid settings have their own banner, and must not hide the images.
	details.DesignExport, _ = service.Baselines.FindDesignExport(ctx, item.Shot)
	details.Masks, _ = service.Baselines.ListMasks(item.Shot)
	if !request.isLatest && !item.Reference.IsRevision() || item.Approved {
		details.Masks = resolveUsedMasks(item.EffectiveSettings().Ignore, details.Masks)
	}
	switch {
	case request.showsExport && details.DesignExport.Width > 0:
		sceneRequest.Images[scene.Before] = details.DesignExport
		sceneRequest.Labels[scene.Before] = "Design export"
		sceneRequest.Labels[scene.After] = "Capture"
		sceneRequest.Result = nil
		sceneRequest.Settings.Fit = true
		sceneRequest.Settings.Ignore = nil
		details.Masks = nil
		for side, stored := range sceneRequest.Images {
			details.Pair[side] = PairImage{Label: sceneRequest.Labels[side], Size: stored.Size()}
		}
	case item.Staleness == record.StaleUnmerged && request.isLatest:
		sides, conflictErr := service.Baselines.LoadConflict(ctx, item.Shot)
		details.ConflictSides = sides
		if conflictErr == nil {
			ours, theirs := sides[0], sides[1]
			sceneRequest.Images = [2]record.Image{ours.Image, theirs.Image}
			sceneRequest.Labels = [2]string{ours.Label(), theirs.Label()}
		}
	case item.Staleness == record.StalePixels || item.Staleness == record.StaleMissing:
		details.SealedVersion, err = service.Baselines.FindSealedVersion(ctx, item.Shot)
		if err != nil {
			return loaded, err
		}
		sceneRequest.Images = [2]record.Image{details.SealedVersion.Image, item.Baseline}
		sceneRequest.Labels = [2]string{"As approved", "Baseline now"}
	}
	details.PageContent, _ = project.LoadPageContent(service.Project.Store, sceneRequest.Images[scene.After])
	// A single image is matched with itself.
	before, after := sceneRequest.Images[scene.Before], sceneRequest.Images[scene.After]
	details.Elements = baseline.LoadElementDiff(service.Project.Store, cmp.Or(before, after), cmp.Or(after, before))
	loaded.scene, err = images.LoadScene(service.Project.Store, sceneRequest)
	if err == nil && details.Pair != [2]PairImage{} {
		loaded.scene, err = loaded.scene.Adjust(request.adjustment, sceneRequest.Settings)
	}
	return loaded, err
}

// resolveUsedMasks returns the masks that a past comparison used. One that is still in current keeps its scope.
func resolveUsedMasks(used []compare.Mask, current []baseline.Mask) []baseline.Mask {
	var masks []baseline.Mask
	for _, box := range used {
		mask := baseline.NewOwnMask(box)
		if index := slices.IndexFunc(current, func(other baseline.Mask) bool { return other.Box == box }); index >= 0 {
			mask = current[index]
		}
		masks = append(masks, mask)
	}
	return masks
}
