package source

import (
	"sync"

	"redline/capture"
	"redline/internal/baseline"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// kindResolver tells a site's baselines from those of capture files, so that a run of one kind does
// not report the other's as removed.
type kindResolver struct {
	snapshot *project.Snapshot
	runKind  record.CaptureKind
	// The loaders return nothing after an error, which the run itself reports.
	loadQueue        func() map[shot.Name]*queue.Item
	loadCaptureFiles func() map[shot.Name]bool
}

func newKindResolver(request Request, snapshot *project.Snapshot, isSite bool) kindResolver {
	resolver := kindResolver{snapshot: snapshot, runKind: record.CaptureFromFile}
	if isSite {
		resolver.runKind = record.CaptureFromSite
	}
	resolver.loadQueue = sync.OnceValue(func() map[shot.Name]*queue.Item {
		items, _ := request.Queues.LoadItemsByShot(record.ScopeCaptures)
		return items
	})
	resolver.loadCaptureFiles = sync.OnceValue(func() map[shot.Name]bool {
		files, _ := capture.ScanAll(request.Project.ListCaptureDirectories(snapshot.Config))
		hasFile := map[shot.Name]bool{}
		for _, file := range files {
			hasFile[file.Shot] = true
		}
		return hasFile
	})
	return resolver
}

// isOtherKind reports whether a shot that the run did not capture is known to come from the other kind of run.
func (r kindResolver) isOtherKind(name shot.Name) bool {
	kind := r.findKind(name)
	return kind != "" && kind != r.runKind
}

// findKind falls back to other evidence for a seal that records no kind. It returns "" if there is none.
func (r kindResolver) findKind(name shot.Name) record.CaptureKind {
	if kind := baseline.PeekSeal(r.snapshot.Store, name).Kind; kind != "" {
		return kind
	}
	if r.runKind == record.CaptureFromSite && r.loadCaptureFiles()[name] {
		return record.CaptureFromFile
	}
	if r.snapshot.Config.Site.MayProduce(name) {
		return record.CaptureFromSite
	}
	if item := r.loadQueue()[name]; item != nil && item.Page.Route != "" {
		return record.CaptureFromSite
	}
	return ""
}
