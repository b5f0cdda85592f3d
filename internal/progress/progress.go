// Package progress reports how much of a job is done.
package progress

import "sync"

// Func receives the number of finished items. It is called from any goroutine, one call at a time.
type Func func(done, total int)

// NewCounter returns a function to call, from any goroutine, as each of total items is finished.
// A nil Func reports nothing.
func (report Func) NewCounter(total int) (increment func()) {
	if report == nil {
		return func() {}
	}
	var mutex sync.Mutex
	done := 0
	return func() {
		mutex.Lock()
		defer mutex.Unlock()
		done++
		report(done, total)
	}
}
