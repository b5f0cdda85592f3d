package decision

import (
	"errors"
	"fmt"
	"slices"

	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// PlanReset removes the shots' baselines and seals, so that their next captures are new.
func (p *Planner) PlanReset(names []shot.Name) (*Plan, error) {
	plan := newPlan(record.ActionReset, "")
	return plan, p.planShots(plan, queue.NewEmptyItems(names...), func(t target) ([]record.Step, error) {
		if t.state.IsAbsent() && !t.state.HasSealFile() {
			return nil, errors.New("it has no baseline")
		}
		return []record.Step{t.state.PlanRemoval()}, t.state.CheckReplaceable()
	})
}

// PlanVariantReset resets every baseline of a variant.
func (p *Planner) PlanVariantReset(variant shot.Variant) (*Plan, error) {
	names, err := p.listVariantShots(variant)
	if err != nil {
		return nil, err
	}
	plan, err := p.PlanReset(names)
	plan.Note = "cleared the variant " + variant.Label()
	return plan, err
}

func (p *Planner) listVariantShots(variant shot.Variant) ([]shot.Name, error) {
	names, err := p.baselines.ListShots()
	names = slices.DeleteFunc(names, func(name shot.Name) bool { return name.Variant() != variant })
	if err == nil && len(names) == 0 {
		err = fmt.Errorf("the variant %q has no baselines", variant.Label())
	}
	return names, err
}
