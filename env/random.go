package env

import (
	"math/bits"

	"github.com/golfgym/golfgym/env/golf"
)

// RandomActions sets each action to a uniformly random one of its mask, or to 0 for an empty mask.
func RandomActions(actions []golf.Action, masks []golf.Mask, rng *golf.Rand) {
	// As in golf.Shuffle, one random word gives several choices as mixed-radix digits.
	pick := func(a *golf.Action, m golf.Mask, word uint64) uint64 {
		i, rest := bits.Mul64(word, uint64(radix[m]))
		*a = m.Nth(int(i))
		return rest
	}
	r, i := *rng, 0
	for ; i+4 <= len(actions); i += 4 {
		a, m := (*[4]golf.Action)(actions[i:]), (*[4]golf.Mask)(masks[i:])
		pick(&a[3], m[3], pick(&a[2], m[2], pick(&a[1], m[1], pick(&a[0], m[0], r.Uint64()))))
	}
	for ; i < len(actions); i++ {
		pick(&actions[i], masks[i], r.Uint64())
	}
	*rng = r
}

// radix is a mask's size, but 1 for the empty mask, so that it leaves the random word as it is.
var radix = func() (table [256]uint8) {
	for m := range table {
		table[m] = uint8(max(golf.Mask(m).Count(), 1))
	}
	return table
}()
