package agents_test

import (
	"flag"
	"fmt"
	"math"
	"testing"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
)

var (
	promiseDeals = flag.Int("deals", 0, "hold the promises of -agent to this many deals under all twelve rules")
	promiseAgent = flag.String("agent", "neural", "the agent for -deals")
)

// promises returns an agent's estimate at the start of each deal.
func promises(t *testing.T, spec string, rules golf.Rules, names string) (values []float64, o golf.Objective) {
	t.Helper()
	set, err := deals.Parse(names, rules)
	if err != nil {
		t.Fatal(err)
	}
	agent, _ := builtIn(t, spec, rules).New()
	for i := range set.Len() {
		p, rng := set.Position(i), golf.Rand(i)
		e, err := agent.(agents.Estimator).Estimate(t.Context(), *p.View(), &rng)
		if err != nil {
			t.Fatal(err)
		}
		values, o = append(values, e.Values[e.Action]), e.Objective
	}
	return values, o
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

func TestPromisesAreKept(t *testing.T) {
	all, games := []golf.Rules{golf.Wrap | golf.MustPlay}, 800
	if *promiseDeals > 0 {
		all, games = nil, *promiseDeals
		for _, base := range golf.RuleSets() {
			all = append(all, base, base|golf.NoStarter, base|golf.MustPlay, base|golf.MustPlay|golf.NoStarter)
		}
	}
	for _, rules := range all {
		t.Run(rules.String(), func(t *testing.T) {
			names := fmt.Sprint("validation:1-", games)
			promised, objective := promises(t, *promiseAgent, rules, names)
			var results, squares []float64
			for i, score := range playSet(t, *promiseAgent, rules, names, nil) {
				results = append(results, objective.Final(score))
				miss := results[i] - promised[i]
				squares = append(squares, miss*miss)
			}
			t.Logf("%v: promises %.3f for %.3f ± %.3f", rules, mean(promised), mean(results), 1.96*math.Sqrt(mean(squares)/float64(games)))
			if math.Abs(mean(promised)-mean(results)) > 0.15 {
				t.Error("the promise is off by more than 0.15")
			}
		})
	}
}

// Exact play and whole games both put the cost of must-play under wrap near half a card.
func TestEveryEstimatePricesMustPlay(t *testing.T) {
	for spec, least := range map[string]float64{"expert:work=1": 0.3, "mcts:n=50": 0.3, "neural:objective=win": 0.1} {
		free, _ := promises(t, spec, golf.Wrap, "validation:1-15")
		forced, _ := promises(t, spec, golf.Wrap|golf.MustPlay, "validation:1-15")
		if math.Abs(mean(forced)-mean(free)) < least {
			t.Errorf("%s promises %.2f under must-play, and %.2f without", spec, mean(forced), mean(free))
		}
	}
}

// A search that gains on the network promises that gain, and not the whole way to best play.
func TestExpertPromisesMoreWithMoreWork(t *testing.T) {
	last := math.Inf(1)
	for _, spec := range []string{"neural", "expert:work=0.1", "expert:work=1"} {
		promised, _ := promises(t, spec, golf.Standard, "validation:1-100")
		if gain := last - mean(promised); gain < 0.05 {
			t.Errorf("%s promises only %.2f cards fewer than the agent before it", spec, gain)
		}
		last = mean(promised)
	}
}

// Over 20,000 whole games, this expert gains 0.16 cards on neural.
func TestExpertPromisesItsGainUnderMustPlay(t *testing.T) {
	plain, _ := promises(t, "neural", golf.Standard|golf.MustPlay, "validation:1-200")
	searched, _ := promises(t, "expert:work=0.1", golf.Standard|golf.MustPlay, "validation:1-200")
	if gain := mean(plain) - mean(searched); math.Abs(gain-0.16) > 0.07 {
		t.Errorf("it promises to gain %.2f cards", gain)
	}
}

func TestAScoutChangesNoPromise(t *testing.T) {
	with, _ := promises(t, "neural", golf.Standard, "validation:1-200")
	without, _ := promises(t, "neural:scout=none", golf.Standard, "validation:1-200")
	if math.Abs(mean(with)-mean(without)) > 0.03 {
		t.Errorf("%.2f with a scout, and %.2f without", mean(with), mean(without))
	}
}

// The first draw turns up the starter, so both games are the same on average.
func TestAStarterChangesNoPromise(t *testing.T) {
	for _, rules := range golf.RuleSets() {
		with, _ := promises(t, "neural", rules, "validation:1-100")
		without, _ := promises(t, "neural", rules|golf.NoStarter, "validation:1-100")
		if math.Abs(mean(with)-mean(without)) > 0.2 {
			t.Errorf("%v: %.2f with a starter, and %.2f without", rules, mean(with), mean(without))
		}
	}
}
