package config

import (
	"testing"
	"time"
)

func TestNowAcceptsCommonTimestampFormats(t *testing.T) {
	expected := time.Date(2026, time.October, 6, 14, 30, 0, 0, time.UTC)
	for _, text := range []string{
		"2026-10-06T14:30:00+0000", "2026-10-06 14:30:00 +0000", "2026-10-06 14:30+0000", "2026-10-06 14:30 +00:00",
		"2026-10-06 20:00:00 +0530", "2026-10-06 07:30:00-07", "2026-10-06 07:30:00 \u22120700", "2026-10-06T14:30:00.000Z",
		"2026-10-06t14:30:00z", "2026-10-06T14:30:00,000000000+00:00", "20261006T143000Z", "2026-10-06 14:30 UTC",
		"2026-10-06 16:30 GMT+2", "2026-10-06 20:00 UTC+5:30", "2026-10-06 16:30:00 +0200 CEST", "2026-10-06T16:30:00+02:00[Europe/Berlin]",
		"Tue, 06 Oct 2026 14:30:00 +0000", "Tue, 06 Oct 2026 14:30:00 GMT", "Tue Oct  6 14:30:00 UTC 2026", "Tue Oct 6 16:30:00 2026 +0200",
		"Tue Oct 06 2026 16:30:00 GMT+0200 (Central European Summer Time)",
		// Without an offset, the time is in time_zone.
		"2026-10-06 23:30", "October 6, 2026 at 11:30 pm", "6 OCT 2026 23:30", "2026.10.06 23:30",
	} {
		if actual := mustParse(t, wrapInSite("time_zone: Asia/Tokyo\nnow: "+text)).Site.Now; !actual.Equal(expected) {
			t.Errorf("%q was parsed as %v", text, actual)
		}
	}
}

func TestNowRejectsAmbiguousTimestamps(t *testing.T) {
	for _, text := range []string{"06/10/2026", "06.10.2026 14:30", "2026-10-06 14:30 CST", "Tue Oct 6 14:30:00 IST 2026", "2026-10-06 14:30 +9900", "2026-02-30"} {
		assertParseError(t, wrapInSite("now: "+text), "line 2: now:")
	}
}
