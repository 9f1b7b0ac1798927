package env

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/internal/bad"
)

// DefaultMaxSteps is the step limit when Config gives none. A game has at most 52 legal moves, so
// only illegal actions reach it.
const DefaultMaxSteps = 256

// Config describes an environment. The zero value is the default of every field.
type Config struct {
	Rules       golf.Rules  `json:"rules"`
	Reward      Reward      `json:"reward"`
	Observation Observation `json:"observation"`
	Deals       Deals       `json:"deals"`
	// Autoreset applies to a Vector. A single Env never resets itself.
	Autoreset Autoreset `json:"autoreset"`
	// Strict makes an illegal action an error. Otherwise it is a flagged step that changes no card.
	Strict bool `json:"strict"`
	// MaxSteps truncates an episode after that many steps, illegal ones included.
	MaxSteps int32 `json:"max_steps"`
}

func (c Config) check() error {
	switch {
	case !c.Rules.Valid():
		return bad.Input("no rules have the number %d", uint8(c.Rules))
	case c.MaxSteps < 0:
		return bad.Input("a limit of %d steps: choose 1 to %d", c.MaxSteps, math.MaxInt32)
	}
	return cmp.Or(rewards.check(c.Reward), observations.check(c.Observation), streams.check(c.Deals), autoresets.check(c.Autoreset))
}

// A Reward says what a step pays.
type Reward uint8

const (
	// Removed pays 1 for each card that leaves the tableau.
	Removed Reward = iota
	// Left pays minus the cards left when the episode ends. A truncated episode pays too, so
	// that stalling with illegal actions does not pass for a perfect game.
	Left
	// Won pays 1 for clearing the tableau.
	Won
)

// Of returns the reward of a legal action that leaves that many cards, and perhaps ends the episode.
func (r Reward) Of(a golf.Action, cards int, ends bool) float32 {
	switch {
	case r == Removed && a != golf.Draw, r == Won && cards == 0:
		return 1
	case r == Left && ends:
		return float32(-cards)
	}
	return 0
}

// Deals names the stream that an environment draws its deals from.
type Deals uint8

// The streams of package deals.
const (
	Train Deals = iota
	Validation
	Scoring
)

func (d Deals) stream() deals.Stream {
	return [...]deals.Stream{deals.Train, deals.Validation, deals.Scoring}[d]
}

// An Autoreset says when a Vector deals the next game of an environment whose episode has ended.
type Autoreset uint8

const (
	// NextStep deals on the following step, which ignores its action and pays nothing.
	NextStep Autoreset = iota
	// SameStep deals at once, and reports the last position in the Batch's Final fields.
	SameStep
	// Disabled leaves a finished game as it is until the caller resets it.
	Disabled
)

// choices holds the names of a setting's values, in order.
type choices[T ~uint8] struct {
	setting string
	names   []string
}

var (
	rewards      = choices[Reward]{"reward", []string{"removed", "left", "win"}}
	observations = choices[Observation]{"observation", []string{"compact", "one-hot"}}
	streams      = choices[Deals]{"deal stream", []string{"train", "validation", "scoring"}}
	autoresets   = choices[Autoreset]{"autoreset mode", []string{"next-step", "same-step", "disabled"}}
)

func (c choices[T]) name(value T) string {
	if int(value) >= len(c.names) {
		return strconv.Itoa(int(value))
	}
	return c.names[value]
}

func (c choices[T]) check(value T) error { return c.parse(&value, c.name(value)) }

func (c choices[T]) parse(value *T, name string) error {
	i := slices.Index(c.names, strings.ToLower(name))
	if i < 0 {
		return bad.Input("unknown %s %q: choose %s", c.setting, name, strings.Join(c.names, ", "))
	}
	*value = T(i)
	return nil
}

func (r Reward) String() string      { return rewards.name(r) }
func (o Observation) String() string { return observations.name(o) }
func (d Deals) String() string       { return streams.name(d) }
func (a Autoreset) String() string   { return autoresets.name(a) }

// MarshalText writes the reward's name.
func (r Reward) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads "removed", "left" or "win".
func (r *Reward) UnmarshalText(text []byte) error { return rewards.parse(r, string(text)) }

// MarshalText writes the observation's name.
func (o Observation) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText reads "compact" or "one-hot".
func (o *Observation) UnmarshalText(text []byte) error { return observations.parse(o, string(text)) }

// MarshalText writes the stream's name.
func (d Deals) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads "train", "validation" or "scoring".
func (d *Deals) UnmarshalText(text []byte) error { return streams.parse(d, string(text)) }

// MarshalText writes the mode's name.
func (a Autoreset) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads "next-step", "same-step" or "disabled".
func (a *Autoreset) UnmarshalText(text []byte) error { return autoresets.parse(a, string(text)) }
