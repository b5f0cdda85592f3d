package review

import (
	"context"

	"redline/internal/decision"
	"redline/internal/shot"
)

// SetDesignExport makes a copy of the image file at sourcePath the design export of the shot name.
func (s DecisionService) SetDesignExport(ctx context.Context, name shot.Name, sourcePath string) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanDesignExport(name, sourcePath) })
}
