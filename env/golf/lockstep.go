package golf

import "slices"

// A Lockstep plays many games together, a move of each at a time. Each game has a lane, and lanes
// close up as games end. The zero value is ready, and reuses its memory.
type Lockstep struct {
	positions []Position
	views     []View
	over      []int32 // the lanes whose games have ended, in increasing order
}

// Reset puts game i in lane i.
func (l *Lockstep) Reset(games []Position) {
	l.positions, l.views, l.over = append(l.positions[:0], games...), l.views[:0], slices.Grow(l.over[:0], len(games))
	for i := range games {
		l.views = append(l.views, games[i].view)
		if games[i].view.Over() {
			l.over = append(l.over, int32(i))
		}
	}
}

// Views returns a copy of each lane's view, valid until the next call of another method.
func (l *Lockstep) Views() []View { return l.views }

// Step makes actions[i] in lane i. If one is illegal it returns that lane and the reason, and the
// games are of no further use.
func (l *Lockstep) Step(actions []Action) (lane int, err error) {
	positions := l.positions
	actions, views, over, n := actions[:len(positions)], l.views[:len(positions)], l.over[:len(positions)], 0
	for i := range positions {
		p := &positions[i]
		if !p.view.legal.Has(actions[i]) {
			return i, p.view.Check(actions[i])
		}
		p.Apply(actions[i])
	}
	for i := range positions {
		views[i] = positions[i].view
		over[n] = int32(i)
		if positions[i].view.legal == 0 {
			n++
		}
	}
	l.over = over[:n]
	return 0, nil
}

// Retire takes out the games that have ended. For each it calls ended with its lane and its cards
// left, and then moves the game of the last lane there.
func (l *Lockstep) Retire(ended func(lane, cards int)) {
	for _, lane := range slices.Backward(l.over) {
		ended(int(lane), l.positions[lane].view.Cards())
		last := len(l.positions) - 1
		l.positions[lane], l.views[lane] = l.positions[last], l.views[last]
		l.positions, l.views = l.positions[:last], l.views[:last]
	}
	l.over = l.over[:0]
}
