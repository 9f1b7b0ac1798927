package sparse

import (
	"math/bits"
	"unsafe"

	"github.com/golfgym/golfgym/internal/arena"
)

// chunkWords is how many masks, or names of other chunks, a chunk holds.
const chunkWords = 16

type chunk [chunkWords]uint32

// A Store holds lists of masks that all have one length. It cuts each list into chunks and keeps
// equal chunks once. Their names make a shorter list, which it stores in the same way, until one
// name is left.
type Store struct {
	chunks []chunk  // by name, from 1
	index  []uint32 // a hash table of names, with 0 for a free place
	// levels has the list in hand, and then its lists of names down to a single chunk.
	levels [][]chunk
	// For each chunk in hand: its place in index, and the first word of the chunk that it may equal.
	places, firsts []uint32
}

// NewStore returns a store for lists of that many masks, a multiple of 16.
func NewStore(masks int) *Store {
	s := &Store{places: make([]uint32, masks/chunkWords), firsts: make([]uint32, masks/chunkWords)}
	for n := masks / chunkWords; ; n = (n + chunkWords - 1) / chunkWords {
		if s.levels = append(s.levels, arena.Aligned[chunk](n)); n == 1 {
			return s
		}
	}
}

// Carve lays out an empty store with room for at least one list, and that many bytes more. Its
// first Bytes are all that Get needs.
func (s *Store) Carve(c *arena.Carver, bytes int64) {
	n := 1 + bytes/int64(unsafe.Sizeof(chunk{}))
	for _, level := range s.levels {
		n += int64(len(level))
	}
	s.chunks, s.index = arena.Carve[chunk](c, n), arena.Carve[uint32](c, n+n/2)
	if c.Block != nil {
		s.chunks = append(s.chunks[:0], chunk{})
		clear(s.index)
	}
}

// Bytes returns the memory that the lists take.
func (s *Store) Bytes() int64 { return int64(len(s.chunks)) * int64(unsafe.Sizeof(chunk{})) }

// Put returns the name of a list, unless the store has no room for it.
func (s *Store) Put(masks []uint32) (name uint32, ok bool) {
	list := unsafe.Slice((*chunk)(masks), len(s.levels[0]))
	for _, level := range s.levels[1:] {
		if !s.name(list, words(level)) {
			return 0, false
		}
		list = level
	}
	var top [1]uint32
	ok = s.name(list, top[:])
	return top[0], ok
}

// Get returns a list, which is valid until the next call.
func (s *Store) Get(name uint32) []uint32 {
	names := []uint32{name}
	for k := len(s.levels) - 1; k >= 0; k-- {
		level := s.levels[k]
		for i := range level {
			level[i] = s.chunks[names[i]]
		}
		names = words(level)
	}
	return names
}

func words(list []chunk) []uint32 { return unsafe.Slice(&list[0][0], len(list)*chunkWords) }

// name writes the name of each chunk, and reports whether there was room for the new ones. Nearly
// every look-up misses the caches twice, so the short loops let many wait at once.
func (s *Store) name(list []chunk, names []uint32) bool {
	places, firsts := s.places[:len(list)], s.firsts[:len(list)]
	for i := range list {
		places[i] = uint32(list[i].hash() >> 32 * uint64(len(s.index)) >> 32)
	}
	for i, at := range places {
		names[i] = s.index[at]
	}
	for i := range firsts {
		firsts[i] = s.chunks[names[i]][0]
	}
	for i, at := range places {
		for c := &list[i]; names[i] == 0 || firsts[i] != c[0] || s.chunks[names[i]] != *c; {
			if s.index[at] == 0 {
				if len(s.chunks) == cap(s.chunks) {
					return false
				}
				s.index[at], s.chunks = uint32(len(s.chunks)), append(s.chunks, *c)
			}
			names[i], firsts[i] = s.index[at], s.chunks[s.index[at]][0]
			if at++; int(at) == len(s.index) {
				at = 0
			}
		}
	}
	return true
}

func (c *chunk) hash() uint64 {
	w := (*[chunkWords / 2]uint64)(unsafe.Pointer(c))
	return mix(mix(w[0], w[1])+3*mix(w[2], w[3]), mix(w[4], w[5])+3*mix(w[6], w[7]))
}

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xbf58476d1ce4e5b9)
	return high ^ low
}
