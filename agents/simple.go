package agents

import (
	"context"

	"github.com/golfgym/golfgym/env/golf"
)

// The agents of this file decide in less time than an interface call takes, so each is a Batcher.

type random struct{}

func (random) Act(_ context.Context, view golf.View, rng *golf.Rand) (golf.Action, error) {
	return view.Legal().Pick(rng), nil
}

func (random) ActBatch(_ context.Context, views []golf.View, rngs []golf.Rand, actions []golf.Action) error {
	for i := range views {
		actions[i] = views[i].Legal().Pick(&rngs[i])
	}
	return nil
}

type greedy struct{}

func (greedy) Act(_ context.Context, view golf.View, _ *golf.Rand) (golf.Action, error) {
	return view.Legal().First(), nil
}

func (greedy) ActBatch(_ context.Context, views []golf.View, _ []golf.Rand, actions []golf.Action) error {
	for i := range views {
		actions[i] = views[i].Legal().First()
	}
	return nil
}

// pysol makes the play that leaves the most columns playable, the rightmost of equals.
type pysol struct{}

func (p pysol) Act(_ context.Context, view golf.View, _ *golf.Rand) (golf.Action, error) {
	return p.choose(&view), nil
}

func (p pysol) ActBatch(_ context.Context, views []golf.View, _ []golf.Rand, actions []golf.Action) error {
	for i := range views {
		actions[i] = p.choose(&views[i])
	}
	return nil
}

func (pysol) choose(view *golf.View) golf.Action {
	best, plays := view.Legal().First(), view.Legal().Plays()
	if !hasChoice(plays) {
		return best
	}
	most := 0
	for a := range plays.All() {
		next := *view
		next.Play(a)
		if n := next.Legal().Plays().Count(); n >= most {
			best, most = a, n
		}
	}
	return best
}

// hasChoice reports whether the set has two actions or more.
func hasChoice(m golf.Mask) bool { return m&(m-1) != 0 }

// longestRun starts the longest run, the leftmost of equals.
type longestRun struct{ runs golf.Runs }

func (l *longestRun) Act(_ context.Context, view golf.View, _ *golf.Rand) (golf.Action, error) {
	return l.choose(&view), nil
}

func (l *longestRun) ActBatch(_ context.Context, views []golf.View, _ []golf.Rand, actions []golf.Action) error {
	for i := range views {
		actions[i] = l.choose(&views[i])
	}
	return nil
}

func (l *longestRun) choose(view *golf.View) golf.Action {
	if !hasChoice(view.Legal().Plays()) {
		return view.Legal().First()
	}
	ends := l.runs.Ends(view)
	var starts golf.Mask
	fewest := ends[len(ends)-1].View.Cards()
	for i := len(ends) - 1; i >= 0 && ends[i].View.Cards() == fewest; i-- {
		starts |= ends[i].First
	}
	return starts.First()
}
