package state

import (
	"context"

	"redline/internal/decision"
	"redline/internal/project"
)

// Setup is the model of the setup screen.
type Setup struct {
	// Candidates are the directories that contain images.
	Candidates []project.ImageDirectory

	session     *Session
	onCompleted func()
}

// InitProject writes the project's settings, and opens it.
func (s *Setup) InitProject(directories decision.Directories) {
	service := s.session.service
	runTask(s.session, func(ctx context.Context) (decision.Outcome, error) {
		return service.Decisions.InitProject(ctx, decision.InitOptions{Directories: directories})
	}, func(decision.Outcome) { s.onCompleted() })
}
