// Package review is the service that the app and the command line call. It holds no rules: it takes
// the locks, and calls the packages below it in order.
package review

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"redline/internal/baseline"
	"redline/internal/project"
	"redline/internal/queue"
)

// Service is one project's operations, by subject. Their methods may be called from any goroutine, and
// each reads the settings afresh.
type Service struct {
	Project *project.Project

	Runs       RunService
	Queue      QueueService
	Decisions  DecisionService
	Comments   CommentService
	Baselines  BaselineService
	Advice     AdviceService
	Repository RepositoryService
	Branches   BranchService
	Storage    StorageService
}

func newService(p *project.Project) *Service {
	queues := queue.NewReader(p)
	decisions := DecisionService{project: p, queues: queues}
	runs := RunService{project: p, queues: queues, decisions: decisions}
	return &Service{
		Project:    p,
		Runs:       runs,
		Queue:      QueueService{project: p, queues: queues, runs: runs},
		Decisions:  decisions,
		Comments:   CommentService{project: p},
		Baselines:  BaselineService{project: p, maskHistory: new(atomic.Pointer[baseline.MaskHistory])},
		Advice:     AdviceService{project: p, queues: queues},
		Repository: RepositoryService{project: p},
		Branches:   BranchService{project: p},
		Storage:    StorageService{project: p},
	}
}

// Open returns the service of the project whose root is directory, whatever that contains.
func Open(directory string) (*Service, error) {
	p, err := project.Open(directory)
	if err != nil {
		return nil, err
	}
	return newService(p), nil
}

// Find returns the service of the project that contains directory, or project.ErrNoProject.
func Find(ctx context.Context, directory string) (*Service, error) {
	start, err := project.Open(directory)
	if err != nil {
		return nil, err
	}
	p, findErr := project.FindRoot(start)
	// A sparse checkout may also be why no project was found.
	if err := cmp.Or(baseline.CheckSparseCheckout(ctx, cmp.Or(p, start)), findErr); err != nil {
		return nil, err
	}
	return newService(p), nil
}

// FindOrOpen is Find for work that needs no captures. With no project, it opens the repository's root,
// or else directory itself.
func FindOrOpen(ctx context.Context, directory string) (*Service, error) {
	service, err := Find(ctx, directory)
	if !errors.Is(err, project.ErrNoProject) {
		return service, err
	}
	if service, err = Open(directory); err != nil {
		return nil, err
	}
	if topLevel, err := service.Project.OpenGit(ctx).FindTopLevel(); err == nil {
		return Open(topLevel)
	}
	return service, nil
}
