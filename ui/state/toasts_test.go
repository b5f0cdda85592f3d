package state

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestToastsUseShortNamesAndMarkRefusals(t *testing.T) {
	d := newDriver(t)
	d.WritePair("e2e/shop/cart-linux", page{}, page{Price: "$78.00"})
	d.WritePair("e2e/shop/home-linux", page{}, page{})
	d.openProject(2)
	toast := &d.app.Toasts.Current

	d.app.Decisions.ResetBaselines()
	d.waitUntil("the deletion", func() bool { return toast.Text == "Deleted the baseline of cart." && toast.Undoable })

	outside := filepath.Join(t.TempDir(), "missing.png")
	d.app.OpenPaths([]string{outside, outside, outside})
	if !toast.IsError {
		t.Errorf("the toast of a refused drop is %+v", *toast)
	}
	d.app.OpenPaths([]string{outside, outside})
	d.waitUntil("the error", func() bool { return strings.Contains(toast.Text, "missing.png") })
	if strings.Contains(toast.Text, filepath.Dir(outside)) {
		t.Errorf("the toast %q has a whole path", toast.Text)
	}
}
