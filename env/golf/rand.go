package golf

import "math/bits"

// Rand is a SplitMix64 random stream: eight bytes that copy freely and give the same numbers on
// every platform. Seeded deals depend on it, so its output never changes. *Rand is a
// math/rand/v2 Source.
type Rand uint64

const goldenGamma = 0x9e3779b97f4a7c15

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// NewRand returns the stream of a purpose, such as "orders". Streams of different purposes are
// unrelated. Narrow it with Split.
func NewRand(purpose string) Rand {
	var r Rand
	for i := range len(purpose) {
		r = r.Split(uint64(purpose[i]))
	}
	return r
}

// Split returns the sub-stream of a key, such as a seed or a game's number, and leaves r as it is.
// Neighbouring keys give unrelated streams.
func (r Rand) Split(key uint64) Rand { return Rand(mix(mix(uint64(r)+goldenGamma) ^ key)) }

// Uint64 returns the next 64 random bits.
func (r *Rand) Uint64() uint64 {
	*r += goldenGamma
	return mix(uint64(*r))
}

// IntN returns a number from 0 to n-1. Its bias is below n/2^64.
func (r *Rand) IntN(n int) int {
	hi, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(hi)
}

// Float64 returns a number in [0, 1).
func (r *Rand) Float64() float64 { return float64(r.Uint64()>>11) / (1 << 53) }

// Shuffle puts up to a deck of cards or ranks in a uniformly random order. It is Fisher–Yates,
// reading four indices from each random word as mixed-radix digits; the bias of each word's
// digits is below 52^4/2^64, about 4e-13.
func Shuffle[T Card | Rank](rng *Rand, cards []T) {
	r := *rng
	n := uint64(len(cards))
	swap := func(word, n uint64) uint64 {
		j, rest := bits.Mul64(word, n)
		cards[n-1], cards[j] = cards[j], cards[n-1]
		return rest
	}
	for ; n >= 4; n -= 4 {
		swap(swap(swap(swap(r.Uint64(), n), n-1), n-2), n-3)
	}
	for word := r.Uint64(); n > 1; n-- {
		word = swap(word, n)
	}
	*rng = r
}
