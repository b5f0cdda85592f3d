package browser

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"redline/capture/site"
)

// maxTabs limits memory use, and the load on a development server.
const maxTabs = 8

// capturePass is the state of one call to Take.
type capturePass struct {
	*visit
	site.Callbacks
	ctx  context.Context
	fail context.CancelCauseFunc

	pool tabPool

	mutex       sync.Mutex
	done, total int
	// deferred holds the jobs that the crawler does not need, so that they do not delay it.
	deferred []pageJob
}

// CaptureShots captures the site. Read-only jobs run first, in parallel. Flows that write follow sequentially,
// in the profile's order, so that no shot depends on timing.
func (v *visit) CaptureShots(ctx context.Context, order site.Callbacks) (coverage site.Coverage, err error) {
	v.passMutex.Lock()
	defer v.passMutex.Unlock()
	v.styles = styleCache{}
	p := &capturePass{visit: v, Callbacks: order}
	p.ctx, p.fail = context.WithCancelCause(ctx)
	defer p.fail(nil)
	// A call that the browser never answers returns only when the driver stops.
	watchdog := time.AfterFunc(math.MaxInt64, v.driver.stopProcess)
	defer watchdog.Stop()
	defer context.AfterFunc(p.ctx, func() { watchdog.Reset(stopTimeout) })()

	var c *crawler
	if v.storybook == nil && (v.Profile.Crawl.Limit > 0 || len(v.Profile.Pages) == 0) {
		c = newCrawler(p)
	}
	var crawlJobs []pageJob
	for _, r := range append(p.buildListedJobs(c), p.buildStoryJobs()...) {
		if c == nil || r.variant.Name != v.variants[0].Name {
			p.deferJob(r)
			continue
		}
		crawlJobs = append(crawlJobs, r)
		p.addToTotal(len(r.listPendingShots()))
	}
	p.runParallel(len(crawlJobs), func(i int) { crawlJobs[i].runJob(c) })
	if c != nil {
		coverage.Truncated = c.crawlPages()
		coverage.MissingPages = c.gone
	}
	p.runParallel(len(p.deferred), func(i int) { p.deferred[i].runJob(nil) })
	p.pool.trimTo(0)
	p.runWritingJobs(append(crawlJobs, p.deferred...))

	if err := context.Cause(p.ctx); err != nil {
		return coverage, v.secrets.MaskError(err)
	}
	return coverage, nil
}

// buildListedJobs returns a job for each page of the profile in each variant.
func (p *capturePass) buildListedJobs(c *crawler) (jobs []pageJob) {
	for i, page := range p.Profile.Pages {
		r := pageJob{capturePass: p, Page: page, pageIndex: i}
		for _, route := range page.Routes {
			address, err := p.resolveRoute(route)
			if err != nil {
				r.routeErrors = append(r.routeErrors, err)
				continue
			}
			r.addresses = append(r.addresses, address)
			if c != nil {
				c.markSeen(address)
			}
		}
		for _, r.variant = range p.variants {
			jobs = append(jobs, r)
		}
	}
	return jobs
}

// runWritingJobs runs the flows that were blocked because they write to the site.
func (p *capturePass) runWritingJobs(jobs []pageJob) {
	jobs = slices.DeleteFunc(jobs, func(r pageJob) bool { return !r.blocked })
	slices.SortStableFunc(jobs, func(a, b pageJob) int { return a.pageIndex - b.pageIndex })
	for i := range jobs {
		r := &jobs[i]
		r.writing = true
		p.runParallel(1, func(int) { r.runJob(nil) })
		if r.signedOut && !r.SignedOut && len(p.Profile.Login.Steps) > 0 && p.ctx.Err() == nil {
			if err := p.signIn(p.ctx); err != nil {
				p.fail(err)
			}
		}
	}
}

func (p *capturePass) deferJob(r pageJob) {
	shotCount := len(r.listPendingShots())
	if shotCount == 0 {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.deferred = append(p.deferred, r)
	p.total += shotCount
}

// runParallel calls work for each index below n. Tabs often wait for I/O, so there are more of them than cores.
func (p *capturePass) runParallel(n int, work func(i int)) {
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0)+2, maxTabs))
	for i := 0; i < n && p.ctx.Err() == nil; i++ {
		group.Go(func() error {
			defer func() {
				if cause := recover(); cause != nil {
					p.fail(fmt.Errorf("capturing failed: %v\n%s", cause, debug.Stack()))
				}
			}()
			work(i)
			return nil
		})
	}
	_ = group.Wait()
}

func (p *capturePass) addToTotal(shots int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.total += shots
}

// deliverShot passes a shot to Took, and reports whether its flow continues.
func (p *capturePass) deliverShot(s site.Shot) bool {
	if s.Err != nil && p.driver.hasDisconnectedBrowser() {
		p.fail(errors.New("the browser closed before all pages were captured"))
	}
	if p.ctx.Err() != nil {
		return false
	}
	proceed := p.OnShot == nil || p.OnShot(s)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done++
	if p.OnProgress != nil {
		p.OnProgress(p.done, p.total)
	}
	return proceed
}
