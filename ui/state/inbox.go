package state

import (
	"context"
	"errors"

	"redline/internal/github"
	"redline/internal/pullrequest"
	"redline/ui/task"
)

// Inbox is the model of PageInbox: the open pull requests that have something to review.
type Inbox struct {
	pullrequest.Inbox
	// Repository is zero until the remotes have been read.
	Repository github.Repository
	IsLoading  bool
	// Err is why the last load failed. The entries of the one before stay.
	Err error

	session *Session
	github  *GitHub
	reloads task.Coalescer
}

// NeedsConnection reports whether the user must connect before anything can be listed.
func (i *Inbox) NeedsConnection() bool { return pullrequest.NeedsConnection(i.Err) }

// ReloadEntries contacts the host only if the user has connected to it.
func (i *Inbox) ReloadEntries() {
	project, connector := i.session.service.Project, i.github.connector
	var repository github.Repository
	i.IsLoading = true
	i.session.emitChange(ChangeStatus)
	task.RunCoalesced(i.session.scope, &i.reloads, func(ctx context.Context) (pullrequest.Inbox, error) {
		repositories, err := pullrequest.ListRepositories(ctx, project)
		if err != nil {
			return pullrequest.Inbox{}, err
		}
		repository = repositories[0]
		service, err := connector.OpenService(ctx, repository.Host)
		if err != nil {
			return pullrequest.Inbox{}, err
		}
		return service.LoadInbox(ctx, repository)
	}, func(inbox pullrequest.Inbox, err error) {
		i.Repository = repository
		i.IsLoading = false
		i.Err = err
		if err == nil || i.NeedsConnection() {
			i.Inbox = inbox
		}
		i.session.emitChange(ChangeRows | ChangeStatus)
	}, i.ReloadEntries)
}

// PromptToConnect requires NeedsConnection.
func (i *Inbox) PromptToConnect() { i.github.reportError(i.Repository.Host, i.Err, i.ReloadEntries) }

// CanDisconnect reports whether the project is known to be connected.
func (i *Inbox) CanDisconnect() bool {
	return i.Repository.Host != "" && !errors.Is(i.Err, pullrequest.ErrNotConnected)
}

// Disconnect stops the project from contacting the host, and deletes a pasted token.
func (i *Inbox) Disconnect() {
	connector, host := i.github.connector, i.Repository.Host
	task.RunCommand(i.session.scope, func(ctx context.Context) error { return connector.Disconnect(ctx, host) }, func(err error) {
		if err != nil {
			i.session.toasts.ShowError(err)
		}
		i.ReloadEntries()
	})
}

// ShowInbox displays the pull requests, and reads them again. It also works on the setup screen.
func (a *App) ShowInbox() {
	a.SkipSetup()
	a.ShowPage(PageInbox)
	a.Inbox.ReloadEntries()
}
