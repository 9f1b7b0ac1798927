package golf

import (
	"testing"

	"github.com/golfgym/golfgym/internal/cpu"
)

func TestDealRandomIsShuffleAndDealAtEveryLevel(t *testing.T) {
	defer func(before cpu.Level) { level = before }(level)
	for _, level = range cpu.Levels() {
		for n := range 10 * Columns * ColumnCards * Ranks {
			size, _ := newSize(1+n%7, 1+n/7%5, 1+n/35%13) // or else the whole game
			var deck Deck
			var got, want Position
			deck.Shuffle(Rand(n))
			size.Deal(&want, deck, Wrap)
			if size.DealRandom(&got, Rand(n), Wrap); got != want {
				t.Fatalf("%v, size %v: got\n%v, want\n%v", level, size, got.view, want.view)
			}
		}
	}
}
