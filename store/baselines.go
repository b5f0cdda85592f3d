package store

import (
	"redline/internal/record"
	"redline/internal/shot"
)

var (
	versions = table[[]record.BaselineVersion]("versions")
	// externalBaselines saves searching the project for every decision, and still knows a baseline
	// whose capture has been deleted.
	externalBaselines = table[record.ExternalBaseline]("places")
)

// ListVersions returns a baseline's history, oldest first.
func (tx *Tx) ListVersions(name shot.Name) []record.BaselineVersion {
	history, _ := versions.get(tx, string(name))
	return history
}

// AddVersion appends to a baseline's history. An ActionFound version that repeats the last one is skipped.
func (tx *Tx) AddVersion(name shot.Name, version record.BaselineVersion) {
	history := tx.ListVersions(name)
	if version.Action == record.ActionFound && len(history) > 0 && history[len(history)-1].Hash == version.Hash {
		return
	}
	versions.put(tx, string(name), append(history, version))
}

// ListExternalBaselines returns the baselines that belong to other tools.
func (tx *Tx) ListExternalBaselines() map[shot.Name]record.ExternalBaseline {
	baselines := map[shot.Name]record.ExternalBaseline{}
	externalBaselines.scan(tx, "", func(name string, baseline record.ExternalBaseline) {
		baselines[shot.Name(name)] = baseline
	})
	return baselines
}

// PutExternalBaseline records where a tool reads a shot's baseline. The zero value deletes the record.
func (tx *Tx) PutExternalBaseline(name shot.Name, baseline record.ExternalBaseline) {
	if baseline == (record.ExternalBaseline{}) {
		externalBaselines.remove(tx, string(name))
	} else {
		externalBaselines.put(tx, string(name), baseline)
	}
}
