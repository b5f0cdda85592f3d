package format

import (
	"cmp"
	"fmt"
	"strings"

	"redline/compare"
	"redline/internal/overview"
	"redline/internal/record"
	"redline/internal/shot"
)

// shotGroupTitles holds the title for one shot of a status, and for several.
var shotGroupTitles = map[compare.Status][2]string{
	compare.New:      {"A new shot", "New shots"},
	compare.Removed:  {"A removed shot", "Removed shots"},
	compare.Stale:    {"A baseline was changed without review", "Baselines were changed without review"},
	compare.Errored:  {"A shot could not be compared", "Shots could not be compared"},
	compare.Unstable: {"A shot differs each time it is captured", "Shots differ each time they are captured"},
}

// DescribeEntry says what an entry of the overview is about.
func DescribeEntry(entry *overview.Entry) string {
	if entry.IsCause() {
		return DescribeCause(entry.Cause)
	}
	titles, found := shotGroupTitles[entry.Status]
	if !found {
		titles = [2]string{"A shot needs a look", "Shots need a look"}
	}
	return titles[min(len(entry.Shots), 2)-1]
}

// EntryExtent counts an entry's occurrences, as in "14 places on 3 shots". onlyShot names its shot, if it has one.
func EntryExtent(entry *overview.Entry, onlyShot string) string {
	shots := onlyShot
	if len(entry.Shots) > 1 {
		shots = Count(len(entry.Shots), "shot")
	}
	if len(entry.Occurrences) == len(entry.Shots) {
		return shots
	}
	return Count(len(entry.Occurrences), "place") + " on " + shots
}

// DescribeRemark says what a remark is about, without naming its shots.
func DescribeRemark(remark overview.Remark) string {
	box := remark.Example.Box
	switch {
	case remark.Entry != nil:
		return DescribeEntry(remark.Entry)
	case remark.Kind == record.AnchorPoint:
		return fmt.Sprintf("The point %d, %d", box.X, box.Y)
	case remark.Kind == record.AnchorRegion:
		return fmt.Sprintf("The %d × %d area at %d, %d", box.Width, box.Height, box.X, box.Y)
	}
	return "The whole shot"
}

// ReviewTitle returns the review's own title, the commit's, or else the project's name.
func ReviewTitle(subject overview.Subject) string {
	return cmp.Or(subject.Run.Review.Title, subject.CommitTitle, subject.Project)
}

// ListReviewDetails returns those of the branch, the commit and the other revision that a review has.
func ListReviewDetails(subject overview.Subject) []string {
	var details []string
	for _, detail := range []string{subject.Run.Branch, fmt.Sprintf("%.7s", subject.Run.Commit)} {
		if detail != "" {
			details = append(details, detail)
		}
	}
	if ref := subject.Run.Against.Ref; ref != "" {
		return append(details, "compared with "+ref)
	}
	if revisions := RunSubject(subject.Run); revisions != "" {
		return append(details, revisions)
	}
	return details
}

// ReviewVerdict states the outcome of a review.
func ReviewVerdict(summary overview.Summary) string {
	switch {
	case len(summary.Objections) > 0:
		return "Changes requested"
	case len(summary.UndecidedShots) > 0:
		return "Not finished"
	case len(summary.Approvals) > 0:
		return "Approved"
	}
	return "Nothing to review"
}

// ReviewCounts formats a summary as "3 changes approved, 1 objection, 2 shots undecided".
func ReviewCounts(summary overview.Summary) string {
	parts := []string{Count(len(summary.Approvals), "change") + " approved"}
	if count := len(summary.Objections); count > 0 {
		parts = append(parts, Count(count, "objection"))
	}
	if count := len(summary.Comments); count > 0 {
		parts = append(parts, Count(count, "comment"))
	}
	if count := len(summary.UndecidedShots); count > 0 {
		parts = append(parts, Count(count, "shot")+" undecided")
	}
	return strings.Join(parts, ", ")
}

// ShotList joins the first few of names, each formatted by formatName, and counts the rest.
func ShotList(names []shot.Name, formatName func(string) string) string {
	const maxNamedCount = 8
	var parts []string
	for _, name := range names[:min(len(names), maxNamedCount)] {
		parts = append(parts, formatName(string(name)))
	}
	list := strings.Join(parts, ", ")
	if omittedCount := len(names) - len(parts); omittedCount > 0 {
		list += " and " + Number(omittedCount) + " more"
	}
	return list
}
