package tree

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
)

// late returns a deal after greedy play down to a stock of that size.
func late(n uint64, rules golf.Rules, stock int) golf.View {
	deck := deals.Validation.Deck(n)
	p := deck.Position(rules)
	for p.View().Stock() > stock && !p.View().Over() {
		p.Apply(p.View().Legal().First())
	}
	return *p.View()
}

// expectimax returns the exact values by plain recursion.
func expectimax(v golf.View) golf.Values {
	value := func(v golf.View) float64 {
		if v.Over() {
			return float64(v.Cards())
		}
		values := expectimax(v)
		return values[values.Best(golf.FewestCards)]
	}
	values := golf.NoValues()
	for a := range v.Legal().Plays().All() {
		next := v
		next.Play(a)
		values[a] = value(next)
	}
	if v.Legal().Has(golf.Draw) {
		values[golf.Draw] = 0
		for _, rank := range v.AppendStock(nil) {
			next := v
			next.Turn(rank)
			values[golf.Draw] += value(next) / float64(v.Stock())
		}
	}
	return values
}

func TestUnboundedSearchFindsTheBestMoveAndItsValue(t *testing.T) {
	search, rng := New(1<<30), golf.NewRand("test")
	search.caution = 1e6
	checked := 0
	for n := range uint64(300) {
		v := late(n, golf.Rules(n%3)|golf.MustPlay*golf.Rules(n%2), 3)
		want := expectimax(v)
		best := want[want.Best(golf.FewestCards)]
		got, err := search.Values(t.Context(), v, &rng)
		if v.Legal().Count() < 2 {
			continue
		}
		// A choice can be clear while a value is not, unless actions and ends match one to one.
		a, ends, ways := got.Best(golf.FewestCards), new(golf.Runs).Ends(&v), 0
		for _, end := range ends {
			ways += end.First.Count()
		}
		settled := ways == v.Legal().Count() && ways == len(ends)
		if settled {
			checked++
		}
		if err != nil || math.Abs(want[a]-best) > 1e-4 || settled && math.Abs(got[a]-best) > 1e-4 {
			t.Fatalf("got %v, error %v; want %v on\n%v", got, err, want, v)
		}
	}
	if checked < 30 {
		t.Errorf("only %d positions had their value checked", checked)
	}
}

func TestSearchKeepsNearItsBudgetAndStopsWhenCancelled(t *testing.T) {
	search, rng := New(500), golf.NewRand("test")
	search.caution = 1e6
	v := late(2, golf.Wrap, 14)
	for v.Legal().Count() < 2 {
		v.Turn(v.AppendStock(nil)[0])
	}
	if _, err := search.Values(t.Context(), v, &rng); err != nil || len(search.stops) < 400 || len(search.stops) > 1000 {
		t.Errorf("%d stops, error %v; want about 500", len(search.stops), err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := search.Values(ctx, v, &rng); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancellation", err)
	}
}
