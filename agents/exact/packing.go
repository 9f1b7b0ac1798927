package exact

import (
	"slices"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/arena"
	"github.com/golfgym/golfgym/internal/sparse"
)

const (
	// Packing takes half as long again, so it starts with the queue that brings a solve near 1 GiB.
	packFrom = 576 << 20
	// maxPacked is the most queues that are packed. Each is about a sixth of the one before.
	maxPacked = 2
	// A packed queue's sets get this share of the memory of all the values that would pass through it.
	setShare = 48
)

// A packing lets the longest queues hold only the lanes with which a play can be made, which are a
// third to a half of its tableau's. That takes each play's reach set from explore to the sweep, at
// the start of the scratch. The sets of a deal have most of their chunks in common.
type packing struct {
	packed   int // how many columns, from the first of order
	playSets *sparse.Store
	setBytes int64               // the room in playSets
	names    [][maxPacked]uint32 // of the sets of each node's plays
	anySet   uint32              // stands in for a set that finds no room
	depths   [golf.Columns]uint8 // each column's place in order
}

// pack reports whether an explored plan's first queue has more than that many bytes. If so, the plan
// must explore again, and then packs that queue, and the next if it has a quarter of those bytes.
func (p *plan) pack(cuts *cuts, bytes int64) bool {
	for slabs := int64(1); p.packed < maxPacked; p.packed++ {
		c := p.order[p.packed]
		if cuts.widest(c)*vectorBytes/slabs <= bytes {
			break
		}
		slabs, bytes = slabs*int64(p.root.Height(c)+1), bytes/4
		for _, vectors := range cuts[c] {
			p.setBytes += vectors * vectorBytes / setShare
		}
	}
	if p.packed > 0 {
		p.playSets = sparse.NewStore(p.words)
	}
	return p.packed > 0
}

func (p *plan) isPacked(column int) bool { return int(p.depths[column]) < p.packed }

func (p *plan) carvePacking(c *arena.Carver) {
	if p.packed > 0 {
		p.names = arena.Carve[[maxPacked]uint32](c, int64(p.maxNodes()))
		p.playSets.Carve(c, p.setBytes)
	}
}

func (p *plan) newCursor() *sparse.Cursor {
	if p.packed == 0 {
		return nil
	}
	return p.playSets.NewCursor()
}

// skipPacking moves past the part of the scratch that explore leaves for the sweep.
func (p *plan) skipPacking(c *arena.Carver) {
	if p.packed > 0 {
		arena.Carve[[maxPacked]uint32](c, int64(p.maxNodes()))
		arena.Carve[byte](c, p.playSets.Bytes())
	}
}

func (e *explorer) startPacking() {
	if e.packed > 0 {
		e.anySet, _ = e.store.Put(slices.Repeat([]uint32{1<<lanes - 1}, e.words))
	}
}

// keepSet keeps the set of a play from one of the block's nodes, and returns the vectors that its values will take.
func (e *explorer) keepSet(id, column int, set []uint32) uint16 {
	name, ok := e.store.Put(set)
	count := int(states(set))
	if !ok {
		name, count = e.anySet, int(e.found[id].size)*lanes
	}
	e.foundNames[id][e.depths[column]] = name
	return uint16(sparse.Size(count))
}

// stages returns where a packed column's values are before they join its queue, and after they leave it.
func (s *sweeper) stages(column int) (before, after uint32) {
	before = s.nothing + uint32((1+maxMerges+2*int(s.depths[column]))*s.vectors)
	return before, before + uint32(s.vectors)
}

// enqueue packs the values of a node's play from their stage.
func (s *sweeper) enqueue(id, column int) {
	from, _ := s.stages(column)
	queue := &s.writers[column]
	queue.take(uint32(sparse.Pack(s.space[queue.next:], s.space[from:], s.set(id), s.playSet(id, column))))
}

// dequeue unpacks the values of a node's play, and returns where they are.
func (s *sweeper) dequeue(id, column int) uint32 {
	_, to := s.stages(column)
	queue := &s.readers[column]
	queue.take(uint32(sparse.Unpack(s.space[queue.next:], s.space[to:], s.set(id), s.playSet(id, column))))
	return to
}

func (s *sweeper) playSet(id, column int) []uint32 {
	return s.store.Get(s.names[id][s.depths[column]])
}
