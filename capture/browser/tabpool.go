package browser

import (
	"errors"
	"slices"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"redline/capture/site"
)

// tabPool holds tabs that ran no steps. Opening a tab is a third of a page's cost, and resetting one is
// much less. Above maxTabs, the oldest is closed.
type tabPool struct {
	mutex sync.Mutex
	tabs  []pooledTab
}

type pooledTab struct {
	*tab
	signedOut bool
}

func (s *tabPool) putTab(t *tab, signedOut bool) {
	s.mutex.Lock()
	s.tabs = append(s.tabs, pooledTab{t, signedOut})
	s.mutex.Unlock()
	s.trimTo(maxTabs)
}

// trimTo closes all but the newest keep tabs.
func (s *tabPool) trimTo(keep int) {
	s.mutex.Lock()
	extra := s.tabs[:max(len(s.tabs)-keep, 0)]
	s.tabs = slices.Clone(s.tabs[len(extra):])
	s.mutex.Unlock()
	for _, t := range extra {
		t.close()
	}
}

// takeTab returns a pooled tab that is reset to the initial session, or nil.
func (s *tabPool) takeTab(l browserVariant, signedOut bool, initial session) *tab {
	s.mutex.Lock()
	var t *tab
	isSuitable := func(t pooledTab) bool {
		return t.variant.Name == l.Name && *t.variant.device.Viewport == *l.device.Viewport && t.signedOut == signedOut
	}
	if i := slices.IndexFunc(s.tabs, isSuitable); i >= 0 {
		t = s.tabs[i].tab
		s.tabs = slices.Delete(s.tabs, i, i+1)
	}
	s.mutex.Unlock()
	if t != nil && (initial.file != "" || !t.canResetState() || t.resetState(initial) != nil) {
		t.close()
		return nil
	}
	return t
}

// canResetState reports whether resetState removes all the state that the page can have stored.
func (t *tab) canResetState() bool {
	return t.variant.Engine == site.Chromium && len(t.page.Frames()) == 1 && len(t.page.Context().Pages()) == 1 && t.network.stayedOnOrigin()
}

func (t *tab) resetState(initial session) (err error) {
	defer t.startWatchdog()()
	if _, err := runCommand[struct{}](t, t.page.MainFrame(), "clearSession", nil); err != nil {
		return err
	}
	if _, err := t.page.Goto("about:blank"); err != nil {
		return err
	}
	if _, err := t.openDevTools(); err != nil {
		return err
	}
	_, errStorage := t.devTools.Send("Storage.clearDataForOrigin", map[string]any{"origin": formatOrigin(t.base), "storageTypes": "all"})
	_, errCookies := t.devTools.Send("Network.clearBrowserCookies", map[string]any{})
	// A warm cache would change the order in which resources load.
	_, errCache := t.devTools.Send("Network.clearBrowserCache", map[string]any{})
	_, errHistory := t.devTools.Send("Page.resetNavigationHistory", map[string]any{})
	if len(initial.cookies) > 0 {
		err = t.page.Context().AddCookies(playwright.StorageState{Cookies: initial.cookies}.ToOptionalStorageState().Cookies)
	}
	t.network.updateState(func() { t.network.networkState = newNetworkState() })
	return errors.Join(errStorage, errCookies, errCache, errHistory, err)
}
