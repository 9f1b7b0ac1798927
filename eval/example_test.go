package eval_test

import (
	"context"
	"fmt"
	"log"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/eval"
)

// An agent of your own joins a comparison as a function. This one plays from the tallest column.
func Example() {
	tallest := agents.Func(func(view golf.View, _ *golf.Rand) golf.Action {
		best := view.Legal().First()
		for a := range view.Legal().Plays().All() {
			if view.Height(int(a)) > view.Height(int(best)) {
				best = a
			}
		}
		return best
	})
	greedy, _ := agents.Parse("greedy", agents.Config{})
	set, _ := deals.Parse("1-10000", golf.Standard)
	result, err := eval.Compare(context.Background(), eval.Match{Players: []agents.Player{tallest.Player("tallest"), greedy}, Deals: set})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f against %.2f: %s\n", result.Agents[0].Mean, result.Agents[1].Mean, result.Pairs[0].Verdict)
	// Output: 10.31 against 11.67: tallest is better
}
