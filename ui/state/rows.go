package state

import (
	"cmp"
	"slices"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/queue"
	"redline/internal/shot"
)

// RowKind identifies what a row of the shot list represents.
type RowKind int

// The kinds of row.
const (
	RowHeading RowKind = iota
	// RowDirectory is a directory on the review screen, and a variant on the baselines screen.
	RowDirectory
	RowShot
)

// Row is one row of the shot list.
type Row struct {
	Kind  RowKind
	Title string
	// Shot is set for RowShot.
	Shot shot.Name
	// Index refers to Queue.Items or Baselines.Items for RowShot.
	Index int
	// Shots are the members of a RowDirectory.
	Shots []shot.Name
	// Verdict is the worst verdict in a RowDirectory.
	Verdict   compare.Verdict
	Collapsed bool
	// Nested is true for a RowShot under a RowDirectory.
	Nested bool

	collapseKey string
}

func (r Row) hidesShot(name shot.Name) bool { return r.Collapsed && slices.Contains(r.Shots, name) }

// buildReviewRows lists the flagged shots and the passed shots. Within each section,
// shots are grouped by directory, and the directory with the worst shot comes first.
func buildReviewRows(model *Queue, items []queue.Item, collapsed map[string]bool) []Row {
	var rows []Row
	appendSection := func(title string, members []queue.Item) {
		if len(members) > 0 {
			rows = append(rows, Row{Kind: RowHeading, Title: title})
			rows = appendDirectories(rows, groupByDirectory(title, members), model.indexByShot, collapsed)
		}
	}
	flaggedCount := slices.IndexFunc(items, func(item queue.Item) bool { return !model.wasFlagged(item.Shot) })
	if flaggedCount < 0 {
		flaggedCount = len(items)
	}
	appendSection("Flagged", items[:flaggedCount])
	appendSection("Passed", items[flaggedCount:])
	return rows
}

func groupByDirectory(section string, items []queue.Item) []Row {
	var directories []Row
	indexByPath := map[string]int{}
	for i := range items {
		item := &items[i]
		path := item.Shot.Directory()
		index, found := indexByPath[path]
		// Each top-level shot gets an untitled row of its own, which keeps its position in the order.
		if !found || path == "" {
			index = len(directories)
			indexByPath[path] = index
			directories = append(directories, Row{Kind: RowDirectory, Title: path, Verdict: compare.VerdictPass, collapseKey: section + "/" + path})
		}
		directory := &directories[index]
		directory.Shots = append(directory.Shots, item.Shot)
		directory.Verdict = directory.Verdict.MaxSeverity(item.EffectiveVerdict())
	}
	return directories
}

func appendDirectories(rows, directories []Row, indexByShot map[shot.Name]int, collapsed map[string]bool) []Row {
	rows = slices.Grow(rows, len(directories)+len(indexByShot))
	for _, directory := range directories {
		hasTitle := directory.Title != ""
		if hasTitle {
			directory.Collapsed = collapsed[directory.collapseKey]
			rows = append(rows, directory)
		}
		if directory.Collapsed {
			continue
		}
		for _, name := range directory.Shots {
			rows = append(rows, Row{Kind: RowShot, Shot: name, Index: indexByShot[name], Nested: hasTitle})
		}
	}
	return rows
}

// buildBaselineRows groups the baselines that match filter by variant.
func buildBaselineRows(baselines []baseline.Info, filter Filter, collapsed map[string]bool) []Row {
	var variants []Row
	indexByShot := map[shot.Name]int{}
	for i, baseline := range baselines {
		if !filter.matchesName(baseline.Shot) {
			continue
		}
		index := slices.IndexFunc(variants, func(row Row) bool { return row.Title == baseline.Variant })
		if index < 0 {
			index = len(variants)
			variants = append(variants, Row{Kind: RowDirectory, Title: baseline.Variant, collapseKey: "@" + baseline.Variant})
		}
		indexByShot[baseline.Shot] = i
		variants[index].Shots = append(variants[index].Shots, baseline.Shot)
	}
	slices.SortFunc(variants, func(x, y Row) int { return cmp.Compare(x.Shots[0].Variant(), y.Shots[0].Variant()) })
	return appendDirectories(nil, variants, indexByShot, collapsed)
}
