package golf

import (
	"math"
	"strings"

	"github.com/golfgym/golfgym/internal/bad"
)

// An Objective is what a player plays for.
type Objective uint8

const (
	// FewestCards values a position by the expected cards left. Lower is better.
	FewestCards Objective = iota
	// Win values a position by the chance to clear the tableau. Higher is better.
	Win
)

// ParseObjective reads "cards" or "win".
func ParseObjective(name string) (Objective, error) {
	for _, o := range []Objective{FewestCards, Win} {
		if strings.EqualFold(name, o.String()) {
			return o, nil
		}
	}
	return 0, bad.Input("unknown objective %q: choose cards or win", name)
}

func (o Objective) String() string {
	if o == Win {
		return "win"
	}
	return "cards"
}

// MarshalText writes the objective's name.
func (o Objective) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText reads what ParseObjective reads.
func (o *Objective) UnmarshalText(text []byte) (err error) {
	*o, err = ParseObjective(string(text))
	return err
}

// Better reports whether value a is strictly better than value b.
func (o Objective) Better(a, b float64) bool {
	if o == Win {
		return a > b
	}
	return a < b
}

// Final returns the value of a game that ended with that many cards left.
func (o Objective) Final(cards int) float64 {
	if o == Win {
		return float64(1 - min(cards, 1))
	}
	return float64(cards)
}

// Values holds the value of each action under some Objective, and NaN for an illegal one.
type Values [Actions]float64

// NoValues returns Values in which every action is illegal.
func NoValues() (v Values) {
	for a := range v {
		v[a] = math.NaN()
	}
	return v
}

// Best returns the best action, the lowest of equals. It returns Draw if no action has a value.
func (v Values) Best(o Objective) Action {
	best := Draw
	for a := Columns - 1; a >= 0; a-- {
		if !math.IsNaN(v[a]) && !o.Better(v[best], v[a]) {
			best = Action(a)
		}
	}
	return best
}

// Nullable returns the values as JSON shows them, with nil for an illegal action.
func (v Values) Nullable() []*float64 {
	out := make([]*float64, Actions)
	for a := range v {
		if !math.IsNaN(v[a]) {
			out[a] = &v[a]
		}
	}
	return out
}
