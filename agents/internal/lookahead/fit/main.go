// Fit finds the weights of expert's search for one objective, from files of games that the program
// agents/internal/fit/loss wrote. It takes the turns whose best ends are close, and fits the gaps
// between those ends to the exact ones: first the playouts' calibration, then each level's mix, and
// last the doubts. A level that looks ahead gets only some turns, since it costs ten times more.
//
// The shipped weights come from these commands. The files have 32 orders of 120, 20 and 16 deals for
// cards, and of 24 and 6 for wins.
//
//	go run ./agents/internal/lookahead/fit -orders 6 standard.games queens.games wrap.games
//	go run ./agents/internal/lookahead/fit -orders 20 -one 2000 -two 700 standard-win.games wrap-win.games
//
// To ship the weights, copy them to shipped.go. That changes expert's seeded results.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/golfgym/golfgym/agents/internal/fit"
	"github.com/golfgym/golfgym/agents/internal/lookahead"
	"github.com/golfgym/golfgym/agents/internal/planner"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/models/shipped"
)

const nudge = 1e-5

func main() {
	orders := flag.Int("orders", 8, "the most orders of each deal")
	counts := [lookahead.MaxDraws]*int{
		flag.Int("one", 4000, "the turns that look one draw ahead"),
		flag.Int("two", 1500, "those that look two ahead"),
	}
	flag.Parse()
	var f fitter
	for _, path := range flag.Args() {
		if err := f.read(path, *orders); err != nil {
			log.Fatal(err)
		}
	}
	if len(f.turns) == 0 {
		log.Fatal("name the files of games")
	}
	rng := golf.NewRand("turns")
	for i := range f.turns {
		j := rng.IntN(i + 1)
		f.turns[i], f.turns[j] = f.turns[j], f.turns[i]
	}
	f.observe(0)
	f.calibrate()
	for level := 1; level < lookahead.Levels; level++ {
		if draws := level - lookahead.Present; draws > 0 {
			if err := f.lookAhead(draws, *counts[draws-1]); err != nil {
				log.Fatal(err)
			}
		}
		f.mix(level)
		f.observe(level)
	}
	f.doubt()
	w := &f.weights
	fmt.Printf("Calibration: [...]float64%s,\nMix: [...]Outlooks%s,\nDoubts: [...]float64%s,\nGrowth: [...]float64%s,\n",
		literal(w.Calibration), literal(w.Mix), literal(w.Doubts), literal(w.Growth))
}

func literal(numbers any) string {
	return strings.NewReplacer("[", "{", "]", "}", " ", ", ").Replace(fmt.Sprintf("%.3g", numbers))
}

// A turn has the ends that are still close, the best first.
type turn struct {
	view   golf.View
	search *lookahead.Search
	ends   []end
}

type end struct {
	after    golf.View
	exact    float64
	samples  [lookahead.Present]lookahead.Sample
	outlooks lookahead.Outlooks
}

// A miss is the error of the gap between the best end at a level and another.
type miss struct {
	level         int
	leader, other golf.View
	loss, size    float64
}

type fitter struct {
	turns   []turn
	misses  []miss
	weights lookahead.Weights
}

// margins has how far an end may trail the best at each level and stay close, in units of Scale.
var margins = [lookahead.Levels]float64{0.7, 0.4, 0.25, 0.18, 0.14}

func (f *fitter) loss(value float32) float64 {
	return math.Abs(float64(value) - f.weights.Objective.Final(0))
}

func (f *fitter) read(path string, orders int) error {
	const leastStock = 3
	games, err := fit.Read(path, math.MaxInt, orders)
	if err != nil {
		return err
	}
	m, err := shipped.Value(games[0].Rules)
	if err != nil {
		return err
	}
	f.weights.Objective = games[0].Objective
	search := lookahead.New(m, f.weights.Objective, lookahead.Budget{})
	scout, network := planner.NewMemo(m.Scout, f.weights.Objective), planner.NewMemo(m, f.weights.Objective)
	var runs golf.Runs
	for _, g := range games {
		for k, view := range g.Turns() {
			if view.Stock() < leastStock || k == 0 && g.Order > 0 {
				continue
			}
			var afters []golf.View
			for _, e := range runs.Ends(&view) {
				afters = append(afters, e.View.Afterstate())
			}
			t := turn{view: view, search: search}
			for i, value := range scout.Values(afters) {
				t.ends = append(t.ends, end{after: afters[i], exact: f.loss(g.Values[k][i])})
				t.ends[i].outlooks[0].Network = f.loss(value)
			}
			if f.narrow(&t, 0); len(t.ends) < 2 || afters[len(afters)-1].Cards() == 0 {
				continue
			}
			search.Start(&view)
			for i := range t.ends {
				e := &t.ends[i]
				e.outlooks[1].Network = f.loss(network.Values([]golf.View{e.after})[0])
				e.samples = [...]lookahead.Sample{search.Sample(&e.after, 1), search.Sample(&e.after, lookahead.Present)}
			}
			f.turns = append(f.turns, t)
		}
	}
	return nil
}

// narrow keeps the ends that are close at a level.
func (f *fitter) narrow(t *turn, level int) {
	const width = 7 // at level 0, and one fewer at each
	loss := func(e end) float64 { return f.weights.Loss(level, &e.outlooks) }
	slices.SortStableFunc(t.ends, func(a, b end) int { return cmp.Compare(loss(a), loss(b)) })
	limit := loss(t.ends[0]) + margins[level]*f.weights.Scale(loss(t.ends[0]))
	t.ends = slices.DeleteFunc(t.ends[:min(width-level, len(t.ends))], func(e end) bool { return loss(e) > limit })
}

// gaps visits each pair of a turn's first end and another, with the error of their gap at a level.
func (f *fitter) gaps(level int, visit func(leader, other *end, wrong float64)) {
	for _, t := range f.turns {
		for i := 1; i < len(t.ends); i++ {
			a, b := &t.ends[0], &t.ends[i]
			visit(a, b, f.weights.Loss(level, &b.outlooks)-f.weights.Loss(level, &a.outlooks)-(b.exact-a.exact))
		}
	}
}

// observe narrows every turn at a level, and notes the errors among the ends that are left.
func (f *fitter) observe(level int) {
	for i := range f.turns {
		f.narrow(&f.turns[i], level)
	}
	f.turns = slices.DeleteFunc(f.turns, func(t turn) bool { return len(t.ends) < 2 })
	f.gaps(level, func(a, b *end, wrong float64) {
		f.misses = append(f.misses, miss{level, a.after, b.after, f.weights.Loss(level, &a.outlooks), math.Abs(wrong)})
	})
}

// residuals makes a level's shares add up to 1. It returns the errors of the gaps, with the largest
// damped, and lightly those of the values.
func (f *fitter) residuals(level int) (all []float64) {
	const usual, lightly = 0.1, 0.1
	mix := &f.weights.Mix[level-1]
	for _, share := range *mix {
		mix[0].Network -= share.Network + share.Playouts
	}
	mix[0].Network++
	f.gaps(level, func(a, _ *end, wrong float64) {
		scale := f.weights.Scale(a.outlooks[1].Network)
		all = append(all, usual*math.Asinh(wrong/scale/usual), lightly*(f.weights.Loss(level, &a.outlooks)-a.exact)/scale)
	})
	return all
}

// calibrate fits the playouts' values to serve best beside the network's.
func (f *fitter) calibrate() {
	w := &f.weights
	shares := &w.Mix[lookahead.Present-1][1]
	w.Calibration, *shares = [...]float64{0, 0, 0, 1, 0, -0.2, -0.3, 0, 1}, lookahead.Outlook{Network: 0.5, Playouts: 0.5}
	constants := []*float64{&shares.Network, &shares.Playouts}
	for i := range w.Calibration {
		constants = append(constants, &w.Calibration[i])
	}
	residuals := func() []float64 {
		for _, t := range f.turns {
			for i := range t.ends {
				for k, sample := range t.ends[i].samples {
					t.ends[i].outlooks[k].Playouts = w.Playouts(&t.ends[i].after, &sample)
				}
			}
		}
		return f.residuals(lookahead.Present)
	}
	fit.LeastSquares(constants, 15, nudge, residuals)
	residuals()
}

// lookAhead keeps up to that many turns, and gives their ends an outlook. Solving is cheaper than
// looking far where the stock is small, so it leaves such turns out.
func (f *fitter) lookAhead(draws, count int) error {
	f.turns = slices.DeleteFunc(f.turns, func(t turn) bool { return t.view.Stock() < 4*draws })
	f.turns = f.turns[:min(count, len(f.turns))]
	for _, t := range f.turns {
		t.search.Weights = f.weights
		t.search.Start(&t.view)
		for k := range t.ends {
			var err error
			if t.ends[k].outlooks[lookahead.Present-1+draws], err = t.search.Ahead(context.Background(), &t.ends[k].after, draws); err != nil {
				return err
			}
		}
	}
	return nil
}

// mix fits a level's shares, and prints its gain over the level before.
func (f *fitter) mix(level int) {
	mix, constants := &f.weights.Mix[level-1], []*float64{}
	*mix = lookahead.Outlooks{}
	for i := range level {
		if constants = append(constants, &mix[i].Playouts); i > 0 {
			constants = append(constants, &mix[i].Network)
		}
	}
	fit.LeastSquares(constants, 8, nudge, func() []float64 { return f.residuals(level) })
	f.residuals(level)
	meanError := func(level int) float64 {
		var all []float64
		f.gaps(level, func(_, _ *end, wrong float64) { all = append(all, math.Abs(wrong)) })
		return stat.Mean(all, nil)
	}
	log.Printf("level %d takes a gap's mean error from %.4f to %.4f on %d turns", level, meanError(level-1), meanError(level), len(f.turns))
}

func (f *fitter) doubt() {
	w := &f.weights
	w.Growth = [...]float64{1, 0, 0}
	constants := []*float64{&w.Growth[0], &w.Growth[1], &w.Growth[2]}
	for level := range w.Doubts {
		w.Doubts[level] = 0.05
		constants = append(constants, &w.Doubts[level])
	}
	fit.LeastSquares(constants, 8, nudge, func() (all []float64) {
		for _, m := range f.misses {
			all = append(all, (w.Difficulty(&m.leader, m.loss)*w.Doubt(m.level, m.level, &m.leader, &m.other)-m.size)/w.Scale(m.loss))
		}
		return all
	})
}
