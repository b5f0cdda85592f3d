package report

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"redline/capture/dom"
	"redline/compare"
	"redline/internal/parallel"
	"redline/internal/progress"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/store"
)

// hasDiff reports whether an item gets a diff image. One that passes with only noise does not: on
// another machine that can be every shot, and each would be compared a second time.
func hasDiff(item queue.Item) bool {
	if item.Status == compare.Match {
		return len(item.Regions) > 0 || item.WithPixelVerdict().Verdict != compare.VerdictPass
	}
	return item.IsChangedOrMoved()
}

// getIncludedImages returns the images of an item that a report holds. Either may have no hash, and is then omitted.
func getIncludedImages(item queue.Item) (baseline, capture record.Image) {
	if item.Status == compare.Identical {
		return record.Image{}, item.Capture
	}
	return item.Baseline, item.Capture
}

func (d *Directory) writeImages(ctx context.Context, projectStore *store.Store, items []queue.Item, cards overviewCards, reportProgress progress.Func) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var copied sync.Map
	copyOnce := func(image record.Image) error {
		if _, isCopied := copied.LoadOrStore(image.ReportPath(), true); isCopied || image.Hash == "" {
			return nil
		}
		file, err := projectStore.ReadImageFile(image)
		if err != nil {
			return err
		}
		if snapshot := project.ReadDOMSnapshotFile(projectStore, image.Hash); snapshot != nil {
			err = d.createFile(dom.GetSidecarPath(image.ReportPath()), snapshot)
		}
		return cmp.Or(err, d.createFile(image.ReportPath(), file.Data))
	}
	incrementProgress := reportProgress.NewCounter(len(items))
	parallel.For(len(items), func(i int) {
		if ctx.Err() != nil {
			return
		}
		baseline, capture := getIncludedImages(items[i])
		if err := cmp.Or(copyOnce(baseline), copyOnce(capture), d.writeDiff(projectStore, items[i], cards.exampleCrops[items[i].Shot])); err != nil {
			cancel(err)
		}
		incrementProgress()
	})
	return context.Cause(ctx)
}

func (d *Directory) writeDiff(projectStore *store.Store, item queue.Item, exampleCrops []cropPair) error {
	if !hasDiff(item) {
		return nil
	}
	comparison, err := project.OpenComparison(projectStore, item.Result)
	if err != nil {
		return err
	}
	crops := slices.Clone(exampleCrops)
	for index := range listCroppedRegions(item) {
		crops = append(crops, newRegionCrop(item, index))
	}
	for _, crop := range crops {
		if err := d.writeCropPair(comparison, crop); err != nil {
			return err
		}
	}
	return comparison.WriteImages(listCroppedRegions(item), item.Status == compare.Match, func(name string, data []byte) error {
		return d.createFile(getDiffDirectory(item.Shot)+"/"+name, data)
	})
}
