package golf

import (
	"strings"

	"github.com/golfgym/golfgym/internal/bad"
)

// Rules is one rule set, joined by | with any modifiers. The zero value is Standard.
type Rules uint8

// The rule sets.
const (
	Standard Rules = iota // nothing plays on a king
	Queens                // a queen plays on a king
	Wrap                  // kings and aces play on each other too
)

// The modifiers.
const (
	NoStarter Rules = 4 << iota // the waste starts empty and the stock has 17 cards
	MustPlay                    // a draw is legal only when nothing plays
)

var (
	ruleSetNames = [4][]string{
		Standard: {"standard", "dead-king"},
		Queens:   {"queens", "queens-on-kings"},
		Wrap:     {"wrap", "relaxed", "putt-putt"},
		3:        {"invalid"},
	}
	modifiers = []struct {
		name string
		bit  Rules
	}{{"no-starter", NoStarter}, {"must-play", MustPlay}}
)

// RuleSets lists the rule sets.
func RuleSets() []Rules { return []Rules{Standard, Queens, Wrap} }

// ParseRules reads a rule set and its modifiers, as in "standard+no-starter", in any letter case.
func ParseRules(text string) (Rules, error) {
	parts := strings.Split(strings.ToLower(text), "+")
	rules, ok := ruleSetNamed(strings.TrimSpace(parts[0]))
	if !ok {
		return 0, bad.Input("unknown rule set %q: choose standard, queens or wrap, optionally with +no-starter or +must-play", parts[0])
	}
	for _, part := range parts[1:] {
		bit, ok := modifierNamed(strings.TrimSpace(part))
		if !ok {
			return 0, bad.Input("unknown rule modifier %q: choose no-starter or must-play", part)
		}
		rules |= bit
	}
	return rules, nil
}

func ruleSetNamed(name string) (Rules, bool) {
	for _, rules := range RuleSets() {
		for _, known := range ruleSetNames[rules] {
			if name == known {
				return rules, true
			}
		}
	}
	return 0, false
}

func modifierNamed(name string) (Rules, bool) {
	for _, m := range modifiers {
		if name == m.name {
			return m.bit, true
		}
	}
	return 0, false
}

func (r Rules) String() string {
	name := ruleSetNames[r.Base()][0]
	for _, m := range modifiers {
		if r.Has(m.bit) {
			name += "+" + m.name
		}
	}
	return name
}

// MarshalText writes the rules' name.
func (r Rules) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads what ParseRules reads.
func (r *Rules) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRules(string(text))
	return err
}

// Valid reports whether r is a rule set with known modifiers.
func (r Rules) Valid() bool { return r&^(NoStarter|MustPlay) <= Wrap }

// Base returns the rule set without its modifiers.
func (r Rules) Base() Rules { return r & 3 }

// Has reports whether the modifier is on.
func (r Rules) Has(modifier Rules) bool { return r&modifier != 0 }

// Followers returns the ranks that play on the waste: one lower and one higher, each NoRank where
// the rules allow none.
func (r Rules) Followers(waste Rank) (lower, higher Rank) {
	switch {
	case waste == NoRank || waste > King || waste == King && r.Base() == Standard:
		return NoRank, NoRank
	case r.Base() == Wrap:
		return (waste+Ranks-2)%Ranks + 1, waste%Ranks + 1
	default:
		return waste - 1, (waste + 1) % (King + 1)
	}
}

// Follows reports whether a card of that rank plays on the waste.
func (r Rules) Follows(waste, card Rank) bool {
	lower, higher := r.Followers(waste)
	return card != NoRank && (card == lower || card == higher)
}
