package arena

import (
	"fmt"
	"runtime"

	"golang.org/x/sys/unix"
)

// grow maps memory outside the Go heap: it can ask for huge pages, keeps those that the block has,
// returns to the system as soon as it is freed, and does not raise the collector's target. A block
// that cannot grow is freed.
func (b *Block) grow(size int64) (err error) {
	var data []byte
	if b.data == nil {
		data, err = unix.Mmap(-1, 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	} else {
		data, err = unix.Mremap(b.data, int(size), unix.MREMAP_MAYMOVE)
	}
	if err != nil {
		b.free()
		return fmt.Errorf("mapping %d bytes: %w", size, err)
	}
	_ = unix.Madvise(data, unix.MADV_HUGEPAGE) // ordinary pages are only slower
	b.cleanup.Stop()
	b.data, b.cleanup = data, runtime.AddCleanup(b, unmap, data)
	return nil
}

func (b *Block) free() {
	b.cleanup.Stop()
	unmap(b.data)
	b.data = nil
}

func unmap(data []byte) { _ = unix.Munmap(data) }
