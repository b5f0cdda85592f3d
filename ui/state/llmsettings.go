package state

import (
	"context"
	"strings"

	"redline/internal/llm"
	"redline/ui/task"
)

// LLMSettings reads and edits the user's language model settings, which all projects share.
type LLMSettings struct {
	// Current is for display only. Every request to the model reads the settings again.
	Current llm.Settings

	session *Session
}

// IsEnabled reports whether a model is configured.
func (l *LLMSettings) IsEnabled() bool { return l.Current.IsEnabled() }

func (l *LLMSettings) reloadSettings() {
	// A check reports invalid settings, so the error is ignored here.
	task.Run(l.session.scope, task.WithoutContext(llm.LoadSettings), func(settings llm.Settings, _ error) {
		l.Current = settings
		l.session.emitChange(ChangeShot)
	})
}

// LoadSavedValues passes the saved values and this month's call count to onLoaded.
func (l *LLMSettings) LoadSavedValues(onLoaded func(values llm.Values, callCount int, err error)) {
	var callCount int
	task.Run(l.session.scope, func(context.Context) (llm.Values, error) {
		callCount, _ = llm.CountCallsThisMonth() // the next call to the model reports an unreadable count
		return llm.LoadSavedValues()
	}, func(values llm.Values, err error) { onLoaded(values, callCount, err) })
}

// SaveValues stores values, and apiKey if it is not blank, and calls onDone. It sends no request.
func (l *LLMSettings) SaveValues(values llm.Values, apiKey string, onDone func(error)) {
	apiKey = strings.TrimSpace(apiKey)
	task.Run(l.session.scope, func(ctx context.Context) (llm.Settings, error) {
		settings, err := values.ParseSettings()
		if err == nil && apiKey != "" && settings.IsEnabled() {
			err = settings.StoreKey(ctx, apiKey)
		}
		if err != nil {
			return settings, err
		}
		return settings, values.Save()
	}, func(settings llm.Settings, err error) {
		onDone(err)
		if err != nil {
			return
		}
		l.reloadSettings()
		if settings.IsEnabled() {
			l.session.toasts.ShowMessage("Saved. " + settings.Model + " starts with the next check.")
		} else {
			l.session.toasts.ShowMessage("Saved, with no model.")
		}
	})
}

// FindStoredKey tells onDone whether the keychain has an API key for settings.URL.
func (l *LLMSettings) FindStoredKey(settings llm.Settings, onDone func(found bool)) {
	// Saving a key reports an unavailable keychain, so the error is ignored here.
	task.Run(l.session.scope, settings.LoadStoredKey, func(apiKey string, _ error) { onDone(apiKey != "") })
}

// DeleteStoredKey removes the API key for settings.URL from the keychain.
func (l *LLMSettings) DeleteStoredKey(settings llm.Settings, onDone func(error)) {
	task.RunCommand(l.session.scope, func(ctx context.Context) error { return settings.StoreKey(ctx, "") }, onDone)
}

// TestConnection sends a request that contains no project data.
func (l *LLMSettings) TestConnection(settings llm.Settings, apiKey string, onDone func(error)) {
	apiKey = strings.TrimSpace(apiKey)
	task.RunCommand(l.session.scope, func(ctx context.Context) error { return settings.TestConnection(ctx, apiKey) }, onDone)
}
