package check

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"redline/internal/advisor"
	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/source"
)

// Effect is a shot's result before and after an edit that has not been made.
type Effect struct{ Before, After record.Result }

// ChangesOutcome reports whether the edit changes the shot's status or verdict.
func (e Effect) ChangesOutcome() bool {
	return e.Before.Status != e.After.Status || e.Before.Verdict != e.After.Verdict
}

// Edit is a change to the settings or the masks. One of its fields is set.
type Edit struct {
	Settings config.SettingsEdit
	Mask     baseline.MaskEdit
}

// PreviewEdit evaluates the items that are not approved as if edit had been saved. It stores nothing.
func PreviewEdit(ctx context.Context, p *project.Project, items []queue.Item, edit Edit) ([]Effect, error) {
	items = slices.DeleteFunc(slices.Clone(items), func(item queue.Item) bool { return item.Approved })
	if len(items) == 0 {
		return nil, nil
	}
	edit.Mask = edit.Mask.WithDeclaredBox()
	snapshot, err := loadEditedSnapshot(ctx, p, edit)
	if err != nil {
		return nil, err
	}
	var pairs []source.Pair
	err = p.Store.WithReadLock(func() error {
		baselines, err := baseline.LoadSet(snapshot)
		if err != nil {
			return err
		}
		baselines.SharedSeals = baselines.SharedSeals.WithEdit(edit.Mask)
		pairs, err = source.PairItems(baselines, items)
		return err
	})
	if err != nil {
		return nil, err
	}
	for i := range pairs {
		applyMaskEdit(&pairs[i].Reference, snapshot.Config, edit.Mask)
	}

	results, _, err := NewEvaluator(snapshot, advisor.Options{Scope: items[0].Scope}).evaluatePairs(ctx, pairs, LoopOptions{})
	effects := make([]Effect, len(results))
	for i, result := range results {
		// Only a seal's rejection is part of a pair.
		if items[i].Rejection != nil && result.Reference.IsRevision() {
			result.ApplyRejection(items[i].Rejection)
		}
		effects[i] = Effect{Before: items[i].Result, After: result}
	}
	return effects, err
}

func loadEditedSnapshot(ctx context.Context, p *project.Project, edit Edit) (*project.Snapshot, error) {
	snapshot, err := p.LoadSnapshot(ctx, nil)
	if err != nil {
		return nil, err
	}
	configText, err := config.ApplyEdit(snapshot.ConfigText, func(editor *config.Editor) error {
		return errors.Join(edit.Settings.EditConfig(editor), edit.Mask.EditConfig(editor))
	})
	if err != nil {
		return nil, err
	}
	return snapshot.WithConfigText(configText, nil)
}

// applyMaskEdit gives a reference the masks that its seal would have after edit.
func applyMaskEdit(reference *baseline.State, settings config.Config, edit baseline.MaskEdit) {
	seal, err := edit.EditSeal(reference.Shot, reference.Seal)
	if err == nil && reference.Err == nil && !bytes.Equal(seal.Text(), reference.Seal.Text()) {
		shotSettings, _ := settings.ResolveSettings(reference.Shot) // loading the reference has validated them
		reference.Seal = reference.Seal.WithOwnMasks(seal.OwnMasks())
		reference.Settings.Ignore = seal.ResolveMasks(shotSettings.Ignore)
	}
}
