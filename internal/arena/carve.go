package arena

import "unsafe"

// line is the size of a cache line and of the widest vector.
const line = 64

// A Carver cuts a block into slices. Without a block it only adds up their sizes, so one function
// can both measure a layout and apply it.
type Carver struct {
	Block *Block
	Used  int64
}

// Carve returns the next n elements of the block, starting on a cache line. T holds no pointer.
// The slice is valid until the block is given back.
func Carve[T any](c *Carver, n int64) []T {
	start := c.Used
	c.Used += (n*int64(unsafe.Sizeof(*new(T))) + line - 1) &^ (line - 1)
	if c.Block == nil || n == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&c.Block.data[start:c.Used][0])), n)
}

// Aligned returns n zero elements on the Go heap, starting on a cache line. T holds no pointer.
func Aligned[T any](n int) []T {
	data := make([]byte, n*int(unsafe.Sizeof(*new(T)))+line)
	skip := -uintptr(unsafe.Pointer(&data[0])) % line
	return unsafe.Slice((*T)(unsafe.Pointer(&data[skip])), n)
}
