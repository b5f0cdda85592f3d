package state

import (
	"context"
	"fmt"
	"image"
	"path/filepath"

	"redline/compare"
	"redline/internal/config"
	"redline/internal/decision"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/ui/scene"
)

// PairImage describes one image of a pair that is not a result's.
type PairImage struct {
	Label string
	// Size is the file's, before any scaling.
	Size image.Point
}

// Designs sets design exports, and adjusts the pair in the viewer if that has an export or is two dropped files.
type Designs struct {
	session    *Session
	list       *ShotList
	comparison *Comparison
	decisions  *Decisions
	openShot   func(shot.Name)

	// filePair is the unadjusted scene of ScreenPair.
	filePair *scene.Scene
}

// CanSetExport reports whether the viewer has a shot with a capture.
func (d *Designs) CanSetExport() bool {
	item, _ := d.list.CurrentItem()
	return d.session.ShowsShotList() && item.Capture.Width > 0
}

// SetExport makes a copy of the image file at path the design export of the shot name, and displays it.
func (d *Designs) SetExport(name shot.Name, path string) {
	scope := d.session.scope
	d.decisions.submitDecision(func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
		outcome, err := service.SetDesignExport(ctx, name, path)
		if err == nil {
			scope.Post(func() { d.showExport(name) })
		}
		return outcome, err
	})
}

func (d *Designs) showExport(name shot.Name) {
	d.openShot(name)
	d.comparison.ShowsExport = true
	d.comparison.Adjustment = scene.Adjustment{}
	d.comparison.loadCurrentItem()
}

// SetExportDirectory makes the directory at the absolute path the project's source of design exports.
func (d *Designs) SetExportDirectory(path string) {
	directory := d.session.service.Project.Store.Rel(filepath.Clean(path))
	edit := config.SettingsEdit{Values: config.Values{config.ReferencesKey: directory}}
	d.decisions.submitRequest(decisionRequest{
		write: func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
			return service.SaveSettings(ctx, edit)
		},
		onRecorded: func(decision.Outcome) {
			const template = "Design exports now come from %s. Name each like its shot, such as shop/cart.png or shop/cart@2x.png."
			d.session.toasts.setToast(Toast{Text: fmt.Sprintf(template, filepath.Base(path)), Undoable: true})
		},
	})
}

// ShowsPair reports whether the viewer displays a design export or two dropped files, instead of a result.
func (d *Designs) ShowsPair() bool {
	return d.comparison.HasBothImages() && d.comparison.Pair != [2]PairImage{}
}

// CanAdjust reports whether Adjust would have an effect.
func (d *Designs) CanAdjust() bool {
	item, _ := d.list.CurrentItem()
	return d.ShowsPair() || d.session.ShowsShotList() && item.Reference == record.ReferenceDesignExport && d.comparison.HasBothImages()
}

// Adjust edits Comparison.Adjustment, and compares the pair again. It changes no result.
func (d *Designs) Adjust(edit func(*scene.Adjustment)) {
	comparison := d.comparison
	edit(&comparison.Adjustment)
	if d.filePair == nil {
		comparison.ShowsExport = true
		comparison.loadCurrentItem()
		return
	}
	original, adjustment := d.filePair, comparison.Adjustment
	runTask(d.session, func(context.Context) (*scene.Scene, error) {
		return original.Adjust(adjustment, compare.DefaultSettings())
	}, func(adjusted *scene.Scene) {
		if adjustment == comparison.Adjustment {
			comparison.setScene(comparison.SubjectKey, adjusted, nil)
		}
	})
}
