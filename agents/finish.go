package agents

import (
	"context"
	"fmt"

	"github.com/golfgym/golfgym/env/golf"
)

// Finish has an agent play a position to the end of the game, and returns its moves.
func Finish(ctx context.Context, agent Agent, position *golf.Position, rng golf.Rand) (moves []golf.Action, err error) {
	if peeker, ok := agent.(Peeker); ok {
		if moves, err = peeker.Line(ctx, *position); err != nil {
			return nil, err
		}
	}
	for i := 0; !position.View().Over(); i++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if i == len(moves) {
			a, err := agent.Act(ctx, *position.View(), &rng)
			if err != nil {
				return nil, err
			}
			moves = append(moves, a)
		}
		if err := position.Step(moves[i]); err != nil {
			// The agent failed, not the user's input, so the error does not wrap golf.ErrBadInput.
			return nil, fmt.Errorf("move %d: %s", i+1, err.Error())
		}
	}
	return moves, nil
}
