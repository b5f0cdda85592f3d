package source

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"redline/capture"
	"redline/capture/site"
	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// Site is a site's screenshots, paired with the project's baselines.
type Site struct {
	Target Target
	BrowserOptions
}

// LoadBatch implements Source.
func (s Site) LoadBatch(ctx context.Context, request Request) (Batch, error) {
	visitor, err := newSiteVisitor(ctx, request, s.BrowserOptions)
	if err != nil {
		return Batch{}, err
	}
	var baselines *baseline.Set
	withReadLock := request.Project.Store.WithReadLock
	err = withReadLock(func() (err error) {
		baselines, err = baseline.LoadSet(visitor.snapshot)
		return err
	})
	if err != nil {
		return Batch{}, err
	}
	visitor.buildPair = func(name shot.Name, stored siteShot) (Pair, error) {
		var state baseline.State
		err := withReadLock(func() (err error) {
			state, err = baselines.LoadState(name)
			return err
		})
		return NewPair(state, stored.Capture), err
	}
	captured, err := visitor.captureSite(ctx, s.Target)
	if err == nil {
		err = visitor.snapshot.Writes.FlushWrites() // the run then finds these comparisons in the cache
	}
	if err != nil {
		return Batch{}, err
	}

	request.Partial = request.Partial || len(s.Only) > 0 || captured.stopped
	// The settings and baselines are read again, since capturing may have taken minutes.
	batch, err := captured.buildCaptureSet(request.Shard).pairWithBaselines(ctx, request)
	batch.Run.Note = captured.formatNote(visitor.snapshot.Config.Site)
	batch.Streamed = true
	return batch, err
}

func (s siteShots) buildCaptureSet(shard record.Shard) *captureSet {
	captures := newStoredCaptureSet(record.SourceCapture)
	captures.isSite = true
	captures.isUncertain = s.MayBeUncrawled
	now := time.Now().UnixNano()
	for name, stored := range s.shots {
		stored.ModTime = now
		if stored.pageMissing {
			stored.Err = fmt.Errorf("%w; if the page is gone, delete it from %s", stored.Err, config.FileName)
		}
		captures.addStored(capture.File{Shot: name, Path: stored.Path}, stored.Capture)
	}
	// Other shards' shots show which variants the run covers.
	for _, name := range s.skipped {
		if !shard.ContainsShot(name) {
			captures.addStored(capture.File{Shot: name}, record.Capture{})
		}
	}
	return captures
}

// Exploration is the starting profile that a crawl gives.
type Exploration struct {
	Profile site.Profile
	// Truncated is set if the site has more pages. The profile's crawler is then off, so that it does not add them.
	Truncated bool
	// RenamedCount counts the pages that have a baseline under the name that the crawler gave them.
	RenamedCount int
}

// ExploreSite crawls a site in its first variant, and lists its pages in a profile.
func (s Site) ExploreSite(ctx context.Context, request Request) (Exploration, error) {
	visitor, err := newSiteVisitor(ctx, request, s.BrowserOptions)
	if err != nil {
		return Exploration{}, err
	}
	profile := visitor.snapshot.Config.Site
	if len(profile.Pages) > 0 {
		return Exploration{}, errors.New(config.FileName + " lists a site's pages already; `redline capture --self-check` tries them")
	}
	firstVariantOnly := *visitor.snapshot
	firstVariantOnly.Config.Site.Variants = profile.Variants[:1]
	visitor.snapshot = &firstVariantOnly
	captured, err := visitor.captureSite(ctx, s.Target)
	if err != nil {
		return Exploration{}, err
	}
	baselines, err := baseline.LoadSet(visitor.snapshot)
	if err != nil {
		return Exploration{}, err
	}

	exploration := Exploration{Truncated: captured.Truncated}
	exploration.Profile, _ = s.Target.applyTo(visitor.snapshot.Config.Site) // capturing has validated the target
	if captured.Truncated {
		exploration.Profile.Crawl.Limit = 0
	}
	var namer site.PageNamer
	for _, name := range slices.Sorted(maps.Keys(captured.shots)) {
		stored := captured.shots[name]
		// A Storybook lists its own stories, which have no prefix.
		if !strings.HasPrefix(string(name), site.CrawledPrefix) || stored.Err != nil {
			continue
		}
		page := site.Page{Name: namer.NamePage(stored.Page.Route), Routes: []string{stored.Page.Route}}
		exploration.Profile.Pages = append(exploration.Profile.Pages, page)
		if baselines.HasBaseline(name) {
			exploration.RenamedCount++
		}
	}
	return exploration, nil
}

// SelfChecked is the second captures of a self-check, paired with the project's baselines.
type SelfChecked struct{ Report queue.Report }

// LoadBatch implements Source.
func (s SelfChecked) LoadBatch(ctx context.Context, request Request) (Batch, error) {
	captured := siteShots{shots: map[shot.Name]siteShot{}}
	for _, item := range s.Report.Results {
		if item.Capture.Path != "" {
			captured.shots[item.Shot] = siteShot{Capture: item.RecoverCapture()}
		}
	}
	request.Partial = request.Partial || s.Report.Run.Partial || s.Report.Run.Note != ""
	batch, err := captured.buildCaptureSet(request.Shard).pairWithBaselines(ctx, request)
	batch.Streamed = true
	return batch, err
}
