package eval_test

import (
	"github.com/golfgym/golfgym/env/golf"
)

// A roughValuer guesses from the sizes of the tableau and the stock.
type roughValuer struct{}

func (roughValuer) Afterstates(views []golf.View, values []float32) {
	for i := range views {
		values[i] = float32(views[i].Cards()) / (1 + 0.2*float32(views[i].Stock()))
	}
}
