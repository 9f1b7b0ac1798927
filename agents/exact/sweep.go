package exact

import (
	"context"
	"math/bits"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/arena"
)

// checkEvery is how many tableaus pass between two looks at the context.
const checkEvery = 1024

// valueRings lays out the scratch vectors of sweep: one of padding for shifted reads, the current
// tableau's values, as many of noPlay, and for each column a queue of the values after its play.
func (p *plan) valueRings() (rings [golf.Columns]ring, vectors int64) {
	vectors = int64(1 + 2*p.vectors)
	for c := range rings {
		first := uint32(vectors)
		// A ring wastes less than one node at its end.
		vectors += p.peaks[c] + int64(p.vectors)
		rings[c] = ring{first, first, uint32(vectors)}
	}
	return rings, vectors
}

func (p *plan) sweepBytes() int64 {
	_, vectors := p.valueRings()
	return vectors*vectorBytes + p.positionCount()*2
}

// positionCount is the length of a job's positions, with room for a term to look before the start.
func (p *plan) positionCount() int64 { return int64(p.words+lanes) &^ (lanes - 1) * 2 }

// sweep computes the value of every state of the plan, from the emptiest tableau to the root, and
// hands each node's to visit. A node has only the vectors of its set, in order.
func (p *plan) sweep(ctx context.Context, scratch *arena.Block, o golf.Objective, progress func(float64), visit func(id int, values []vector)) error {
	writers, length := p.valueRings()
	readers, c := writers, &arena.Carver{Block: scratch}
	j := &job{lattice: &p.lattice, space: arena.Carve[vector](c, length), positions: arena.Carve[uint16](c, p.positionCount())}
	clear(j.positions)
	own, nothing := uint32(ownValues), uint32(ownValues+p.vectors)
	for lane := range lanes {
		j.space[nothing][lane] = noPlay
	}
	for i := range uint32(p.vectors) {
		j.space[nothing+i] = j.space[nothing]
	}
	var none [16]uint32
	for r := range none {
		none[r] = nothing
	}
	for i, d := range p.digits {
		j.terms[i].back, j.terms[i].shift = uint32(d.back), uint32(d.shift)
	}
	mustPlay := p.root.Rules().Has(golf.MustPlay)
	// played has, by rank, the values of playing a card of that rank. choices gives the values that
	// a player chooses from on a waste.
	var played [16]uint32
	choices := func(waste golf.Rank) operands {
		f := &p.followers[waste&15]
		from := operands{own, played[f[0]&15], played[f[1]&15]}
		if mustPlay && (from[1] != nothing || from[2] != nothing) {
			from[0] = nothing
		}
		return from
	}
	var handovers [golf.Columns]handover
	for id := len(p.nodes) - 1; id >= 0; id-- {
		n := &p.nodes[id]
		if id%checkEvery == checkEvery-1 {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if progress != nil {
				progress(1 - float64(n.start)/float64(p.total))
			}
		}
		size := uint32(n.size)
		played = none
		for out := n.out; out != 0; out &= out - 1 {
			c := bits.TrailingZeros8(out)
			at, r := readers[c].take(size), p.cards[c][n.height(c)]&15
			if played[r] != nothing {
				p.kernels.lower(j.space[at:][:size], j.space[played[r]:][:size])
			}
			played[r] = at
		}
		for i := range 2 * p.pairs {
			j.terms[i].from = choices(p.digits[i].rank)
		}
		count := 0
		for in := n.in; in != 0; in &= in - 1 {
			c := bits.TrailingZeros8(in)
			parent := p.slots[int(n.index)+p.strides[c]]
			handovers[count] = handover{writers[c].take(uint32(p.nodes[parent].size)), parent * uint32(p.setWords),
				choices(p.cards[c][(n.height(c)+1)&7])}
			count++
		}
		p.kernels.draw(j, p.set(id), final(o, cardsIn(n.heights)))
		if count > 0 {
			p.kernels.handOver(j, p.sets, p.setWords, handovers[:count])
		}
		visit(id, j.space[own:][:size])
	}
	return nil
}

func cardsIn(heights uint32) int {
	return int((heights + heights>>4) & 0x0f0f0f0f * 0x01010101 >> 24)
}
