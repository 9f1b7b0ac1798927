package agents_test

import (
	"strconv"
	"testing"

	"github.com/golfgym/golfgym/env/golf"
)

func TestEachAgentBeatsTheOneBefore(t *testing.T) {
	before := float64(golf.TableauCards)
	for _, spec := range []string{"greedy", "longest-run", "tips", "heuristic", "mcts:n=200"} {
		mean := meanScore(t, spec, golf.Standard, "validation:1-400")
		if mean > before-0.4 {
			t.Errorf("%s leaves %.2f cards, and the agent before it %.2f", spec, mean, before)
		}
		before = mean
	}
}

func BenchmarkGame(b *testing.B) {
	for _, spec := range []string{"greedy", "pysol", "longest-run", "tips", "heuristic", "rollout", "mcts"} {
		b.Run(spec, func(b *testing.B) {
			b.ReportMetric(meanScore(b, spec, golf.Standard, "validation:1-"+strconv.Itoa(b.N)), "cards")
		})
	}
}
