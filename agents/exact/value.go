package exact

import (
	"math"

	"github.com/golfgym/golfgym/env/golf"
)

// A stored value is a loss, counted up from math.MinInt16 so that the signed minimum is the better
// one. The scales have many divisors, which leaves the last few draws of a game without rounding.
const (
	perCard = 1680
	perLoss = 65520
	noPlay  = math.MaxInt16
)

// final returns the stored value of a game that ends with that many cards.
func final(o golf.Objective, cards int) int16 {
	if o == golf.Win {
		return int16(math.MinInt16 + min(cards, 1)*perLoss)
	}
	return int16(math.MinInt16 + cards*perCard)
}

// decode turns a stored value into cards or a chance.
func decode(o golf.Objective, value int16) float64 {
	loss := float64(int(value) - math.MinInt16)
	if o == golf.Win {
		return (perLoss - loss) / perLoss
	}
	return loss / perCard
}
