package shipped_test

import (
	"fmt"
	"testing"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/eval"
	"github.com/golfgym/golfgym/models"
	"github.com/golfgym/golfgym/models/shipped"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ExampleModel() {
	model, err := shipped.Model(golf.Wrap|golf.NoStarter, models.Value)
	if err != nil {
		panic(err)
	}
	fmt.Println(model.Rules, model.Architecture.Kind)
	// Output: wrap value
}

func TestEveryModelBeatsTheHeuristic(t *testing.T) {
	for _, rules := range golf.RuleSets() {
		match := eval.Match{Deals: must(deals.Parse("1-200", rules))}
		for _, spec := range []string{"heuristic", "neural", "neural:kind=policy"} {
			match.Players = append(match.Players, must(agents.Parse(spec, agents.Config{Rules: rules, Models: shipped.Model})))
		}
		result := must(eval.Compare(t.Context(), match))
		for _, pair := range result.Pairs[:2] {
			if pair.CI95[0] <= 0 {
				t.Errorf("%v: %s less %s is %v cards", rules, pair.A, pair.B, pair.CI95)
			}
		}
	}
}
