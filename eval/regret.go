package eval

import (
	"context"
	"fmt"

	"github.com/golfgym/golfgym/env/golf"
)

// A Solver gives the exact value of every action, with the stock's order hidden. An *exact.Pool
// is one. Workers share it.
type Solver interface {
	Values(ctx context.Context, view golf.View, objective golf.Objective) (golf.Values, error)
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
	known   map[golf.View]golf.Values // of one game and, while it stays small, of earlier ones
}

// maxKnown bounds a regretJudge's memory.
const maxKnown = 1 << 14

func (j *regretJudge) judge(ctx context.Context, b *batch, starts []golf.Position, lines [][]line) error {
	for g := range starts {
		if j.known == nil || len(j.known) > maxKnown {
			j.known = map[golf.View]golf.Values{}
		}
		if err := j.game(ctx, b, g, starts[g], lines); err != nil {
			return fmt.Errorf("solving deal %s: %w", b.deal(b.first+int64(g)), err)
		}
	}
	return nil
}

func (j *regretJudge) game(ctx context.Context, b *batch, g int, start golf.Position, lines [][]line) error {
	value := float64(start.View().Cards())
	if !start.View().Over() {
		values, err := j.values(ctx, start.View())
		if err != nil {
			return err
		}
		value = values[values.Best(golf.FewestCards)]
	}
	for p := range b.players {
		out := &b.players[p]
		total := float64(out.cards[g]) - value
		if !j.players[p].SeesStock {
			lost, err := j.losses(ctx, start, &lines[p][g])
			if err != nil {
				return err
			}
			total = 0
			for stage, cards := range lost {
				out.set(firstStage+measure(stage), g, cards)
				total += cards
			}
		}
		out.set(optimal, g, value)
		out.set(regret, g, total)
		out.set(adjusted, g, value+total)
	}
	return nil
}

// losses returns what the moves of each stage of a game cost.
func (j *regretJudge) losses(ctx context.Context, position golf.Position, moves *line) (lost [stages]float64, err error) {
	for move, view := 0, position.View(); !view.Over(); move++ {
		if view.Legal().Count() > 1 {
			values, err := j.values(ctx, view)
			if err != nil {
				return lost, err
			}
			lost[stageOf(view.Stock())] += values[moves[move]] - values[values.Best(golf.FewestCards)]
		}
		position.Apply(moves[move])
	}
	return lost, nil
}

func (j *regretJudge) values(ctx context.Context, view *golf.View) (values golf.Values, err error) {
	values, ok := j.known[*view]
	if !ok {
		if values, err = j.solver.Values(ctx, *view, golf.FewestCards); err == nil {
			j.known[*view] = values
		}
	}
	return values, err
}
