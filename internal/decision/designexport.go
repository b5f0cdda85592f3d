package decision

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/imagefile"
	"redline/internal/record"
	"redline/internal/shot"
)

// defaultExportDirectory receives the export of a shot that has no references directory.
const defaultExportDirectory = "design-exports"

// PlanDesignExport copies the image file at sourcePath into the references directory, as the export of the shot name.
func (p *Planner) PlanDesignExport(name shot.Name, sourcePath string) (*Plan, error) {
	settings, err := p.snapshot.Config.ResolveSettings(name)
	if err = cmp.Or(name.Validate(), err); err != nil {
		return nil, err
	}
	directory := cmp.Or(settings.References, defaultExportDirectory)
	if !fs.ValidPath(directory) {
		return nil, fmt.Errorf("the folder of design exports, %s, is outside the project; save the export there as %s.png", directory, name)
	}
	export, err := p.storeExport(sourcePath)
	if err != nil {
		return nil, err
	}
	previous, err := baseline.NewDesignExports(p.snapshot).FindOwnExport(name, directory)
	if err != nil {
		return nil, err
	}
	change := record.FileChange{
		Path:  path.Join(directory, string(name)+strings.ToLower(filepath.Ext(sourcePath))),
		After: record.FileContent{Image: export.Hash},
	}
	var changes []record.FileChange
	switch {
	case previous.Path == change.Path:
		change.Before.Image = previous.Hash
	case previous.Path != "":
		changes = append(changes, record.FileChange{Path: previous.Path, Before: record.FileContent{Image: previous.Hash}})
	}
	if change.Before.Image != export.Hash {
		changes = append(changes, change)
	}
	if settings.References == "" {
		configText, err := p.setDefaultExportDirectory(name)
		if err != nil {
			return nil, err
		}
		changes = append(changes, p.newConfigChange(configText))
	}
	plan := newPlan(record.ActionExport, change.Path)
	plan.addSharedStep(changes...)
	return plan, nil
}

func (p *Planner) storeExport(sourcePath string) (export record.Image, err error) {
	data, err := imagefile.Read(sourcePath)
	if err == nil {
		export, err = p.snapshot.Store.PutVerifiedImage(filepath.Base(sourcePath), data)
	}
	if err != nil {
		return export, fmt.Errorf("%s: %w", filepath.Base(sourcePath), err)
	}
	return export, nil
}

// setDefaultExportDirectory returns redline.yaml with that directory for the project or, if a rule
// has its own setting, only for the shot name.
func (p *Planner) setDefaultExportDirectory(name shot.Name) ([]byte, error) {
	edit := config.SettingsEdit{Values: config.Values{config.ReferencesKey: defaultExportDirectory}}
	if slices.ContainsFunc(p.snapshot.Config.Rules, func(rule config.Rule) bool { return rule.Values[config.ReferencesKey] != "" }) {
		edit.Shots = shot.EscapeGlob(string(name))
	}
	return config.ApplyEdit(p.snapshot.ConfigText, edit.EditConfig)
}
