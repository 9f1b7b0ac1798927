package exact

// A ring hands out consecutive parts of a range, and starts over once it has passed last. The
// writer and the reader of a queue each have a copy, and so find the same places.
type ring struct{ first, next, last uint32 }

func (r *ring) take(size uint32) uint32 {
	at := r.next
	r.moveTo(at + size)
	return at
}

func (r *ring) moveTo(next uint32) {
	if next > r.last {
		next = r.first
	}
	r.next = next
}
