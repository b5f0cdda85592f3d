package baseline

import (
	"testing"
	"time"

	"redline/internal/record"
)

func TestCommitMatchesNearestDecidedVersionAfterRestore(t *testing.T) {
	newVersion := func(hash record.Hash, day int) (version Version) {
		version.Hash = hash
		version.At = time.Date(2026, 1, day, 0, 0, 0, 0, time.UTC)
		return version
	}
	decided := []Version{newVersion("a", 9), newVersion("b", 5), newVersion("a", 1)}
	for _, test := range []struct {
		committed Version
		expected  *Version
	}{
		{newVersion("a", 1), &decided[2]},
		{newVersion("a", 10), &decided[0]},
		{newVersion("c", 5), nil},
	} {
		if actual := findDecidedVersion(decided, test.committed); actual != test.expected {
			t.Errorf("%+v: got %+v, expected %+v", test.committed, actual, test.expected)
		}
	}
}
