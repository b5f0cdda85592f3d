package baseline

import (
	"context"
	"errors"
	"fmt"

	"redline/internal/config"
	"redline/internal/project"
	"redline/internal/shot"
	"redline/store"
)

// ErrSparseCheckout is returned for a project whose sparse checkout omits files that verdicts depend on.
var ErrSparseCheckout = errors.New("git's sparse checkout omits files that Redline needs")

// CheckSparseCheckout allows omitting whole shots, such as another platform's, but not half of a
// baseline and seal pair, the settings, or every shot.
func CheckSparseCheckout(ctx context.Context, p *project.Project) error {
	repo := p.OpenGit(ctx)
	if !repo.MayBeSparse() {
		return nil
	}
	settings, err := p.LoadConfig()
	if err != nil {
		settings = config.Default() // the first operation reports the invalid file
	}
	// A git that cannot list files is reported by the operations that need git.
	omitted, included, _ := repo.ListSparseFiles(settings.Baselines, store.Dir, config.FileName)
	includedShots := map[shot.Name]bool{}
	for _, path := range included {
		if _, name := ClassifyOwnFile(settings, path); name != "" {
			includedShots[name] = true
		}
	}
	for _, path := range omitted {
		kind, name := ClassifyOwnFile(settings, path)
		if kind == FileSettings || kind != "" && (includedShots[name] || len(includedShots) == 0) {
			return fmt.Errorf("%w, such as %s; run `git sparse-checkout add %s %s` in %s",
				ErrSparseCheckout, path, store.Dir, settings.Baselines, p.Root)
		}
	}
	return nil
}
