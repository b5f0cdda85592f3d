package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/decision"
	"redline/internal/record"
	"redline/internal/review"
	"redline/ui/imagecache"
	"redline/ui/scene"
	"redline/ui/task"
)

// History holds the versions of the current baseline.
type History struct {
	// Versions is ordered newest first.
	Versions []baseline.Version
	// ComparedIndexes holds, for each scene.Side, an index in Versions or NoIndex.
	ComparedIndexes [2]int

	session    *Session
	list       *ShotList
	comparison *Comparison
	decisions  *Decisions
	// baselineKey identifies the baseline that Versions was read for.
	baselineKey record.Key
}

// loadVersions reads the current baseline's history, and compares its two newest versions.
func (h *History) loadVersions() {
	current, found := h.list.CurrentBaseline()
	key := record.ComputeKey(current)
	if key == h.baselineKey {
		h.session.emitChange(ChangeShot)
		return
	}
	h.baselineKey = key
	h.Versions = nil
	h.comparison.clearView(current.Shot)
	if !found {
		return
	}
	service := h.session.service
	task.Run(h.session.scope, func(ctx context.Context) ([]baseline.Version, error) {
		return service.Baselines.LoadHistory(ctx, current.Shot)
	}, func(versions []baseline.Version, err error) {
		if h.baselineKey != key {
			return
		}
		if err != nil || len(versions) == 0 {
			h.comparison.setScene("", nil, cmp.Or(err, errors.New(current.Reason)))
			return
		}
		h.Versions = versions
		h.ComparedIndexes = [2]int{NoIndex, 0}
		if len(versions) > 1 {
			h.ComparedIndexes[scene.Before] = 1
		}
		h.CompareVersion(scene.After, 0)
	})
}

// CompareVersion displays Versions[index] on side. If it is on the other side, the sides are swapped.
func (h *History) CompareVersion(side scene.Side, index int) {
	if index < 0 || index >= len(h.Versions) {
		return
	}
	if otherSide := 1 - side; h.ComparedIndexes[otherSide] == index {
		h.ComparedIndexes[otherSide] = h.ComparedIndexes[side]
	}
	h.ComparedIndexes[side] = index
	request := imagecache.SceneRequest{Settings: compare.DefaultSettings()}
	for side, index := range h.ComparedIndexes {
		if index != NoIndex {
			request.Images[side] = h.Versions[index].Image
			request.Labels[side] = fmt.Sprintf("Version %d", h.Versions[index].Number)
		}
	}
	h.comparison.loadScene(request)
}

// RestorableVersion returns a compared version that is not the current baseline, preferring the left one.
func (h *History) RestorableVersion() (baseline.Version, bool) {
	if !h.session.IsBaselinesScreen() {
		return baseline.Version{}, false
	}
	for _, index := range h.ComparedIndexes {
		if index != NoIndex && index < len(h.Versions) && !h.Versions[index].Current {
			return h.Versions[index], true
		}
	}
	return baseline.Version{}, false
}

// CanRestore reports whether there is a RestorableVersion.
func (h *History) CanRestore() bool {
	_, found := h.RestorableVersion()
	return found
}

// RestoreVersion makes RestorableVersion the baseline again. It requires CanRestore.
func (h *History) RestoreVersion() {
	name := h.list.Current
	version, _ := h.RestorableVersion()
	h.decisions.submitDecision(func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
		return service.RestoreVersion(ctx, name, version)
	})
}
