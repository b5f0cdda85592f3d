package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"redline/capture/site"
	"redline/compare"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/secret"
	"redline/internal/shot"
)

// BrowserOptions configure the sources that take screenshots.
type BrowserOptions struct {
	Browser site.Browser
	// Only, if it has any patterns, limits the run to the shots that they match.
	Only []string
	// OnStatus, if set, receives the name of each slow preparation.
	OnStatus func(string)
}

func (o BrowserOptions) matchesOnly(name shot.Name) bool {
	return len(o.Only) == 0 || slices.ContainsFunc(o.Only, name.MatchesPattern)
}

// siteShot is one stored screenshot of a site.
type siteShot struct {
	record.Capture
	// pageMissing is set if Err means that the site has no such page.
	pageMissing bool
	// differingFrame is, for a page that never settled, an earlier frame that differs from the capture.
	differingFrame record.Capture
}

// siteShots is the outcome of one visit to a site.
type siteShots struct {
	site.Coverage
	shots map[shot.Name]siteShot
	// skipped lists the shots that the filter excluded.
	skipped []shot.Name
	// stopped is set if a flow was ended at a failing shot.
	stopped bool
}

func (s siteShots) formatNote(profile site.Profile) string {
	if !s.Truncated {
		return ""
	}
	return fmt.Sprintf("The site has more pages than the crawler's limit of %d.", profile.Crawl.Limit)
}

// siteVisitor takes and stores a site's screenshots.
type siteVisitor struct {
	BrowserOptions
	request  Request
	snapshot *project.Snapshot
	// buildPair, if set, pairs a capture with its reference, so that it is evaluated while its page is open.
	buildPair   func(shot.Name, siteShot) (Pair, error)
	secretNames []string
}

func newSiteVisitor(ctx context.Context, request Request, options BrowserOptions) (siteVisitor, error) {
	snapshot, err := request.Project.LoadSnapshot(ctx, request.Overrides)
	if err != nil {
		return siteVisitor{}, err
	}
	return siteVisitor{BrowserOptions: options, request: request, snapshot: snapshot, secretNames: snapshot.Config.SecretNames()}, nil
}

func (v siteVisitor) includesVariant(name shot.Name) bool {
	return record.Run{Variants: v.request.Variants}.IncludesVariant(name.Variant())
}

// captureSite captures the shots of target that the filter includes.
func (v siteVisitor) captureSite(ctx context.Context, target Target) (siteShots, error) {
	profile, err := target.applyTo(v.snapshot.Config.Site)
	if err != nil {
		return siteShots{}, err
	}
	if err := ignoreLoginState(ctx, v.snapshot.Root, profile.Login.State); err != nil {
		return siteShots{}, err
	}
	job := site.Job{Profile: profile, Root: v.snapshot.Root, Secrets: v.secretNames, SkipSeed: target.skipSeed, ReportStatus: v.OnStatus}
	visit, err := v.Browser.Open(ctx, job)
	if err != nil {
		return siteShots{}, cmp.Or(ctx.Err(), err)
	}
	defer func() { _ = visit.Close() }() // the shots are stored by then
	captured, err := v.collectShots(ctx, visit)
	switch {
	case err != nil || len(captured.shots) > 0:
		return captured, err
	case len(v.request.Variants) > 0 && !slices.ContainsFunc(captured.skipped, v.includesVariant):
		return captured, newNoVariantError(v.request.Variants)
	case slices.ContainsFunc(captured.skipped, v.matchesOnly):
		return captured, nil // they belong to other shards
	case len(captured.skipped) > 0:
		return captured, fmt.Errorf("none of the site's shots matches %q", v.Only)
	}
	return captured, fmt.Errorf("%w: the site has no page to capture", ErrNoCaptures)
}

func (v siteVisitor) collectShots(ctx context.Context, visit site.Session) (siteShots, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var evaluator Evaluator
	if v.buildPair != nil {
		evaluator = v.request.NewEvaluator(v.snapshot)
	}
	var mutex sync.Mutex
	captured := siteShots{shots: map[shot.Name]siteShot{}}
	coverage, err := visit.CaptureShots(ctx, site.Callbacks{
		OnProgress: v.request.Progress,
		ShouldCapture: func(name shot.Name) bool {
			if v.request.Shard.ContainsShot(name) && v.includesVariant(name) && v.matchesOnly(name) {
				return true
			}
			mutex.Lock()
			defer mutex.Unlock()
			captured.skipped = append(captured.skipped, name)
			return false
		},
		OnShot: func(screenshot site.Shot) (continuesFlow bool) {
			stored, stopsFlow, err := v.receiveShot(screenshot, evaluator)
			if err != nil {
				cancel(err)
			}
			mutex.Lock()
			defer mutex.Unlock()
			captured.shots[screenshot.Name] = stored
			captured.stopped = captured.stopped || stopsFlow
			return !stopsFlow
		},
	})
	captured.Coverage = coverage
	return captured, cmp.Or(context.Cause(ctx), err)
}

// receiveShot stores a screenshot and, with an evaluator, checks that it is stable.
func (v siteVisitor) receiveShot(screenshot site.Shot, evaluator Evaluator) (stored siteShot, stopsFlow bool, err error) {
	stored = siteShot{pageMissing: screenshot.PNG == nil && screenshot.Missing}
	stored.Capture, err = v.storeScreenshot(screenshot)
	if err != nil || evaluator == nil {
		return stored, false, err
	}
	pair, err := v.buildPair(screenshot.Name, stored)
	if err != nil {
		return stored, false, err
	}
	result := evaluator.EvaluatePixels(pair)
	stored.differingFrame, stored.Instability, err = v.checkSettled(result, screenshot)
	if err == nil && stored.Instability.IsZero() && result.Status == compare.Changed && result.Verdict == compare.VerdictFail {
		stored.Instability, err = v.checkRepeatable(result, screenshot)
	}
	// Without FailFast, the page need not stay open while a model answers.
	stopsFlow = v.request.FailFast && err == nil && (!stored.Instability.IsZero() || evaluator.WouldStopRun(result))
	return stored, stopsFlow, err
}

// storeScreenshot stores a screenshot with its DOM snapshot. One that failed is that shot's error.
func (v siteVisitor) storeScreenshot(screenshot site.Shot) (record.Capture, error) {
	path := string(screenshot.Name) + ".png"
	page := record.Page{Route: screenshot.Route, StoryFile: screenshot.StoryFile, Problems: screenshot.Problems}
	if screenshot.PNG == nil {
		return record.Capture{Image: record.Image{Path: path}, Err: screenshot.Err, Page: page}, nil
	}
	stored, err := storeCapture(v.snapshot.Store, screenshot.PNG)
	if err != nil {
		return stored, err
	}
	stored.Page = page
	for _, name := range v.secretNames {
		if _, errUnset := secret.LookupValue(name); errUnset == nil && !screenshot.Snapshot.ShowsSecret {
			stored.SecretsAbsent = append(stored.SecretsAbsent, name)
		}
	}
	if stored.Err == nil {
		err = v.snapshot.Images.StoreDOMSnapshot(stored.Image, screenshot.Snapshot)
	}
	return withPath(stored, path), err
}
