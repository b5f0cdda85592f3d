package decision

import (
	"bytes"
	"errors"

	"redline/capture/site"
	"redline/internal/config"
	"redline/internal/record"
	"redline/internal/shot"
)

func (p *Planner) newConfigChange(configText []byte) record.FileChange {
	return record.FileChange{
		Path:   config.FileName,
		Before: record.FileContent{Text: p.snapshot.ConfigText},
		After:  record.FileContent{Text: configText},
	}
}

// PlanConfigEdit rewrites redline.yaml. The plan is empty if the text stays the same.
func (p *Planner) PlanConfigEdit(edit func(*config.Editor) error) (*Plan, error) {
	plan := newPlan(record.ActionSettings, "")
	configText, err := config.ApplyEdit(p.snapshot.ConfigText, edit)
	if err == nil && !bytes.Equal(configText, p.snapshot.ConfigText) {
		plan.addSharedStep(p.newConfigChange(configText))
	}
	return plan, err
}

// PlanAssertionsEdit replaces the statements under a pattern that covers the shot name.
func (p *Planner) PlanAssertionsEdit(name shot.Name, assertions config.Assertions) (*Plan, error) {
	plan, err := p.PlanConfigEdit(func(editor *config.Editor) error {
		editor.SetAssertions(assertions)
		return nil
	})
	if err != nil || len(plan.Steps) == 0 {
		return plan, err
	}
	plan.Outdated = []shot.Name{name}
	edited, err := config.Parse(plan.Steps[0].FindChange(config.FileName).After.Text)
	return plan, errors.Join(err, config.CheckAssertions(edited.ListAssertions(name)))
}

// PlanDefaultSite writes a site's url or directory to redline.yaml, unless that names a site already.
func (p *Planner) PlanDefaultSite(url, directory string) (*Plan, error) {
	current := p.snapshot.Config.Site
	if current.URL != "" || current.Directory != "" {
		return newPlan(record.ActionSettings, ""), nil
	}
	return p.PlanConfigEdit(func(editor *config.Editor) error {
		editor.SetSite(site.Profile{URL: url, Directory: directory, Crawl: current.Crawl})
		return nil
	})
}
