package state

import (
	"context"
	"errors"
	"slices"

	"redline/internal/check"
	"redline/internal/notify"
	"redline/internal/review"
	"redline/internal/secret"
	"redline/internal/trust"
	"redline/ui/task"
)

// Trust tracks the permissions that the project requests.
type Trust struct {
	// Ungranted holds the requests that the user has not allowed.
	Ungranted []trust.Request

	session *Session
	// needsPrompt is true until the user has been shown Ungranted.
	needsPrompt bool
}

// TakePrompt reports, once for each set of requests, that the user should be shown Ungranted.
func (t *Trust) TakePrompt() bool {
	needsPrompt := t.needsPrompt
	t.needsPrompt = false
	return needsPrompt
}

// GrantRequests allows the requests that the user was shown, even if the settings have changed since.
func (t *Trust) GrantRequests(requests []trust.Request) {
	root := t.session.ProjectRoot()
	task.RunSerialCommand(t.session.scope, func(context.Context) error {
		return trust.GrantRequests(root, requests)
	}, func(err error) {
		if err != nil {
			t.session.toasts.ShowError(err)
			return
		}
		t.session.toasts.ShowMessage("Trusted. This applies from the next capture or download.")
		t.loadRequests()
	})
}

func (t *Trust) loadRequests() {
	service := t.session.service
	task.Run(t.session.scope, func(ctx context.Context) ([]trust.Request, error) {
		settings, err := service.Project.LoadConfig()
		return listUngranted(ctx, service, notify.Requests(settings.Webhooks)), err
	}, func(ungranted []trust.Request, err error) {
		if err == nil { // reloadQueue reports invalid settings
			t.setUngranted(ungranted)
		}
	})
}

// listUngranted returns those of webhookRequests and of the repository's download requests that are not granted.
func listUngranted(ctx context.Context, service *review.Service, webhookRequests []trust.Request) []trust.Request {
	return trust.ListUngranted(service.Project.Root, slices.Concat(webhookRequests, service.Repository.ListDownloadRequests(ctx)))
}

func (t *Trust) setUngranted(ungranted []trust.Request) {
	if !slices.Equal(ungranted, t.Ungranted) {
		t.Ungranted = ungranted
		t.needsPrompt = len(ungranted) > 0
		t.session.emitChange(ChangeStatus)
	}
}

// newNotifier returns a webhook sender that sends only what the user has granted.
func (t *Trust) newNotifier() check.Notifier {
	service, scope := t.session.service, t.session.scope
	return notify.New(scope.Context(), notify.Options{
		Project: service.Project.Name(),
		// Each run checks again, because a pull can change the URLs while the project is open.
		Allowed: func(requests []trust.Request) bool {
			ungranted := listUngranted(scope.Context(), service, requests)
			scope.Post(func() { t.setUngranted(ungranted) })
			return !slices.ContainsFunc(requests, func(request trust.Request) bool { return slices.Contains(ungranted, request) })
		},
		Failed: func(err error) {
			// A webhook whose secret is set only in CI is not an error on a laptop.
			if !errors.Is(err, secret.ErrUnset) {
				scope.Post(func() { t.session.toasts.ShowError(err) })
			}
		},
	})
}
