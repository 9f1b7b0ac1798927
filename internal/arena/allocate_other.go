//go:build !linux

package arena

import "runtime"

// collectFrom is the size of block whose memory is worth a collection: the budget counts it as
// gone, and a new block is about to take its place.
const collectFrom = 16 << 20

func allocate(size int64) (*Block, error) {
	block := &Block{data: Aligned[byte](int(size))}
	block.free = func() {
		if block.data = nil; size >= collectFrom {
			runtime.GC()
		}
	}
	return block, nil
}
