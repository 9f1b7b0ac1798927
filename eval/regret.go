package eval

import (
	"context"
	"fmt"

	"github.com/golfgym/golfgym/env/golf"
)

// A Solver gives exact values, with the stock's order hidden. An *exact.Pool is one. Workers share it.
type Solver interface {
	// Following returns the value of every action in each view. The others follow from the first.
	Following(ctx context.Context, views []golf.View, objective golf.Objective, progress func(done float64)) ([]golf.Values, error)
}

// A game has four stages, by the cards in the stock.
const stages = 4

var stageStocks = [stages][2]int{{13, golf.MaxStock}, {9, 12}, {5, 8}, {0, 4}}

func stageOf(stock int) (stage int) {
	for stock < stageStocks[stage][0] {
		stage++
	}
	return stage
}

// A regretJudge adds up what each move cost against the best one. The deal's value plus that sum is
// the score with all luck removed. A Peeker's moves cannot be judged so: its regret is its score
// less the deal's value.
type regretJudge struct {
	solver  Solver
	players []Entrant

	// Of one deal, whose start is the first view:
	views   []golf.View
	places  map[golf.View]int
	choices []choice
}

// A choice is a move that was not forced.
type choice struct {
	player, game, view int
	action             golf.Action
}

// maxChoices bounds a regretJudge's memory. A deal with more is solved again for the rest.
const maxChoices = 1 << 17

func (j *regretJudge) judge(ctx context.Context, b *batch, starts []golf.Position, lines [][]line) error {
	for first, end := 0, 0; first < len(starts); first = end {
		start := *starts[first].View()
		j.views, j.places, j.choices = append(j.views[:0], start), map[golf.View]int{start: 0}, j.choices[:0]
		for ; end < len(starts) && *starts[end].View() == start && len(j.choices) < maxChoices; end++ {
			for p, player := range j.players {
				if !player.SeesStock {
					j.list(p, end, starts[end], &lines[p][end])
				}
			}
		}
		values, err := j.solver.Following(ctx, j.views, golf.FewestCards, nil)
		if err != nil {
			return fmt.Errorf("solving deal %s: %w", b.deal(b.first+int64(first)), err)
		}
		j.score(b, first, end, values)
	}
	return nil
}

// list notes the choices of one game.
func (j *regretJudge) list(p, g int, position golf.Position, moves *line) {
	for move, view := 0, position.View(); !view.Over(); move++ {
		if view.Legal().Count() > 1 {
			place, ok := j.places[*view]
			if !ok {
				place, j.views = len(j.views), append(j.views, *view)
				j.places[*view] = place
			}
			j.choices = append(j.choices, choice{p, g, place, moves[move]})
		}
		position.Apply(moves[move])
	}
}

// score fills in the games from first to end-1.
func (j *regretJudge) score(b *batch, first, end int, values []golf.Values) {
	best := func(view int) float64 { return values[view][values[view].Best(golf.FewestCards)] }
	for _, c := range j.choices {
		stage := firstStage + measure(stageOf(j.views[c.view].Stock()))
		b.players[c.player].values[stage][c.game] += values[c.view][c.action] - best(c.view)
	}
	value := best(0)
	if start := &j.views[0]; start.Over() {
		value = float64(start.Cards())
	}
	for p := range b.players {
		out := &b.players[p]
		for g := first; g < end; g++ {
			lost := 0.0
			if j.players[p].SeesStock {
				lost = float64(out.cards[g]) - value
			}
			for stage := firstStage; stage < measures; stage++ {
				lost += out.values[stage][g]
				out.set(stage, g, out.values[stage][g])
			}
			out.set(optimal, g, value)
			out.set(regret, g, lost)
			out.set(adjusted, g, value+lost)
		}
	}
}
