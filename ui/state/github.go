package state

import (
	"context"
	"fmt"

	"redline/internal/github"
	"redline/internal/pullrequest"
	"redline/ui/task"
)

// ConnectPrompt asks the user to connect to Host.
type ConnectPrompt struct {
	Host github.Host
	// Cause is the error that made connecting necessary.
	Cause error

	retry func()
}

// GitHub connects the project to a host.
type GitHub struct {
	session   *Session
	connector *pullrequest.Connector
	// prompt is nil unless the window has yet to display it.
	prompt *ConnectPrompt
}

func newGitHub(session *Session) GitHub {
	return GitHub{session: session, connector: pullrequest.NewConnector(session.service)}
}

// TakePrompt returns each prompt once, and otherwise nil.
func (g *GitHub) TakePrompt() *ConnectPrompt {
	prompt := g.prompt
	g.prompt = nil
	return prompt
}

// reportError asks the user to connect if that would end err, and calls retry once they have.
func (g *GitHub) reportError(host github.Host, err error, retry func()) {
	if !pullrequest.NeedsConnection(err) {
		g.session.toasts.ShowError(err)
		return
	}
	g.prompt = &ConnectPrompt{Host: host, Cause: err, retry: retry}
	g.session.emitChange(ChangeStatus)
}

// Connect answers prompt with pastedToken, or with the user's existing login for "". It calls onDone, and
// then resumes what was interrupted.
func (g *GitHub) Connect(prompt *ConnectPrompt, pastedToken string, onDone func(error)) {
	connector := g.connector
	task.Run(g.session.scope, func(ctx context.Context) (keychainErr, err error) {
		return connector.Connect(ctx, prompt.Host, pastedToken)
	}, func(keychainErr, err error) {
		onDone(err)
		if err == nil {
			prompt.retry()
		}
		if keychainErr != nil {
			g.session.toasts.ShowError(fmt.Errorf("the token lasts until you close this project, because %w", keychainErr))
		}
	})
}
