package format

import (
	"strings"

	"redline/store"
)

// UsageRow is the size of one category of local files.
type UsageRow struct {
	Label string
	Bytes int64
}

// DiskUsageRows returns usage as labelled rows.
func DiskUsageRows(usage store.DiskUsage) []UsageRow {
	return []UsageRow{
		{Label: "Images of runs", Bytes: usage.RunImages},
		{Label: "Baseline history and undo", Bytes: usage.History},
		{Label: "Database", Bytes: usage.Database},
		{Label: "Other", Bytes: usage.Other},
	}
}

// PrunedObjects lists what a prune removes, or returns "" if it only compacts the database.
func PrunedObjects(result store.PruneResult) string {
	var parts []string
	addCount := func(count int, noun string) {
		if count > 0 {
			parts = append(parts, Count(count, noun))
		}
	}
	addCount(result.RemovedRunCount(), "run")
	addCount(result.Images, "image")
	addCount(result.Leftovers, "leftover file")
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}

// PruneResult describes what a prune did or, with dryRun, would do.
func PruneResult(result store.PruneResult, dryRun bool) string {
	objects := PrunedObjects(result)
	freed := Bytes(result.FreedBytes())
	switch {
	case dryRun && objects == "":
		return "Pruning would only compact the database, and free about " + freed + "."
	case dryRun:
		return "Pruning would remove " + objects + ", and free about " + freed + "."
	case objects == "":
		return "Compacted the database, and freed " + freed + ". There was nothing to remove."
	default:
		return "Removed " + objects + ", and freed " + freed + "."
	}
}
