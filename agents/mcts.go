package agents

import (
	"github.com/golfgym/golfgym/agents/internal/tree"
)

func buildMCTS(o *options, _ Config) (maker, error) {
	n := o.integer("n", 1000, 1, 1_000_000)
	return func() (Agent, error) { return search(tree.New(n).Values), nil }, nil
}
