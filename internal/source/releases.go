package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"redline/capture/release"
	"redline/capture/seed"
	"redline/internal/config"
	"redline/internal/record"
	"redline/internal/secret"
	"redline/internal/shot"
)

// Releases is the screenshots of two releases of a site, paired by name.
type Releases struct {
	Stable, New Target
	BrowserOptions
}

// LoadBatch implements Source.
func (r Releases) LoadBatch(ctx context.Context, request Request) (Batch, error) {
	if r.Stable.sharesRoutes(r.New) {
		return Batch{}, errors.New("the two addresses are on one host, and would lead to the same pages; " +
			"end each with / to say that its site is under that path")
	}
	visitor, err := newSiteVisitor(ctx, request, r.BrowserOptions)
	if err != nil {
		return Batch{}, err
	}
	profile := visitor.snapshot.Config.Site
	run := visitor.newRun(record.SourceVersus, record.Versus{Stable: r.Stable.formatLabel(profile), New: r.New.formatLabel(profile)})
	stable, stableNote := r.Stable.restrictSeeding(profile)
	next, nextNote := r.New.restrictSeeding(profile)

	before, err := visitor.withoutReference(run).captureRelease(ctx, stable)
	if err != nil {
		return Batch{}, fmt.Errorf("%s: %w", run.Versus.Stable, err)
	}
	visitor.buildPair = func(name shot.Name, stored siteShot) (Pair, error) {
		return newRevisionPair(visitor.snapshot, run.Reference(), name, pairSiteShots(before.shots[name], stored)), nil
	}
	after, err := visitor.captureRelease(ctx, next)
	if err != nil {
		return Batch{}, fmt.Errorf("%s: %w", run.Versus.New, err)
	}

	run.Note = stableNote + " " + nextNote
	return visitor.pairVisits(run, before, after, func(first, second siteShot) revisions {
		if first.Err != nil {
			first.Err = fmt.Errorf("%s: %w", run.Versus.Stable, first.Err)
		}
		if !first.Instability.IsZero() && second.Instability.IsZero() {
			second.Instability = first.Instability
			second.Instability.Site = run.Versus.Stable
		}
		return pairSiteShots(first, second)
	}), nil
}

// SelfCheck is two captures of one site, paired by name. A shot that differs between them is unstable.
type SelfCheck struct {
	Target Target
	BrowserOptions
}

// LoadBatch implements Source.
func (s SelfCheck) LoadBatch(ctx context.Context, request Request) (Batch, error) {
	visitor, err := newSiteVisitor(ctx, request, s.BrowserOptions)
	if err != nil {
		return Batch{}, err
	}
	label := s.Target.formatLabel(visitor.snapshot.Config.Site)
	run := visitor.newRun(record.SourceSelfCheck, record.Versus{Stable: label, New: label, SelfCheck: true})
	var visits [2]siteShots
	for i := range visits {
		if visits[i], err = visitor.withoutReference(run).captureRelease(ctx, s.Target); err != nil {
			return Batch{}, err
		}
	}
	return visitor.pairVisits(run, visits[0], visits[1], func(first, second siteShot) revisions {
		// For a page that never settled, the differing frames are compared, so that a mask can be proposed.
		for _, visited := range []siteShot{second, first} {
			if !visited.Instability.IsZero() {
				return revisions{before: visited.differingFrame, after: visited.Capture}
			}
		}
		return pairSiteShots(first, second)
	}), nil
}

func (v siteVisitor) newRun(source record.RunSource, versus record.Versus) record.Run {
	run := v.snapshot.NewRun(source)
	run.Partial = len(v.Only) > 0
	run.Shard = v.request.Shard
	run.Versus = versus
	return run
}

// withoutReference returns a visitor for shots that have nothing to be compared with yet. It pairs each
// with itself, because checking that a page settled needs the shot's settings.
func (v siteVisitor) withoutReference(run record.Run) siteVisitor {
	v.request.FailFast = false
	v.buildPair = func(name shot.Name, stored siteShot) (Pair, error) {
		return newRevisionPair(v.snapshot, run.Reference(), name, revisions{before: stored.Capture, after: stored.Capture}), nil
	}
	return v
}

// pairVisits returns the batch of the shots of two visits.
func (v siteVisitor) pairVisits(run record.Run, before, after siteShots, pairShots func(first, second siteShot) revisions) Batch {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before.shots)), maps.Keys(after.shots))
	slices.Sort(names)
	var images []revisions
	for _, name := range slices.Compact(names) {
		first, second := before.shots[name], after.shots[name]
		// A page that one crawl did not reach may still exist, and so may the rest of a flow that was ended.
		if first.Path == "" && before.MayBeUncrawled(name) || second.Path == "" && (after.MayBeUncrawled(name) || after.stopped) {
			run.Partial = true
		} else {
			images = append(images, pairShots(first, second))
		}
	}
	profile := v.snapshot.Config.Site
	run.Note = strings.Join(strings.Fields(run.Note+" "+cmp.Or(after.formatNote(profile), before.formatNote(profile))), " ")
	batch := buildRevisionBatch(v.snapshot, run, images)
	batch.Streamed = true
	return batch
}

// pairSiteShots treats a page that only one release has as added or removed, and not as an error.
func pairSiteShots(before, after siteShot) revisions {
	switch {
	case before.pageMissing && after.Hash != "":
		return revisions{after: after.Capture}
	case after.pageMissing && before.Hash != "":
		return revisions{before: before.Capture}
	}
	return revisions{before: before.Capture, after: after.Capture}
}

// captureRelease is captureSite for a target that may be a commit, which it checks out and starts first.
func (v siteVisitor) captureRelease(ctx context.Context, target Target) (captured siteShots, err error) {
	if target.commit == "" {
		return v.captureSite(ctx, target)
	}
	profile := v.snapshot.Config.Site
	server := release.Site{Up: profile.Up, Down: profile.Down}
	if profile.Directory == "" {
		address, err := seed.Replies{}.Fill(profile.URL)
		if err != nil {
			return captured, err
		}
		server.Address, err = config.ParseWebhookURL(address)
		if err != nil || profile.Up == "" {
			return captured, errors.New("to run a commit, " + config.FileName + " needs `up` and `url` under `site`, or a `folder`")
		}
	}
	if v.OnStatus != nil {
		v.OnStatus("Starting " + target.formatLabel(profile))
	}
	worktree, removeWorktree, err := v.snapshot.Git.AddTemporaryWorktree(target.commit)
	if err != nil {
		return captured, cmp.Or(ctx.Err(), err)
	}
	defer func() { err = errors.Join(secret.NewSet(v.secretNames).MaskError(err), removeWorktree()) }()
	server.Dir = worktree
	err = server.RunWith(ctx, func() (err error) {
		captured, err = v.captureSite(ctx, Target{worktree: worktree})
		return err
	})
	return captured, err
}
