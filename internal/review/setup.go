package review

import (
	"context"
	"fmt"
	"io/fs"
	"os"

	"redline/internal/decision"
	"redline/internal/source"
	"redline/store"
)

// InitProject writes redline.yaml, and seals the baselines that have no seal.
func (s DecisionService) InitProject(ctx context.Context, options decision.InitOptions) (decision.Outcome, error) {
	settings, err := s.project.LoadConfig()
	if err != nil {
		return decision.Outcome{}, err
	}
	tools, err := source.FindTools(s.project, settings)
	if err != nil {
		return decision.Outcome{}, err
	}
	options.HasOtherTools = options.HasOtherTools || !tools.IsEmpty()
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanInit(options) })
}

// InitSiteProject is InitProject for a site: it crawls it, and lists its pages in a starting profile.
func (s RunService) InitSiteProject(ctx context.Context, site source.Site, directories decision.Directories, options RunOptions) (source.Exploration, error) {
	exploration, err := site.ExploreSite(ctx, s.newRequest(options, nil))
	if err != nil {
		return exploration, err
	}
	_, err = s.decisions.InitProject(ctx, decision.InitOptions{Directories: directories, Site: &exploration.Profile})
	return exploration, err
}

// WriteDemo writes a sample project, with sealed baselines, to a directory that is new or empty.
func WriteDemo(ctx context.Context, directory string, files fs.FS) error {
	if entries, _ := os.ReadDir(directory); len(entries) > 0 {
		return fmt.Errorf("%s: the folder is not empty; choose a new one for the demo", directory)
	}
	if err := os.CopyFS(directory, files); err != nil {
		return err
	}
	service, err := Open(directory)
	if err != nil {
		return err
	}
	if _, err := service.Decisions.InitProject(ctx, decision.InitOptions{Author: "Redline demo"}); err != nil {
		return err
	}
	// As in a fresh clone, there is then nothing to undo.
	return os.RemoveAll(service.Project.Store.Abs(store.LocalDir))
}
