package review

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"redline/capture"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/source"
	"redline/store"
)

// newScopesPipeline returns a pipeline whose local checkout has its own queued captures, one of them with an accepted change.
func newScopesPipeline(t *testing.T) pipeline {
	p := newPipeline(t)
	p.local.WriteFile("captures/cart.png", recoloredRepricedPage.PNG())
	p.local.WriteFile("captures/local.png", page{Rows: 2}.PNG())
	p.local.checkCaptures()
	cart := p.local.loadItem("cart")
	p.local.approveChange([]queue.Item{cart}, cart.Regions[0])
	return p
}

func (f fixture) listEntries(scope record.Scope) (entries []record.QueueEntry) {
	f.RequireNoError(f.service.Project.Store.View(func(tx *store.Tx) { entries = tx.Queue(scope).ListEntries() }))
	return entries
}

// expectActiveScope fails the test unless a command that names no shot selects the items of the expected scope.
func (f fixture) expectActiveScope(expected record.Scope) {
	f.Helper()
	selection, err := f.service.Queue.SelectItems(f.Context(), Query{})
	f.RequireNoError(err)
	isOtherScope := func(item queue.Item) bool { return item.Scope != expected }
	if len(selection.Items) == 0 || slices.ContainsFunc(selection.Items, isOtherScope) {
		f.Fatalf("got %+v, expected items of scope %s", selection.Items, expected)
	}
}

func TestRunInOtherScopeKeepsCapturesQueue(t *testing.T) {
	for scope, runInScope := range map[record.Scope]func(pipeline){
		record.ScopeImport: func(p pipeline) { p.importReport() },
		record.ScopeBranch: func(p pipeline) {
			p.local.WriteFile("docs/figure.png", page{}.PNG())
			p.local.RunGit("add", "docs")
			p.local.checkBranch("HEAD")
		},
	} {
		t.Run(string(scope), func(t *testing.T) {
			p := newScopesPipeline(t)
			f := p.local
			initialEntries := f.listEntries(record.ScopeCaptures)
			runInScope(p)
			f.expectActiveScope(scope)
			if entries := f.listEntries(record.ScopeCaptures); !reflect.DeepEqual(entries, initialEntries) {
				t.Fatalf("the captures queue is %+v, expected %+v", entries, initialEntries)
			}

			f.checkCaptures()
			f.expectActiveScope(record.ScopeCaptures)
			cart := f.loadItem("cart")
			if !cart.IsAccepted(cart.Regions[0]) {
				t.Fatal("the accepted change was lost")
			}
			f.approveShot("cart")
			f.expectImage("baselines/cart.png", recoloredRepricedPage)
		})
	}
}

func TestApprovalOfImportDoesNotApproveLocalCapture(t *testing.T) {
	p := newScopesPipeline(t)
	f := p.local
	p.importReport()
	f.approveShot("cart")
	f.expectImage("baselines/cart.png", page{Price: "$78.00"})

	f.checkCaptures()
	if item := f.loadItem("cart"); !item.IsUndecided() || item.Baseline.Hash != record.HashBytes(f.ReadFile("baselines/cart.png")) {
		t.Fatalf("got %+v, expected an undecided comparison with the new baseline", item)
	}
}

func TestApprovalOfImportReopensReplacedLocalApproval(t *testing.T) {
	p := newScopesPipeline(t)
	f := p.local
	f.approveShot("cart")
	p.importReport()
	f.approveShot("cart")

	// A partial run activates the local queue without evaluating cart.
	file := capture.File{Shot: "local", Path: filepath.Join(f.Dir, "captures", "local.png")}
	options := RunOptions{Filter: source.Filter{Partial: true}}
	_, err := f.service.Runs.CheckSource(t.Context(), source.Files{Files: []capture.File{file}, Source: record.SourceWatch}, options)
	f.RequireNoError(err)
	if item := f.loadItem("cart"); !item.IsUndecided() {
		t.Fatalf("got %+v, expected it to be undecided, since its capture is no longer the baseline", item)
	}
}

func TestInactiveImportAddsNoShotNames(t *testing.T) {
	p := newScopesPipeline(t)
	f := p.local
	listsImportedShot := func() bool {
		names, err := f.service.Queue.ListShots(t.Context())
		f.RequireNoError(err)
		return slices.Contains(names, "added")
	}
	p.importReport()
	if !listsImportedShot() {
		t.Error("the active import's new shot is not listed")
	}
	f.checkCaptures()
	if listsImportedShot() {
		t.Error("the inactive import's new shot is listed, although it cannot be selected")
	}
}
