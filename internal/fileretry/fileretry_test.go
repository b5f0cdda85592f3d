package fileretry

import (
	"io/fs"
	"math"
	"os"
	"testing"
	"time"
)

func TestOnlySharingErrorsOnWindowsAreRetried(t *testing.T) {
	const maxTotalDelay = 3 * time.Second
	for description, test := range map[string]struct {
		goos              string
		cause             error
		failureCount      int
		expectedCallCount int
	}{
		"success":             {"windows", nil, 0, 1},
		"open destination":    {"windows", errorAccessDenied, 3, 4},
		"open source":         {"windows", errorSharingViolation, 1, 2},
		"never closed":        {"windows", errorAccessDenied, math.MaxInt, maxRetryCount + 1},
		"missing file":        {"windows", fs.ErrNotExist, 1, 1},
		"same errno on macOS": {"darwin", errorAccessDenied, 1, 1},
	} {
		var callCount int
		var totalDelay time.Duration
		err := runWithRetries(test.goos, func(delay time.Duration) { totalDelay += delay }, func() error {
			callCount++
			if callCount > test.failureCount {
				return nil
			}
			return &os.LinkError{Op: "rename", Err: test.cause}
		})
		expectsError := test.expectedCallCount <= test.failureCount
		if callCount != test.expectedCallCount || (err != nil) != expectsError || totalDelay > maxTotalDelay {
			t.Errorf("%s: got %v after %d calls and %v, expected %d calls", description, err, callCount, totalDelay, test.expectedCallCount)
		}
	}
}
