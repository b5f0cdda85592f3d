package store

import (
	"slices"

	"redline/internal/record"
)

// stepsPerRecord keeps a bulk decision in small records, because bbolt rewrites a record whenever it
// writes a neighbouring one, and JSON is encoded and decoded a whole record at a time.
const stepsPerRecord = 32

// decisionSteps holds a decision's steps in the records whose keys start with its encoded ID, in key order.
// The first is under the ID itself, and in format 1 it is the only one.
var decisionSteps = table[[]record.Step]("steps")

// ListSteps returns a decision's steps.
func (tx *Tx) ListSteps(id record.DecisionID) []record.Step {
	var parts [][]record.Step
	decisionSteps.scan(tx, encodeID(id), func(_ string, steps []record.Step) { parts = append(parts, steps) })
	return slices.Concat(parts...)
}

// putSteps replaces a decision's steps. It writes only the records that differ.
func (tx *Tx) putSteps(id record.DecisionID, steps []record.Step) {
	start := 0
	for ; start == 0 || start < len(steps); start += stepsPerRecord {
		decisionSteps.put(tx, getStepsKey(id, start), steps[start:min(len(steps), start+stepsPerRecord)])
	}
	tx.removeSteps(id, start)
}

// removeSteps removes a decision's steps from the index start, which is a multiple of stepsPerRecord.
func (tx *Tx) removeSteps(id record.DecisionID, start int) {
	for ; decisionSteps.getRaw(tx, getStepsKey(id, start)) != nil; start += stepsPerRecord {
		decisionSteps.remove(tx, getStepsKey(id, start))
	}
}

func getStepsKey(id record.DecisionID, start int) string {
	if start == 0 {
		return encodeID(id)
	}
	return encodeID(id) + encodeID(uint64(start))
}
