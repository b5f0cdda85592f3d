package config

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

var (
	// dateLayouts are unambiguous: the year comes first, or the month is a name.
	dateLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102",
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2 2006", "January 2 2006",
	}
	// unixLayouts are what `date` and `git log` print, with the year after the time.
	unixLayouts   = []string{"Jan 2 15:04:05 2006", "Jan 2 15:04:05 2006 Z0700", "Jan 2 15:04:05 Z0700 2006", "Jan 2 15:04:05 Z07 2006"}
	clockLayouts  = []string{"15:04", "15:04:05", "3:04 PM", "3:04:05 PM", "3:04PM", "3:04:05PM", "150405"}
	offsetLayouts = []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " Z07"}

	// timestampRewrites normalize common uppercase formats to those layouts.
	timestampRewrites = []struct{ expression, replacement string }{
		{`^(MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? `, ""},
		{`(\d)T(\d)`, "$1 $2"},
		{`, | AT `, " "},
		{`\x{2212}`, "-"},
		// A zone's name after its offset is redundant: "+0100 CET", "+0100 (CET)", "+01:00[Europe/Berlin]".
		{`(:\d\d[^:]*[+-]\d\d:?\d\d)( [A-Z]+| \(.*\)|\[.*\])$`, "$1"},
		{`(UTC|GMT)([+-])(\d)(:\d\d)?$`, "${2}0$3$4"},
		{`(UTC|GMT)([+-])`, "$2"},
		{`UTC|GMT`, "Z"},
	}
)

// parseTimestamp parses a date with an optional time and offset. Without an offset it is in location.
// Zone abbreviations other than UTC and GMT are ambiguous, and are rejected.
func parseTimestamp(text string, location *time.Location) (time.Time, error) {
	normalized := strings.ToUpper(strings.Join(strings.Fields(text), " "))
	for _, rewrite := range timestampRewrites {
		normalized = regexp.MustCompile(rewrite.expression).ReplaceAllString(normalized, rewrite.replacement)
	}
	for _, layout := range listTimestampLayouts() {
		if timestamp, err := time.ParseInLocation(layout, normalized, location); err == nil {
			return timestamp.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a date with the year first and any offset in digits, "+
		"such as 2026-01-15, 2026-01-15 10:30 or 2026-01-15 10:30 +0100", text)
}

func listTimestampLayouts() (layouts []string) {
	for _, date := range dateLayouts {
		layouts = append(layouts, date)
		for _, clock := range clockLayouts {
			for _, offset := range offsetLayouts {
				layouts = append(layouts, date+" "+clock+offset)
			}
		}
	}
	return append(layouts, unixLayouts...)
}
