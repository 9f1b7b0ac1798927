package exact

// A ring hands out consecutive parts of a range, and starts over when one does not fit. The
// writer and the reader of a queue each have a copy, and so find the same places.
type ring struct{ first, next, end uint32 }

func (r *ring) take(size uint32) uint32 {
	if r.next+size > r.end {
		r.next = r.first
	}
	r.next += size
	return r.next - size
}
