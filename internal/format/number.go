package format

import (
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"
)

// Number formats n with thousands separators.
func Number(n int) string { return humanize.Comma(int64(n)) }

// Bytes formats a size in SI units, such as "1.9 MB". A negative size counts as 0.
func Bytes(size int64) string { return humanize.Bytes(uint64(max(size, 0))) }

// Count formats n with noun, as "1 shot" or "3 shots".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Percent formats part as a percentage of total. A nonzero part never rounds to 0%.
func Percent(part, total int) string {
	percentage := 100 * float64(part) / float64(max(total, 1))
	switch {
	case part > 0 && percentage < 0.01:
		return "under 0.01%"
	case percentage < 10:
		return strconv.FormatFloat(percentage, 'g', 2, 64) + "%"
	default:
		return fmt.Sprintf("%.0f%%", percentage)
	}
}
