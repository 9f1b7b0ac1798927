// Fit finds the weights by which the mcts agent values a leaf. It solves positions of validation
// deals of all rule sets, and fits the leaves' values to the exact ones by least squares: the
// playouts' odds by steps of one from even odds, and for each such step the calibration by Gauss
// and Newton's method. It prints the weights, and compares them with the shipped ones on other deals.
//
//	go run ./agents/internal/tree/fit -deals 300 -stock 13 -games 3000 -n 100
//
// To ship the weights, copy them to the variable shipped in package tree. That changes the agent's
// seeded results.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golfgym/golfgym/agents/exact"
	"github.com/golfgym/golfgym/agents/internal/fit"
	"github.com/golfgym/golfgym/agents/internal/playout"
	"github.com/golfgym/golfgym/agents/internal/tree"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/packed"
)

func main() {
	deals := flag.Int("deals", 300, "the deals to solve")
	stock := flag.Int("stock", 13, "the largest stock to solve, up to 16; each card more about doubles the time")
	games := flag.Int("games", 3000, "the deals of the comparison")
	n := flag.Int("n", 100, "the search's budget in the comparison")
	flag.Parse()
	samples, err := solve(*deals, *stock)
	if err != nil {
		log.Fatal(err)
	}
	fitted, shipped := samples.search(), tree.New(*n).Weights
	fmt.Printf("root mean square error on %d leaves, in cards:\n", len(samples))
	for i, w := range []tree.Weights{fitted, shipped} {
		samples.playOut(&w)
		fmt.Printf("%-7s %.3f with odds %v, link %d, calibration %.4g\n",
			[]string{"fitted", "shipped"}[i], samples.rmsError(&w), w.Covering, w.Link, w.Calibration)
	}
	fit.Compare(os.Stdout, policy(fitted, *n), policy(shipped, *n), 1+*deals, *games)
}

func policy(w tree.Weights, budget int) fit.Policy {
	search := tree.New(budget)
	search.Weights = w
	return func(view *golf.View, rng *golf.Rand) golf.Action {
		values, _ := search.Values(context.Background(), *view, rng) // only its context can end it
		return values.Best(golf.FewestCards)
	}
}

// A sample is a position in which the player draws.
type sample struct {
	view            golf.View
	exact           float64
	mean, deviation float32 // of the scores of its latest playouts
}

type samples []sample

// solve plays each deal down to a stock of at most that size, and samples some games from there.
func solve(deals, stock int) (all samples, err error) {
	const gamesPerDeal = 3
	pool, rng := exact.NewPool(0), golf.NewRand("samples")
	move := func(p *golf.Position) {
		if plays := p.View().Legal().Plays(); plays != 0 {
			p.Apply(plays.Pick(&rng))
		} else {
			p.Apply(golf.Draw)
		}
	}
	for n := 1; n <= deals; n++ {
		root := fit.Deal(n)
		for size := max(1, stock-rng.IntN(4)); root.View().Stock() > size && !root.View().Over(); {
			move(&root)
		}
		var views []golf.View
		for range gamesPerDeal {
			for p := root.View().Sample(&rng); p.View().Stock() > 0 && !p.View().Over(); move(&p) {
				views = append(views, *p.View())
			}
		}
		values, err := pool.Following(context.Background(), views, golf.FewestCards, nil)
		if err != nil {
			return nil, err
		}
		for i, view := range views {
			all = append(all, sample{view: view, exact: values[i][golf.Draw]})
		}
	}
	return all, nil
}

// playOut gives each sample the scores of playouts, whose luck is the same under any weights.
func (all samples) playOut(w *tree.Weights) {
	var batch playout.Batch
	var orders playout.Orders
	rng := golf.NewRand("playouts")
	for i := range all {
		s := &all[i]
		orders.Shuffle(s.view.AppendStock(nil), &rng)
		batch.Prepare(&s.view, new(w.Odds(&s.view)))
		batch.Add(packed.Of(&s.view).Heights, golf.NoRank, &orders)
		batch.Finish()
		s.mean, s.deviation = batch.Spread(0)
	}
}

func (all samples) residuals(w *tree.Weights) []float64 {
	r := make([]float64, len(all))
	for i := range all {
		s := &all[i]
		r[i] = float64(w.Value(&s.view, s.mean, s.deviation)) - s.exact
	}
	return r
}

func (all samples) rmsError(w *tree.Weights) float64 {
	return floats.Norm(all.residuals(w), 2) / math.Sqrt(float64(len(all)))
}

// calibrate improves the calibration for the weights' odds, and returns the error that is left.
func (all samples) calibrate(w *tree.Weights, rounds int) float64 {
	const nudge = 1e-3 // large, since a leaf's value is a float32
	all.playOut(w)
	var constants []*float64
	for _, c := range w.Calibration {
		constants = append(constants, new(float64(c)))
	}
	fitted := func() *tree.Weights {
		for k, c := range constants {
			w.Calibration[k] = float32(*c)
		}
		w.Calibration[7] = max(w.Calibration[7], 0) // it is under a square root
		return w
	}
	fit.LeastSquares(constants, rounds, nudge, func() []float64 { return all.residuals(fitted()) })
	return all.rmsError(fitted())
}

// search changes one of the odds at a time, for as long as that lowers the error.
func (all samples) search() tree.Weights {
	best := tree.Weights{Covering: [...]uint8{1, 1, 1, 1, 1}, Link: 1, Calibration: [8]float32{3: 0.5, 7: 1}}
	least := all.calibrate(&best, 8)
	for improved := true; improved; {
		improved = false
		for i := range 2 * (len(best.Covering) + 1) {
			w := best
			odds := &w.Link
			if i/2 < len(w.Covering) {
				odds = &w.Covering[i/2]
			}
			*odds = uint8(int(*odds) + 1 - i%2*2)
			if *odds == 0 || *odds > playout.MaxWeight || !fits(&w) {
				continue
			}
			if e := all.calibrate(&w, 1); e < least {
				best, least, improved = w, e, true
			}
		}
	}
	return best
}

// fits reports whether a playout can hold the odds of every card that uncovers its follower.
func fits(w *tree.Weights) bool {
	return int(slices.Max(w.Covering[1:]))*int(w.Link) <= playout.MaxWeight
}
