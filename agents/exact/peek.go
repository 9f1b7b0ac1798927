package exact

import (
	"slices"
	"sync"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/cpu"
)

var peekers = sync.Pool{New: func() any { return new(Peeker) }}

// Peek solves a position knowing the stock's order. It returns the fewest cards that can be left,
// and the moves of a game that ends with them.
func Peek(position golf.Position) (cards int, moves []golf.Action) {
	p := peekers.Get().(*Peeker)
	defer peekers.Put(p)
	cards, moves = p.Peek(position)
	return cards, slices.Clone(moves)
}

// A Peeker is Peek without allocation, for one goroutine. The zero value is ready.
type Peeker struct {
	sweeper
	moves []golf.Action
	// tried has the ends of runs that traceRun has failed from in this turn.
	tried map[uint32]bool
}

// Peek is the function Peek. The moves are valid until the next call.
func (p *Peeker) Peek(position golf.Position) (cards int, moves []golf.Action) {
	if p.kernels == nil {
		p.kernels = byLevel[cpu.Best()]
	}
	if p.tried == nil {
		p.tried = map[uint32]bool{}
	}
	p.sweep(&position)
	heights := p.best()
	cards, p.moves = cardsIn(heights), p.moves[:0]
	// The line is traced from its end, one turn at a time.
	for turn, ended := p.turns-1, cards == 0; turn >= 0; turn-- {
		if !p.starts(heights, turn) || p.mustPlay && p.playable(heights, p.waste(turn)) {
			clear(p.tried)
			heights, ended = p.traceTurn(heights, turn), false
		}
		if turn > 0 && !ended {
			p.moves = append(p.moves, golf.Draw)
		}
	}
	slices.Reverse(p.moves)
	return cards, p.moves
}

func (p *Peeker) playable(heights uint32, waste golf.Rank) bool {
	for c := range golf.Columns {
		if p.follows(waste, p.cards[c][heights>>(4*c)&7]) {
			return true
		}
	}
	return false
}

// traceTurn appends, last first, the plays of a turn that stops at a tableau, and returns the
// tableau where it starts.
func (p *Peeker) traceTurn(heights uint32, turn int) uint32 {
	for c := range golf.Columns {
		last := p.cards[c][heights>>(4*c)&7+1]
		if last == golf.NoRank || p.mustPlay && p.playable(heights, last) {
			continue
		}
		if start, ok := p.traceRun(heights, c, turn); ok {
			return start
		}
	}
	panic("exact: the sweep reached a tableau that no run leads to")
}

// traceRun is traceTurn for a run whose last play is from column c.
func (p *Peeker) traceRun(heights uint32, c, turn int) (start uint32, ok bool) {
	heights += 1 << (4 * c)
	card := p.cards[c][heights>>(4*c)&7]
	p.moves = append(p.moves, golf.Action(c))
	if p.follows(p.waste(turn), card) && p.starts(heights, turn) {
		return heights, true
	}
	// Without MustPlay a run can stop anywhere, so it passes only tableaus that the sweep stopped at.
	if key := heights<<3 | uint32(c); (p.mustPlay || p.starts(heights, turn+1)) && !p.tried[key] {
		for before := range golf.Columns {
			if p.follows(p.cards[before][heights>>(4*before)&7+1], card) {
				if start, ok = p.traceRun(heights, before, turn); ok {
					return start, true
				}
			}
		}
		p.tried[key] = true
	}
	p.moves = p.moves[:len(p.moves)-1]
	return 0, false
}
