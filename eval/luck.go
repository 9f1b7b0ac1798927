package eval

import (
	"context"

	"github.com/golfgym/golfgym/env/golf"
)

// A Valuer estimates the cards that will be left. A *models.Evaluator is one. However wrong it is,
// the luck-adjusted mean stays unbiased; the better it is, the narrower that mean's interval.
type Valuer interface {
	// Afterstates sets values[i] to the expected cards left if the player draws next in views[i].
	// A value may not depend on the other views.
	Afterstates(views []golf.View, values []float32)
}

// A luckJudge subtracts from each score the luck of its draws: the value of the card drawn, less
// the mean value of the cards that could have been. Given all that a fair player knows, each term
// has mean zero. That fails for a Peeker, whose score stays as it is.
type luckJudge struct {
	valuer  Valuer
	players []Entrant

	runs golf.Runs
	// known holds the luck of the draws of one game, which players often have in common.
	known map[golf.View]float64
	// Of one draw:
	turns  []turn
	ends   []golf.View
	values []float32
}

// A turn is what follows one rank that could be drawn.
type turn struct {
	rank  golf.Rank
	final float32 // the best score among the runs that end the game
	ends  int     // how many of the judge's ends belong to it
}

func (j *luckJudge) judge(ctx context.Context, b *batch, starts []golf.Position, lines [][]line) error {
	if j.known == nil {
		j.known = map[golf.View]float64{}
	}
	for g := range starts {
		if err := ctx.Err(); err != nil {
			return err
		}
		clear(j.known)
		for p := range b.players {
			score := float64(b.players[p].cards[g])
			if !j.players[p].SeesStock {
				score -= j.luck(starts[g], &lines[p][g])
			}
			b.players[p].set(adjusted, g, score)
		}
	}
	return nil
}

// luck returns the cards that the draws of one game added to its score.
func (j *luckJudge) luck(position golf.Position, moves *line) (sum float64) {
	for move := 0; !position.View().Over(); move++ {
		if moves[move] == golf.Draw && position.View().Stock() > 1 {
			before := position.View().Afterstate()
			luck, ok := j.known[before]
			if !ok {
				luck = j.drawLuck(&before, position.Upcoming(0))
				j.known[before] = luck
			}
			sum += luck
		}
		position.Apply(moves[move])
	}
	return sum
}

func (j *luckJudge) drawLuck(before *golf.View, drawn golf.Rank) (luck float64) {
	j.turns, j.ends = j.turns[:0], j.ends[:0]
	for rank := golf.Ace; rank <= golf.King; rank++ {
		if before.InStock(rank) > 0 {
			j.listTurn(*before, rank)
		}
	}
	j.values = resize(j.values, len(j.ends))
	j.valuer.Afterstates(j.ends, j.values)
	values := j.values
	for _, t := range j.turns {
		best := t.final
		for _, value := range values[:t.ends] {
			if value < best { // false for NaN
				best = max(value, 0)
			}
		}
		values = values[t.ends:]
		if t.rank == drawn {
			luck += float64(best)
		}
		luck -= float64(best) * float64(before.InStock(t.rank)) / float64(before.Stock())
	}
	return luck
}

func (j *luckJudge) listTurn(view golf.View, rank golf.Rank) {
	view.Turn(rank)
	t := turn{rank: rank, final: golf.TableauCards}
	ends := j.runs.Ends(&view)
	for i := range ends {
		if end := &ends[i].View; end.Over() {
			t.final = min(t.final, float32(end.Cards()))
		} else {
			j.ends = append(j.ends, end.Afterstate())
			t.ends++
		}
	}
	j.turns = append(j.turns, t)
}
