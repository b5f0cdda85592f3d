package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"redline/capture/site"
	"redline/internal/shot"
)

var errWriteBlocked = errors.New("the flow changes the site")

// pageJob is one page or flow in one variant.
type pageJob struct {
	*capturePass
	site.Page
	variant   browserVariant
	addresses []*url.URL
	// routeErrors has the errors of the routes that could not be resolved.
	routeErrors []error
	// pageIndex is the page's index in the profile.
	pageIndex int
	story     bool
	storyFile string
	// hasStoryViewport is set once variant has the viewport that the story asks for.
	hasStoryViewport bool

	route string
	// missing is set if every route is not found or redirects.
	missing bool
	// deliveredCount counts the shots that were passed to Took.
	deliveredCount int
	// blocked is set for a flow that was stopped at a write request, and writing once it may write.
	blocked, writing, signedOut bool
	// isRetake is set for a second capture, which never uses a pooled tab.
	isRetake bool
}

// shotPoint is a shot, and the number of steps before it.
type shotPoint struct {
	name      shot.Name
	stepCount int
	framing   site.Framing
}

func (r *pageJob) listShotPoints() (points []shotPoint) {
	withVariant := func(name shot.Name) shot.Name {
		if r.variant.Name == "" {
			return name
		}
		return name + "@" + shot.Name(r.variant.Name)
	}
	for i, step := range r.Steps {
		if step.Action == site.Screenshot {
			points = append(points, shotPoint{withVariant(r.Name + "/" + shot.NormalizeName(step.Target)), i, step.Framing})
		}
	}
	if points == nil {
		return []shotPoint{{withVariant(r.Name), len(r.Steps), r.Framing}}
	}
	return points
}

func (r *pageJob) isSelected(m shotPoint) bool {
	return r.ShouldCapture == nil || r.ShouldCapture(m.name)
}

// listPendingShots returns the shots that are still to be taken.
func (r *pageJob) listPendingShots() []shotPoint {
	return slices.DeleteFunc(r.listShotPoints(), func(m shotPoint) bool { return !r.isSelected(m) })[r.deliveredCount:]
}

// revealsAfter reports whether the first stepCount steps are followed by a screenshot of more than the viewport.
func (r *pageJob) revealsAfter(stepCount int) bool {
	return slices.ContainsFunc(r.listShotPoints(), func(m shotPoint) bool {
		isAction := func(step site.Step) bool { return step.Action != site.Screenshot }
		return m.stepCount >= stepCount && m.framing.ExceedsViewport() && !slices.ContainsFunc(r.Steps[stepCount:m.stepCount], isAction)
	})
}

// openPage returns a tab at the first usable route.
func (r *pageJob) openPage() (*tab, error) {
	var initial session
	if !r.SignedOut {
		initial = r.session
	}
	failures := slices.Clone(r.routeErrors)
	for _, address := range r.addresses {
		var err error
		var t *tab
		if !r.isRetake {
			t = r.pool.takeTab(r.variant, r.SignedOut, initial)
		}
		if t == nil {
			if t, err = r.newTab(r.ctx, r.variant, initial); err != nil {
				return nil, err
			}
		}
		t.fullPage = slices.ContainsFunc(r.listShotPoints(), func(m shotPoint) bool { return m.framing.ExceedsViewport() })
		t.reveals = r.revealsAfter(0)
		r.route = r.secrets.Mask(formatRoute(r.stripMount(*address)))
		if r.story {
			err = t.loadStory(address, !r.hasStoryViewport)
		} else if err = t.loadWithoutRedirect(address); err != nil {
			err = fmt.Errorf("%s %w", r.route, err)
		}
		if err == nil {
			return t, nil
		}
		t.close()
		if resize, needsResize := errors.AsType[*storyViewportError](err); needsResize {
			r.variant.device.Viewport = &resize.viewport
			r.hasStoryViewport = true
			return r.openPage()
		}
		// The next route is a fallback for a page that has moved, not for one that timed out.
		failures = append(failures, err)
		if !errors.As(err, new(*noPageError)) {
			break
		}
	}
	r.missing = !slices.ContainsFunc(failures, func(failure error) bool {
		noPage, is := errors.AsType[*noPageError](failure)
		return !is || noPage.redirectURL == nil && noPage.status != http.StatusNotFound && noPage.status != http.StatusGone
	})
	if len(failures) == 1 {
		return nil, failures[0]
	}
	reasons := []string{}
	for _, failure := range failures {
		reasons = append(reasons, failure.Error())
	}
	return nil, fmt.Errorf("no route is usable: %s", strings.Join(reasons, "; "))
}

// runJob takes the job's shots, and passes the page's links to c unless it is nil.
func (r *pageJob) runJob(c *crawler) {
	t, err := r.openPage()
	if errors.Is(err, errStoryDisabled) {
		r.addToTotal(-len(r.listPendingShots()))
		return
	}
	r.takeShots(t, err, c)
}

// takeShots continues after openPage. After an error, every remaining shot has that error.
func (r *pageJob) takeShots(t *tab, err error, c *crawler) {
	if t != nil {
		defer r.releaseTab(t)
		if c != nil {
			err = c.collectLinks(t)
		}
	}
	stepsDone := 0
	pending := r.listPendingShots()
	for i, m := range pending {
		if err == nil {
			err = r.runSteps(t, stepsDone, m.stepCount)
			stepsDone = m.stepCount
		}
		s := r.takeShot(t, m, err)
		r.blocked = t != nil && errors.Is(context.Cause(t.ctx), errWriteBlocked)
		if r.blocked {
			return
		}
		s.Retake = func() site.Shot { return r.retakeShot(t, m, err) }
		r.deliveredCount++
		if !r.deliverShot(s) {
			r.addToTotal(i + 1 - len(pending))
			return
		}
	}
	// Steps after the last screenshot may clean up. If they fail, that shot is delivered again with the error.
	if last := r.listShotPoints()[len(r.listShotPoints())-1]; err == nil && r.deliveredCount > 0 && r.isSelected(last) {
		err = r.runSteps(t, stepsDone, len(r.Steps))
		r.blocked = errors.Is(context.Cause(t.ctx), errWriteBlocked)
		if err != nil && !r.blocked {
			r.addToTotal(1)
			r.deliverShot(r.takeShot(t, last, err))
		}
	}
}

func (r *pageJob) releaseTab(t *tab) {
	if len(r.Steps) == 0 && t.ctx.Err() == nil {
		r.pool.putTab(t, r.SignedOut)
	} else {
		t.close()
	}
}

// runSteps runs the steps with an index from from up to to.
func (r *pageJob) runSteps(t *tab, from, to int) error {
	for i, step := range r.Steps[from:to] {
		if step.Action == site.Screenshot {
			continue
		}
		if !t.interacting && slices.Contains([]site.Action{site.Click, site.Fill, site.Press}, step.Action) {
			if err := t.beginInteraction(r.writing); err != nil {
				return wrapStepError(step, err)
			}
		}
		err := t.runStep(step, r.revealsAfter(from+i+1))
		if _, out := t.network.getSideEffects(); out && r.writing {
			r.signedOut = true
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// beginInteraction starts to record write requests. Unless mayWrite is set, the first one cancels the tab.
func (t *tab) beginInteraction(mayWrite bool) error {
	t.interacting = true
	t.network.updateState(func() { t.network.wrote = false })
	t.page.OnDialog(func(dialog playwright.Dialog) { go func() { _ = dialog.Accept() }() })
	if mayWrite {
		return nil
	}
	// Abort and Continue fail only if the tab is closed.
	return t.simplifyError(t.page.Context().Route("**/*", func(route playwright.Route) {
		if isWriteRequest(route.Request()) {
			t.cancel(errWriteBlocked)
			_ = route.Abort()
		} else {
			_ = route.Continue()
		}
	}))
}

func (r *pageJob) takeShot(t *tab, m shotPoint, err error) site.Shot {
	s := site.Shot{Name: m.name, Route: r.route, StoryFile: r.storyFile, Missing: r.missing}
	if err == nil {
		var taken screenshot
		taken, err = t.takeScreenshot(m.framing, r.story)
		s.Snapshot = taken.snapshot
		s.Problems = taken.problems
		if last := len(taken.frames) - 1; last >= 0 {
			s.PNG = taken.frames[last]
			s.EarlierFrames = taken.frames[:last]
		}
	}
	s.Err = r.secrets.MaskError(err)
	return s
}

// retakeShot takes a shot again, in a new tab unless replaying the flow would write to the site twice.
func (r *pageJob) retakeShot(t *tab, m shotPoint, err error) site.Shot {
	if t != nil && t.interacting {
		if wrote, _ := t.network.getSideEffects(); wrote {
			return r.takeShot(t, m, err)
		}
	}
	replay := *r
	replay.writing = false
	replay.isRetake = true
	if t, err = replay.openPage(); err == nil {
		defer t.close()
		err = replay.runSteps(t, 0, m.stepCount)
	}
	return replay.takeShot(t, m, err)
}
