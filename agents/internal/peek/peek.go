// Package peek is the solver that sees the stock's order. It sweeps the tableaus at which each turn
// can stop, and traces a line back from the emptiest. Programs reach it through exact.Peek.
package peek

import (
	"slices"
	"sync"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/cpu"
)

//go:generate go run -modfile=../../../internal/gen/avo.mod ./gen

var solvers = sync.Pool{New: func() any { return &solver{level: cpu.Best(cpu.Wasm)} }}

// Solve returns the fewest cards that can be left, and the moves of a game that ends with them.
func Solve(position golf.Position) (cards int, moves []golf.Action) {
	s := solvers.Get().(*solver)
	defer solvers.Put(s)
	return s.solve(position)
}

func (s *solver) solve(position golf.Position) (cards int, moves []golf.Action) {
	s.sweep(&position)
	heights := s.best()
	cards, s.moves = cardsIn(heights), s.moves[:0]
	// The line is traced from its end, one turn at a time.
	for turn, ended := s.turns-1, cards == 0; turn >= 0; turn-- {
		if !s.starts(heights, turn) || s.mustPlay && s.playable(heights, s.waste(turn)) {
			clear(s.tried)
			heights, ended = s.traceTurn(heights, turn), false
		}
		if turn > 0 && !ended {
			s.moves = append(s.moves, golf.Draw)
		}
	}
	slices.Reverse(s.moves)
	return cards, slices.Clone(s.moves)
}

func (s *solver) playable(heights uint32, waste golf.Rank) bool {
	for c := range golf.Columns {
		if s.follows(waste, s.cards[c][heights>>(4*c)&7]) {
			return true
		}
	}
	return false
}

// traceTurn appends, last first, the plays of a turn that stops at a tableau, and returns the
// tableau where it starts.
func (s *solver) traceTurn(heights uint32, turn int) uint32 {
	for c := range golf.Columns {
		last := s.cards[c][heights>>(4*c)&7+1]
		if last == golf.NoRank || s.mustPlay && s.playable(heights, last) {
			continue
		}
		if start, ok := s.traceRun(heights, c, turn); ok {
			return start
		}
	}
	panic("peek: the sweep reached a tableau that no run leads to")
}

// traceRun is traceTurn for a run whose last play is from column c.
func (s *solver) traceRun(heights uint32, c, turn int) (start uint32, ok bool) {
	heights += 1 << (4 * c)
	card := s.cards[c][heights>>(4*c)&7]
	s.moves = append(s.moves, golf.Action(c))
	if s.follows(s.waste(turn), card) && s.starts(heights, turn) {
		return heights, true
	}
	// Without MustPlay a run can stop anywhere, so it passes only tableaus that the sweep stopped at.
	if key := heights<<3 | uint32(c); (s.mustPlay || s.starts(heights, turn+1)) && !s.tried[key] {
		for before := range golf.Columns {
			if s.follows(s.cards[before][heights>>(4*before)&7+1], card) {
				if start, ok = s.traceRun(heights, before, turn); ok {
					return start, true
				}
			}
		}
		s.tried[key] = true
	}
	s.moves = s.moves[:len(s.moves)-1]
	return 0, false
}
