package hugepage

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"unsafe"
)

// isAdvised reports whether the mapping that holds address has the flag that MADV_HUGEPAGE sets.
func isAdvised(t *testing.T, address uintptr) bool {
	t.Helper()
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Skip(err)
	}
	isInside := false
	for line := range strings.Lines(string(mappings)) {
		var start, end uintptr
		if _, err := fmt.Sscanf(line, "%x-%x ", &start, &end); err == nil {
			isInside = start <= address && address < end
		} else if isInside && strings.HasPrefix(line, "VmFlags:") {
			return strings.Contains(line, " hg")
		}
	}
	return false
}

func TestAllocationsUseTheAdvisedRange(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("the kernel has no transparent huge pages")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	// With one processor, ReserveHeap's goroutine exits before this one resumes.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	ReserveHeap()
	runtime.Gosched()
	block := make([]byte, reservedSize/2)
	if address := uintptr(unsafe.Pointer(&block[len(block)/2])); !isAdvised(t, address) {
		t.Errorf("the allocation at %#x is outside the advised range", address)
	}
}
