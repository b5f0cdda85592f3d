// Package report writes a run as a directory that people, CI systems and `redline import` can read.
package report

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"redline/internal/overview"
	"redline/internal/progress"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/store"
)

// Options configure a report.
type Options struct {
	// Strict makes a warning a failure in the JUnit file, as it is in the exit code.
	Strict   bool
	Progress progress.Func
}

// WriteRun writes one of a project's runs into the directory.
func (d *Directory) WriteRun(ctx context.Context, p *project.Project, report queue.Report, options Options) error {
	// Approved results no longer fail, so they sort after those that still do.
	report.Results = append([]queue.Item{}, report.Results...)
	slices.SortStableFunc(report.Results, func(x, y queue.Item) int {
		return y.EffectiveVerdict().Severity() - x.EffectiveVerdict().Severity()
	})
	cards := newOverviewCards(report.Results)
	err := d.writeImages(ctx, p.Store, report.Results, cards, options.Progress)
	if err == nil {
		err = d.writeDocuments(ctx, p, report, cards, options.Strict)
	}
	if err != nil {
		return fmt.Errorf("cannot write the report in %s: %w", d.root.Name(), err)
	}
	return nil
}

func (d *Directory) writeDocuments(ctx context.Context, p *project.Project, report queue.Report, cards overviewCards, strict bool) error {
	subject := overview.Subject{Project: p.Name(), Run: report.Run}
	if report.Run.Commit != "" {
		subject.CommitTitle = p.OpenGit(ctx).ReadCommitTitle(report.Run.Commit)
	}
	// Each document is written before the next is rendered, since those of a large run take many megabytes.
	html, err := renderPage(subject, report, cards)
	if err = cmp.Or(err, d.createFile(PageFile, html)); err != nil {
		return err
	}
	junit, err := renderJUnit(p.Name(), report, strict)
	if err = cmp.Or(err, d.createFile(JUnitFile, junit), d.createFile(MarkdownFile, renderMarkdown(report))); err != nil {
		return err
	}
	// The summary is written last, so that a report that has one is complete.
	return d.writeSummary(p.Store, report)
}

func (d *Directory) writeSummary(projectStore *store.Store, report queue.Report) error {
	summary := record.Summary{Format: record.SummaryFormat, Shard: report.Run.Shard, RunDocument: NewRunDocument(projectStore, report, "")}
	summary.Run.Shard = record.Shard{} // the run is the one that all the shards share
	return d.createFileWith(record.SummaryFile, func(out io.Writer) error { return json.NewEncoder(out).Encode(summary) })
}
