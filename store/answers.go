package store

import "redline/internal/record"

// answers holds models' answers, by model, prompt and images. They were paid for, so no prune drops them.
var answers = table[[]record.Finding]("answers")

// GetAnswer returns a model's cached answer, or nil.
func (tx *Tx) GetAnswer(key record.Key) []record.Finding {
	findings, _ := answers.get(tx, string(key))
	return findings
}

// PutAnswer caches a model's answer.
func (tx *Tx) PutAnswer(key record.Key, findings []record.Finding) {
	answers.put(tx, string(key), findings)
}
