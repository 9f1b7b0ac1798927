package agents

import (
	"context"

	"github.com/golfgym/golfgym/agents/internal/playout"
	"github.com/golfgym/golfgym/env/golf"
)

// A search is an Estimator made of a function that values each action by playouts, in cards left.
type search func(ctx context.Context, view golf.View, rng *golf.Rand) (golf.Values, error)

func (s search) Act(ctx context.Context, view golf.View, rng *golf.Rand) (golf.Action, error) {
	if !hasChoice(view.Legal()) {
		return view.Legal().First(), nil
	}
	values, err := s(ctx, view, rng)
	return values.Best(golf.FewestCards), err
}

func (s search) Estimate(ctx context.Context, view golf.View, rng *golf.Rand) (Estimate, error) {
	if !hasChoice(view.Legal()) {
		spare := *rng // Act leaves the stream alone here, and a game is the same through either
		rng = &spare
	}
	evaluate := s
	if view.Stock() > playout.MaxStock {
		evaluate = s.firstDraw
	}
	values, err := evaluate(ctx, view, rng)
	return Estimate{Action: values.Best(golf.FewestCards), Values: values}, err
}

// firstDraw values the only action of a game without a starter, whose stock no playout can hold.
func (s search) firstDraw(ctx context.Context, view golf.View, rng *golf.Rand) (golf.Values, error) {
	values := golf.NoValues()
	values[golf.Draw] = 0
	for rank := golf.Ace; rank <= golf.King; rank++ {
		if view.InStock(rank) == 0 {
			continue
		}
		next := view
		next.Turn(rank)
		after, err := s(ctx, next, rng)
		if err != nil {
			return values, err
		}
		values[golf.Draw] += after[after.Best(golf.FewestCards)] * float64(view.InStock(rank)) / float64(view.Stock())
	}
	return values, nil
}
