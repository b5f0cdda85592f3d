package task

// Coalescer runs one task at a time, and merges all requests made meanwhile into one rerun.
// The zero value is ready to use.
type Coalescer struct {
	running        bool
	rerunRequested bool
}

// RunCoalesced is Run unless coalescer has a running task. In that case work is discarded, and the
// running task's rerun function is called after its onDone, so that it can read current inputs.
func RunCoalesced[T any](scope *Scope, coalescer *Coalescer, work Work[T], onDone func(T, error), rerun func()) {
	if coalescer.running {
		coalescer.rerunRequested = true
		return
	}
	coalescer.running = true
	Run(scope, work, func(value T, err error) {
		rerunRequested := coalescer.rerunRequested
		*coalescer = Coalescer{}
		onDone(value, err)
		if rerunRequested {
			rerun()
		}
	})
}
