package attribution

// maxAlignmentCells bounds the table of one alignment. Longer lists of siblings are paired in order.
const maxAlignmentCells = 1 << 20

// The weights of the evidence that two siblings are one element. Equal tags are required.
const (
	tagWeight      = 1
	nameWeight     = 2
	textWeight     = 3
	selectorWeight = 1
)

// matchSiblings pairs two lists of siblings by sequence alignment, and then the children of each pair.
func matchSiblings(before, after []*node) {
	for len(before) > 0 && len(after) > 0 && isEvidentMatch(before[0], after[0]) {
		pairNodes(before[0], after[0])
		before = before[1:]
		after = after[1:]
	}
	if len(before)*len(after) <= maxAlignmentCells {
		alignSiblings(before, after)
		return
	}
	for i := range min(len(before), len(after)) {
		if scoreMatch(before[i], after[i]) > 0 {
			pairNodes(before[i], after[i])
		}
	}
}

func pairNodes(before, after *node) {
	before.partner = after
	after.partner = before
	matchSiblings(before.children, after.children)
}

func isEvidentMatch(before, after *node) bool {
	return before.Name == after.Name && before.textHash == after.textHash && before.Digest == after.Digest
}

func scoreMatch(before, after *node) int {
	if before.Tag() != after.Tag() {
		return 0
	}
	score := tagWeight
	if before.Name == after.Name {
		score += nameWeight
	}
	// An element that is not shown has no text to compare.
	if before.textHash == after.textHash && before.Digest == after.Digest && before.IsVisible() == after.IsVisible() {
		score += textWeight
	}
	if before.Selector == after.Selector {
		score += selectorWeight
	}
	return score
}

// alignSiblings pairs the common subsequence with the highest total score.
func alignSiblings(before, after []*node) {
	// totals[i][j] is the best score of before[i:] and after[j:].
	totals := make([][]int, len(before)+1)
	for i := range totals {
		totals[i] = make([]int, len(after)+1)
	}
	for i := len(before) - 1; i >= 0; i-- {
		for j := len(after) - 1; j >= 0; j-- {
			totals[i][j] = max(totals[i+1][j], totals[i][j+1], totals[i+1][j+1]+scoreMatch(before[i], after[j]))
		}
	}
	for i, j := 0, 0; i < len(before) && j < len(after); {
		switch score := scoreMatch(before[i], after[j]); {
		case score > 0 && totals[i][j] == totals[i+1][j+1]+score:
			pairNodes(before[i], after[j])
			i++
			j++
		case totals[i][j] == totals[i+1][j]:
			i++
		default:
			j++
		}
	}
}
