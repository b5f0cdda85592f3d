package corpus

import (
	"runtime"
	"slices"
	"testing"

	"redline/compare"
)

// TestTheEngineScoresGeneratedPairs is the quick subset of make accuracy. Its limits allow for other fonts.
func TestTheEngineScoresGeneratedPairs(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the rasterizers are selected through fontconfig")
	}
	directory := t.TempDir()
	generator, err := NewGenerator(t.Context(), directory)
	if err != nil {
		t.Fatal(err)
	}
	defer generator.Close()
	if err := generator.WritePairs(1, 3); err != nil {
		t.Fatal(err)
	}
	pairs, err := ScorePairs(directory)
	if err != nil {
		t.Fatal(err)
	}
	wrongCount := 0
	for _, pair := range pairs {
		if pair.Outcome != OutcomeCorrect {
			wrongCount++
			t.Logf("%s: %s (%s)", pair.ID, pair.Outcome, pair.Description)
		}
		if pair.Group == "edit" && pair.Outcome == OutcomeMissed {
			t.Errorf("%s has no noise, and passed", pair.ID)
		}
	}
	if len(pairs) < 15 || 5*wrongCount > len(pairs) {
		t.Errorf("%d of %d pairs are wrong, expected at most a fifth of at least 15", wrongCount, len(pairs))
	}
	if !slices.ContainsFunc(pairs, func(pair ScoredPair) bool { return pair.Result.Status == compare.Redrawn }) {
		t.Error("no pair is redrawn")
	}
}

// TestEditsToRulesAreNamed is the quick subset of make attribution.
func TestEditsToRulesAreNamed(t *testing.T) {
	const editCount = 5
	edited, err := WriteSite(t.TempDir(), 2)
	if err != nil {
		t.Fatal(err)
	}
	scores, err := edited.ScoreEdits(t.Context(), 2, editCount)
	if err != nil {
		t.Fatal(err)
	}
	wrong := slices.DeleteFunc(slices.Clone(scores), func(score AttributionScore) bool { return score.HasLine })
	if len(scores) != editCount || len(wrong) > 1 {
		t.Errorf("of %d edits, expected %d with at most one wrong, these are wrong: %+v", len(scores), editCount, wrong)
	}
}
