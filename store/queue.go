package store

import (
	"redline/internal/record"
	"redline/internal/shot"
)

// Queue is the stored queue of one scope. It is valid until its transaction ends.
type Queue struct {
	tx      *Tx
	entries table[record.QueueEntry]
	// advice holds each shot's advice as of its last check, so that it can be evaluated again without a model call.
	advice table[record.ShotAdvice]
}

// Queue returns the queue of one of record.BaselineScopes.
func (tx *Tx) Queue(scope record.Scope) Queue {
	if scope == record.ScopeCaptures {
		return Queue{tx: tx, entries: "queue", advice: "advised"}
	}
	return Queue{
		tx:      tx,
		entries: table[record.QueueEntry]("queue:" + scope),
		advice:  table[record.ShotAdvice]("advised:" + scope),
	}
}

// ListEntries returns every entry, in the order of the shots' names.
func (q Queue) ListEntries() []record.QueueEntry {
	var entries []record.QueueEntry
	q.entries.scan(q.tx, "", func(_ string, entry record.QueueEntry) { entries = append(entries, entry) })
	return entries
}

// ListShots returns, in order, up to limit of the shots that have an entry; all if limit is 0.
func (q Queue) ListShots(limit int) []shot.Name {
	bucket := q.entries.flush(q.tx)
	if bucket == nil {
		return nil
	}
	var names []shot.Name
	cursor := bucket.Cursor()
	for key, _ := cursor.First(); key != nil && (limit == 0 || len(names) < limit); key, _ = cursor.Next() {
		names = append(names, shot.Name(key))
	}
	return names
}

// GetEntry returns a shot's entry.
func (q Queue) GetEntry(name shot.Name) (record.QueueEntry, bool) {
	return q.entries.get(q.tx, string(name))
}

// PutEntry sets a shot's entry.
func (q Queue) PutEntry(name shot.Name, entry record.QueueEntry) {
	q.entries.put(q.tx, string(name), entry)
}

// DeleteEntry removes a shot's entry.
func (q Queue) DeleteEntry(name shot.Name) { q.entries.remove(q.tx, string(name)) }

// ListAdvice returns the advice of the queue's shots.
func (q Queue) ListAdvice() map[shot.Name]record.ShotAdvice {
	adviceByShot := map[shot.Name]record.ShotAdvice{}
	q.advice.scan(q.tx, "", func(name string, advice record.ShotAdvice) { adviceByShot[shot.Name(name)] = advice })
	return adviceByShot
}

// PutAdvice replaces a shot's advice. Empty advice deletes it.
func (q Queue) PutAdvice(name shot.Name, advice record.ShotAdvice) {
	if advice.Opinion == nil && advice.AssertionCall == nil {
		q.advice.remove(q.tx, string(name))
	} else {
		q.advice.put(q.tx, string(name), advice)
	}
}

// objections indexes rejected results by shot and pixels, so that an approval need not read every result.
var objections = table[record.Objection]("objections")

// ListObjections returns every recorded objection, including those that were withdrawn since.
func (tx *Tx) ListObjections() []record.Objection { return objections.listNewest(tx, 0) }

// PutObjection records an objection.
func (tx *Tx) PutObjection(objection record.Objection) {
	objections.put(tx, string(objection.Shot)+"\x00"+string(objection.Rejection.Pixels), objection)
}
