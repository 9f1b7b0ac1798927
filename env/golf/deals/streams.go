// Package deals names Golf deals: the project's seeded streams, the daily deal, and the numbered
// deals of PySolFC and KPatience. The cards of a named deal never change.
package deals

import (
	"time"

	"github.com/golfgym/golfgym/env/golf"
)

// A Stream is an endless sequence of uniformly random deals.
type Stream golf.Rand

// The project's streams. They are unrelated, so a model trained on one has not seen the others.
var (
	Scoring    = Stream(golf.NewRand("deals"))            // 1, 2, ...: kept for reported scores
	Train      = Stream(golf.NewRand("deals:train"))      // train:1, ...
	Validation = Stream(golf.NewRand("deals:validation")) // validation:1, ...: for tuning
	daily      = Stream(golf.NewRand("deals:daily"))      // numbered by days since 1970
)

// Deck returns deal n of the stream.
func (s Stream) Deck(n uint64) golf.Deck { return golf.ShuffledDeck(s.Rand(n)) }

// Rand returns the random stream that shuffles deal n.
func (s Stream) Rand(n uint64) golf.Rand { return golf.Rand(s).Split(n) }

const secondsPerDay = 24 * 60 * 60

func dayNumber(t time.Time) uint64 { return uint64(t.Unix() / secondsPerDay) }

func dayName(n uint64) string {
	return time.Unix(int64(n)*secondsPerDay, 0).UTC().Format(time.DateOnly)
}
