package corpus

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"redline/capture/browser"
	"redline/capture/site"
	"redline/internal/advisor"
	"redline/internal/baseline"
	"redline/internal/cause"
	"redline/internal/check"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/source"
)

// siteChecker checks a site against its first capture, in a temporary project.
type siteChecker struct {
	snapshot  *project.Snapshot
	session   site.Session
	baselines map[shot.Name]site.Shot
}

func openSiteChecker(ctx context.Context, edited EditedSite) (checker siteChecker, err error) {
	directory, err := os.MkdirTemp("", "redline-corpus-")
	if err != nil {
		return checker, err
	}
	settings := fmt.Sprintf("site:\n  folder: site\n  crawl: false\n  variants: {s: {width: %d, height: 600}}\n  pages:\n", edited.ViewportWidth)
	for i, name := range edited.Pages {
		settings += fmt.Sprintf("    page-%d: /%s\n", i, name)
	}
	if err := os.WriteFile(filepath.Join(directory, "redline.yaml"), []byte(settings), 0o666); err != nil {
		return checker, err
	}
	opened, err := project.Open(directory)
	if err != nil {
		return checker, err
	}
	if checker.snapshot, err = opened.LoadSnapshot(ctx, nil); err != nil {
		return checker, err
	}
	job := site.Job{Profile: checker.snapshot.Config.Site, Root: directory}
	if job.Profile.Directory, err = filepath.Abs(edited.Directory); err != nil {
		return checker, err
	}
	if checker.session, err = (browser.Playwright{}).Open(ctx, job); err != nil {
		return checker, err
	}
	checker.baselines, err = checker.captureShots(ctx)
	if err != nil {
		return checker, errors.Join(err, checker.close())
	}
	return checker, nil
}

func (c siteChecker) close() error {
	return errors.Join(c.session.Close(), os.RemoveAll(c.snapshot.Root))
}

func (c siteChecker) captureShots(ctx context.Context) (map[shot.Name]site.Shot, error) {
	var mutex sync.Mutex
	var shotErr error
	shots := map[shot.Name]site.Shot{}
	_, err := c.session.CaptureShots(ctx, site.Callbacks{OnShot: func(taken site.Shot) bool {
		mutex.Lock()
		defer mutex.Unlock()
		shots[taken.Name] = taken
		shotErr = cmp.Or(shotErr, taken.Err)
		return true
	}})
	return shots, cmp.Or(err, shotErr)
}

// findCauses captures the site, and groups its changes as a check does.
func (c siteChecker) findCauses(ctx context.Context) ([]record.Cause, error) {
	shots, err := c.captureShots(ctx)
	if err != nil {
		return nil, err
	}
	evaluator := check.NewEvaluator(c.snapshot, advisor.Options{})
	var items []queue.Item
	for _, name := range slices.Sorted(maps.Keys(shots)) {
		if bytes.Equal(shots[name].PNG, c.baselines[name].PNG) {
			continue
		}
		before, baselineErr := c.storeShot(c.baselines[name])
		after, captureErr := c.storeShot(shots[name])
		settings, settingsErr := c.snapshot.Config.ResolveSettings(name)
		if err := errors.Join(baselineErr, captureErr, settingsErr); err != nil {
			return nil, err
		}
		pair := source.NewPair(baseline.State{Shot: name, Image: before, Settings: settings}, record.Capture{Image: after})
		items = append(items, queue.Item{Result: evaluator.EvaluatePixels(pair)})
	}
	return cause.GroupCauses(items), nil
}

func (c siteChecker) storeShot(taken site.Shot) (record.Image, error) {
	image, err := c.snapshot.Store.PutVerifiedImage(string(taken.Name)+".png", taken.PNG)
	if err != nil {
		return image, err
	}
	return image, c.snapshot.Images.StoreDOMSnapshot(image, taken.Snapshot)
}
