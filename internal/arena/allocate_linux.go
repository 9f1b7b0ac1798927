package arena

import (
	"fmt"
	"runtime"

	"golang.org/x/sys/unix"
)

// allocate maps memory outside the Go heap: it can ask for huge pages, returns to the system as
// soon as it is freed, and does not raise the collector's target.
func allocate(size int64) (*Block, error) {
	data, err := unix.Mmap(-1, 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return nil, fmt.Errorf("mapping %d bytes: %w", size, err)
	}
	_ = unix.Madvise(data, unix.MADV_HUGEPAGE) // ordinary pages are only slower
	unmap := func(data []byte) { _ = unix.Munmap(data) }
	block := &Block{data: data}
	cleanup := runtime.AddCleanup(block, unmap, data)
	block.free = func() {
		cleanup.Stop()
		runtime.KeepAlive(block)
		unmap(data)
	}
	return block, nil
}
