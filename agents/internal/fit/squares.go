package fit

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// LeastSquares moves the constants toward the least sum of squared residuals, by that many rounds of
// Gauss and Newton's method. It finds slopes by adding nudge to a constant, so the residuals must be
// precise enough to show that. It stops early if the residuals do not tell the constants apart.
func LeastSquares(constants []*float64, rounds int, nudge float64, residuals func() []float64) {
	const leastShare = 1e-3
	for range rounds {
		r, start := residuals(), make([]float64, len(constants))
		slopes := mat.NewDense(len(r), len(constants), nil)
		for k, c := range constants {
			start[k] = *c
			*c += nudge
			slopes.SetCol(k, floats.SubTo(make([]float64, len(r)), residuals(), r))
			*c = start[k]
		}
		var step mat.VecDense
		if step.SolveVec(slopes, mat.NewVecDense(len(r), r)) != nil {
			return
		}
		// A step that goes too far is halved.
		for share := 1.0; share > leastShare; share /= 2 {
			for k, c := range constants {
				*c = start[k] - share*nudge*step.AtVec(k)
			}
			if floats.Norm(residuals(), 2) < floats.Norm(r, 2) {
				break
			}
		}
	}
}
