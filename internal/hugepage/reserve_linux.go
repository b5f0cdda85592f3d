package hugepage

import (
	"os"
	"sync"
	"syscall"
	"unsafe"
)

// reservedSize is the number of heap bytes that ReserveHeap covers. They are not resident until used.
const reservedSize = 64 << 20

// frameSize makes the runtime, which doubles a stack until a frame fits, allocate a stack of reservedSize.
const frameSize = reservedSize / 2

// takeLargeArgument is always nil, which the compiler cannot assume.
var takeLargeArgument func([frameSize]byte)

// ReserveHeap marks the memory of the next reservedSize bytes of allocations with MADV_HUGEPAGE. With
// 4 KB pages, the faults on new memory take a fifth of a comparison's time. The kernel may ignore the advice.
//
// The runtime maps its heap just before use, so the range must be allocated, advised and freed first. It is
// allocated as a stack, which is freed when its goroutine exits. Freeing a slice would need a
// garbage collection, which takes as long as the faults that it saves.
func ReserveHeap() {
	var group sync.WaitGroup
	group.Go(adviseLargeStack)
	group.Wait()
}

func adviseLargeStack() {
	growStack()
	var marker byte
	stackTop := (uintptr(unsafe.Pointer(&marker)) | uintptr(os.Getpagesize()-1)) + 1
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, stackTop-reservedSize, reservedSize, syscall.MADV_HUGEPAGE)
}

// growStack has a frame of frameSize, for an argument that it never writes.
//
//go:noinline
func growStack() {
	if takeLargeArgument != nil {
		takeLargeArgument([frameSize]byte{})
	}
}
