package format

import (
	"fmt"
	"strings"

	"redline/internal/record"
)

// The limits of what one sentence names.
const (
	maxNamedProblems    = 3
	maxNamedTextChanges = 3
)

// PageProblems says what failed on a captured page, or returns "".
func PageProblems(problems []record.PageProblem) string {
	var clauses []string
	for _, problem := range problems[:min(len(problems), maxNamedProblems)] {
		clauses = append(clauses, formatPageProblem(problem))
	}
	if len(problems) > maxNamedProblems {
		clauses = append(clauses, "and "+Count(len(problems)-maxNamedProblems, "more problem"))
	}
	return strings.Join(clauses, "; ")
}

func formatPageProblem(problem record.PageProblem) string {
	switch problem.Kind {
	case record.ProblemException:
		return "the page had an uncaught error: " + problem.Detail
	case record.ProblemStyleSheet:
		return "the style sheet " + problem.Detail + " failed to load"
	default:
		return fmt.Sprintf("the %s %s failed to load", problem.Kind, problem.Detail)
	}
}

// formatTextChanges names the first few of changes, or returns "".
func formatTextChanges(changes []record.TextChange) string {
	var clauses []string
	for _, change := range changes[:min(len(changes), maxNamedTextChanges)] {
		clause := fmt.Sprintf("%q became %q", change.Before, change.After)
		if change.Before == "" {
			clause = fmt.Sprintf("%q appeared", change.After)
		} else if change.After == "" {
			clause = fmt.Sprintf("%q disappeared", change.Before)
		}
		if change.Selector != "" {
			clause = change.Selector + ": " + clause
		}
		clauses = append(clauses, clause)
	}
	if len(changes) > maxNamedTextChanges {
		clauses = append(clauses, "other text changed too")
	}
	return strings.Join(clauses, "; ")
}
