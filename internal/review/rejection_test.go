package review

import (
	"slices"
	"testing"

	"redline/compare"
	"redline/internal/decision"
	"redline/internal/format"
	"redline/internal/queue"
)

func TestEachChangeOfARejectedShotIsDecidedSeparately(t *testing.T) {
	edited := recoloredRepricedPage
	edited.Clock = "10:26:53"
	scopes := map[string]func(fixture) (load func() []queue.Item){
		"captures": func(f fixture) func() []queue.Item {
			f.WritePair("home", page{}, edited)
			f.checkCaptures()
			return f.loadItems
		},
		"branch": func(f fixture) func() []queue.Item {
			f.WriteFile("home.png", page{}.PNG())
			f.InitRepository()
			f.WriteFile("home.png", edited.PNG())
			f.checkBranch("HEAD")
			return func() []queue.Item { return f.loadReport(0).Results }
		},
	}
	for name, startReview := range scopes {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			load := startReview(f)
			regions := load()[0].Regions
			if len(regions) != 3 {
				t.Fatalf("got %d regions, expected 3", len(regions))
			}
			rejectRegion := func(region compare.Region, note string) {
				f.rejectItems(load(), decision.RejectionOptions{Note: note, Changes: selectChange(load(), region)})
			}
			rejectRegion(regions[0], "first")
			f.approveChange(load(), regions[1])
			rejectRegion(regions[2], "second")

			item := load()[0]
			expected := []compare.Signature{regions[0].Signature, regions[2].Signature}
			if !slices.Equal(item.ListRejectedChanges(), expected) || !item.IsAccepted(regions[1]) || item.Approved {
				t.Fatalf("got %+v, expected two rejected changes and one accepted", item)
			}
			if reason := format.Reason(item.Result); reason != "rejected by "+item.Rejection.By+": first; second" {
				t.Errorf("got the reason %q, expected both notes", reason)
			}
			outcome, err := f.service.Decisions.ApproveChanges(t.Context(), load(), selectChange(load(), regions[0]), decision.ApprovalOptions{})
			if err != nil || outcome.Decision.ID != 0 {
				t.Fatalf("got %+v and %v, expected a rejected change not to be approved", outcome, err)
			}
			f.requireApplied(f.service.Decisions.WithdrawRejections(t.Context(), load()))
			if item := load()[0]; !item.IsUndecided() || !item.IsAccepted(regions[1]) {
				t.Fatalf("got %+v, expected the accepted change to outlast the withdrawal", item)
			}
		})
	}
}

func TestUndoingAResetRestoresTheApproval(t *testing.T) {
	f := newFixture(t)
	f.WritePair("home", page{}, recoloredPage)
	f.checkCaptures()
	f.approveShot("home")
	approved := f.loadItem("home")
	f.resetBaseline("home")
	for range 2 {
		if item := f.loadItem("home"); item.Status != compare.New {
			t.Fatalf("got status %s after the reset, expected new", item.Status)
		}
		f.undoDecision()
		if item := f.loadItem("home"); !item.Approved || item.Key() != approved.Key() {
			t.Fatalf("got %+v, expected the approved result", item)
		}
		f.redoDecision()
	}
	f.undoDecision()
	f.undoDecision()
	f.expectImage("baselines/home.png", page{})
	if !f.loadItem("home").IsUndecided() {
		t.Fatal("expected the shot to be undecided again")
	}
}
