package decision

import (
	"cmp"
	"fmt"
	"image"

	"redline/internal/baseline"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// PlanPromotion copies the baselines and masks of the variant from to the variant to, for each shot
// that is not known to have another size there.
func (p *Planner) PlanPromotion(from, to shot.Variant) (*Plan, error) {
	if err := checkPromotion(from, to); err != nil {
		return nil, err
	}
	sourceNames, err := p.listVariantShots(from)
	if err != nil {
		return nil, err
	}
	sourceStates, err := p.baselines.LoadStates(sourceNames)
	if err != nil {
		return nil, err
	}
	sources := map[shot.Name]baseline.State{}
	var targetNames []shot.Name
	for _, source := range sourceStates {
		sources[source.Shot.WithVariant(to)] = source
		targetNames = append(targetNames, source.Shot.WithVariant(to))
	}
	captureSizes := map[shot.Name]image.Point{}
	err = p.snapshot.Store.View(func(tx *store.Tx) {
		for _, item := range queue.FindItems(tx, queue.FindActiveScope(tx), targetNames) {
			captureSizes[item.Shot] = item.Capture.Size()
		}
	})
	if err != nil {
		return nil, err
	}

	plan := newPlan(record.ActionPromote, "promoted from "+from.Label())
	nameChecker := p.baselines.NewNameChecker(nil)
	return plan, p.planShots(plan, queue.NewEmptyItems(targetNames...), func(t target) ([]record.Step, error) {
		source, state := sources[t.Shot], t.state
		err := cmp.Or(
			checkPromotionSource(source, cmp.Or(captureSizes[t.Shot], state.Size())),
			state.CheckResealable(),
			nameChecker.CheckName(t.Shot, state.FindTargetPath(source.Path)),
		)
		if err == nil && !state.Exists() {
			err = t.Shot.CheckPortable()
		}
		if err != nil {
			return nil, err
		}
		if len(state.Seal.OwnMasks()) == 0 {
			state.Seal = state.Seal.WithOwnMasks(source.Seal.OwnMasks())
		}
		state.Seal.SharedMasks = source.Seal.SharedMasks
		return p.planReplacement(state, source.Image, p.newApproval(plan.Note))
	})
}

func checkPromotion(from, to shot.Variant) error {
	sample := shot.Name("shot").WithVariant(to)
	switch {
	case from == to:
		return fmt.Errorf("promoting needs two different variants, and both are %q", from.Label())
	case from.OSVersion() != to.OSVersion():
		return fmt.Errorf("%s and %s are for different OS versions, which draw differently", from.Label(), to.Label())
	case sample.Validate() != nil || sample.Variant() != to:
		return fmt.Errorf("%q cannot be a variant's name", to)
	}
	return nil
}

// checkPromotionSource refuses a baseline that cannot be copied. targetSize is zero if it is unknown.
func checkPromotionSource(source baseline.State, targetSize image.Point) error {
	switch err := source.CheckCurrent(); {
	case err != nil:
		return err
	case !source.Exists():
		return fmt.Errorf("%s has no baseline", source.Shot)
	case targetSize != image.Point{} && targetSize != source.Size():
		return fmt.Errorf("it is %dx%d, and %s is %dx%d", targetSize.X, targetSize.Y, source.Shot, source.Width, source.Height)
	}
	return nil
}
