package exact

import (
	"context"
	"math/bits"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/arena"
)

// A node is a tableau that the root can reach.
type node struct {
	heights uint32
	index   int32
	start   uint32 // the vectors of all earlier nodes
	size    uint16 // the vectors in which it has a reachable multiset
	// in and out have the columns whose play can lead to the tableau, and from it.
	in, out uint8
}

func (n *node) height(column int) int { return int(n.heights >> (4 * column & 31) & 7) }

// A plan says which states a root can reach, so that a solve spends nothing on the others. A state
// is a tableau and a stock just before a draw. It ignores MustPlay, which only removes states.
type plan struct {
	lattice
	root    golf.View
	kernels *kernels
	// cards[c][h] is the exposed rank when column c has h cards.
	cards [golf.Columns][8]golf.Rank
	// followers and leaders have the ranks that play on a rank, and those that it plays on.
	followers, leaders [16][2]golf.Rank
	strides            [golf.Columns]int
	tableaus           int

	nodes []node   // each before those that it leads to
	slots []uint32 // by a tableau's index: its heights until it is visited, then its place in nodes
	led   []uint8  // by a tableau's index: its node's in
	// sets has, for each node, a bit for each of the vectors in its size.
	sets     []uint64
	setWords int
	// live has the reachable lanes of every node's vectors, if they number at most maxKept.
	live    []uint32
	maxKept int64

	total int64               // vectors in all nodes
	work  int64               // counted only if there is a use for it
	peaks [golf.Columns]int64 // the most vectors that wait at once for each column's play
}

// tableauWork is the work of a tableau besides its states, in states that take as long.
const tableauWork = 400

func newPlan(root *golf.View, k *kernels, maxKept int64) *plan {
	p := &plan{lattice: newLattice(root), root: *root, kernels: k, tableaus: 1}
	for c := range golf.Columns {
		height := root.Height(c)
		for depth := range height {
			p.cards[c][height-depth] = root.At(c, depth)
		}
		p.strides[c] = p.tableaus
		p.tableaus *= height + 1
	}
	for r := golf.Ace; r <= golf.King; r++ {
		lower, higher := root.Rules().Followers(r)
		p.followers[r] = [2]golf.Rank{lower, higher}
		p.leaders[lower][0], p.leaders[higher][1] = r, r
	}
	p.leaders[golf.NoRank] = [2]golf.Rank{}
	p.setWords = (p.words + 63) / 64
	p.maxKept = min(maxKept, int64(p.tableaus)*int64(p.vectors))
	return p
}

// carve lays the plan out in a block, or measures it if there is none, and returns its bytes.
func (p *plan) carve(block *arena.Block) int64 {
	c, n := &arena.Carver{Block: block}, int64(p.tableaus)
	p.lattice.carve(c)
	p.nodes = arena.Carve[node](c, n)[:0]
	p.slots = arena.Carve[uint32](c, n)
	p.led = arena.Carve[uint8](c, n)
	p.sets = arena.Carve[uint64](c, n*int64(p.setWords))
	p.live = arena.Carve[uint32](c, p.maxKept)
	return c.Used
}

func (p *plan) set(id int) []uint64 { return p.sets[id*p.setWords:][:p.setWords] }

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

// reachRings lays out the scratch words of explore: the current set, an empty one, the waste's, and
// for each column a queue of the sets with which its play is made.
func (p *plan) reachRings() (rings [golf.Columns]ring, words int64) {
	end := uint32(3 * p.words)
	for c := range rings {
		rings[c] = ring{first: end, next: end}
		if p.root.Height(c) > 0 {
			end += uint32((p.strides[c] + 1) * p.words)
		}
		rings[c].end = end
	}
	return rings, int64(end)
}

func (p *plan) exploreBytes() int64 {
	_, words := p.reachRings()
	return 4 * words
}

// explore finds the reachable states. It gives up with ErrTooMuchWork past a limit that is not 0.
//
// A draw is always possible, so a tableau's set holds every sub-multiset of its members. The sets of
// plays are closed in the same way, which adds no tableau state and saves closing them one by one.
func (p *plan) explore(ctx context.Context, scratch *arena.Block, limit int64) error {
	writers, length := p.reachRings()
	readers, words := writers, uint32(p.words)
	space := arena.Carve[uint32](&arena.Carver{Block: scratch}, length)
	empty, waste := words, 2*words
	p.fillRoom()
	clear(space[empty:waste])
	copy(space[waste:], p.all())
	clear(p.led)
	p.nodes, p.total, p.work, p.peaks = p.nodes[:0], 0, 0, [golf.Columns]int64{}

	var draws [16][2]shifted // the draws on which each rank plays
	var none [16]uint32
	for r := range draws {
		none[r] = empty
		for i, leader := range p.leaders[r] {
			d := p.byRank[leader]
			draws[r][i] = shifted{uint32(d.back), uint32(d.shift), uint32(d.rank) * words}
		}
	}
	var (
		sources [golf.Columns]uint32
		steps   [2 * golf.Columns]step
		waiting [golf.Columns]int64
	)
	last := p.tableaus - 1
	p.slots[last] = p.root.Heights()
	for index := last; index >= 0; index-- {
		if p.led[index] == 0 && index != last {
			continue
		}
		id := len(p.nodes)
		if id%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		n := node{heights: p.slots[index], index: int32(index), start: uint32(p.total), in: p.led[index]}
		p.slots[index] = uint32(id)

		// arrived has, by rank, the set with which a play leaves that rank on the waste.
		arrived, arrivals, count := none, 0, 0
		if index == last {
			arrived[p.root.Waste()], sources[0], arrivals = waste, waste, 1
			arrived[golf.NoRank] = empty
		}
		for in := n.in; in != 0; in &= in - 1 {
			c := bits.TrailingZeros8(in)
			at, r := readers[c].take(words), p.cards[c][(n.height(c)+1)&7]&15
			if arrived[r] != empty {
				steps[count] = step{to: at, plain: [2]uint32{at, arrived[r]}}
				count++
			}
			arrived[r], sources[arrivals] = at, at
			arrivals++
		}
		merges, plays := count, uint8(0)
		for c := range golf.Columns {
			r := p.cards[c][n.height(c)] & 15
			if r == golf.NoRank {
				continue
			}
			if writers[c].next == writers[c].end {
				writers[c].next = writers[c].first
			}
			leaders := &p.leaders[r]
			steps[count] = step{writers[c].next, [2]uint32{arrived[leaders[0]&15], arrived[leaders[1]&15]}, draws[r]}
			count++
			plays |= 1 << c
		}
		set := p.set(id)
		size, made := p.kernels.reach(space, p.room, p.words, sources[:arrivals], steps[:count], set)
		n.size = uint16(size)

		for made >>= merges; plays != 0; plays, made = plays&(plays-1), made>>1 {
			if c := bits.TrailingZeros8(plays); made&1 != 0 {
				writers[c].next += words
				n.out |= 1 << c
				p.led[index-p.strides[c]] |= 1 << c
				p.slots[index-p.strides[c]] = n.heights - 1<<(4*c)
				waiting[c] += int64(size)
				p.peaks[c] = max(p.peaks[c], waiting[c])
			}
		}
		for in := n.in; in != 0; in &= in - 1 {
			c := bits.TrailingZeros8(in)
			waiting[c] -= int64(p.nodes[p.slots[index+p.strides[c]]].size)
		}
		p.nodes = append(p.nodes, n)
		p.total += int64(size)
		if p.total <= p.maxKept {
			compact(p.live[n.start:p.total], space, set)
		}
		if limit != 0 || p.total <= p.maxKept {
			p.work += tableauWork + states(space[:p.vectors])
		}
		if limit != 0 && p.work > limit {
			return ErrTooMuchWork
		}
	}
	return nil
}

// compact copies the words that a set names.
func compact(to, words []uint32, set []uint64) {
	k := 0
	for w, rest := range set {
		for ; rest != 0; rest &= rest - 1 {
			to[k] = words[64*w+bits.TrailingZeros64(rest)]
			k++
		}
	}
}

func states(words []uint32) (n int64) {
	for _, word := range words {
		n += int64(bits.OnesCount32(word))
	}
	return n
}
