package models

import (
	"github.com/golfgym/golfgym/env"
	"github.com/golfgym/golfgym/env/golf"
)

// A network reads a position as slots: the compact observation, and then the stock's size.
const (
	SizeSlot = env.CompactSize
	// SlotValues is one more than the largest value of any slot.
	SlotValues = golf.MaxStock + 1
)

type slots [SizeSlot + 1]uint8

func (s *slots) read(v *golf.View) {
	env.Compact.Encode(s[:], v)
	s[SizeSlot] = uint8(v.Stock())
}

// A Lookup chooses a row of a layer's table by the value of one slot.
type Lookup struct {
	Slot int
	Row  [SlotValues]int32
}

// Features is what an input layer reads: each node sums the table rows that its lookups choose.
type Features struct {
	// Lookups has a list for each place of a node, all of one length. A card's place is its slot.
	Lookups [][]Lookup
	// Size is the number of rows in the table.
	Size int
}

// add gives every node one more lookup, into that many new rows of the table.
func (f *Features) add(rows int, slot func(place int) int, row func(place, value int) int) {
	for place := range f.Lookups {
		l := Lookup{Slot: slot(place)}
		for value := range l.Row {
			l.Row[value] = int32(f.Size + min(row(place, value), rows-1))
		}
		f.Lookups[place] = append(f.Lookups[place], l)
	}
	f.Size += rows
}

func always(slot int) func(int) int { return func(int) int { return slot } }
func itself(_, value int) int       { return value }

// cardFeatures is a card's depth. Its rank reaches it from the rank's node.
func cardFeatures() *Features {
	f := &Features{Lookups: make([][]Lookup, golf.TableauCards)}
	f.add(golf.ColumnCards, always(0), func(place, _ int) int { return place / golf.Columns })
	return f
}

// rankFeatures is the stock's size and its counts at and beside a rank; for a policy, where the
// waste is; and which rank it is, except under wrap, where all ranks are alike.
func rankFeatures(rules golf.Rules, kind Kind) *Features {
	f := &Features{Lookups: make([][]Lookup, golf.Ranks)}
	f.add(SlotValues, always(SizeSlot), itself)
	wraps := rules.Base() == golf.Wrap
	for _, step := range []int{-1, 0, 1} {
		const none = golf.Suits + 1
		f.add(none+1, func(place int) int { return env.StockSlot + (place+step+golf.Ranks)%golf.Ranks },
			func(place, count int) int {
				if !wraps && (place+step < 0 || place+step >= golf.Ranks) {
					return none
				}
				return count
			})
	}
	f.add(golf.Ranks, always(0), func(place, _ int) int {
		if wraps {
			return 0
		}
		return place
	})
	if kind == Policy {
		f.add(golf.Ranks+1, always(env.WasteSlot), func(place, waste int) int {
			distance := (place + 1 - waste + 2*golf.Ranks) % golf.Ranks
			beside := distance == 1 || distance == golf.Ranks-1
			if waste == 0 || beside && !rules.Follows(golf.Rank(waste), golf.Ace+golf.Rank(place)) {
				return golf.Ranks
			}
			return distance
		})
	}
	return f
}

// oneHotFeatures is the one-hot observation: a table row for each value of each slot.
func oneHotFeatures() *Features {
	f := &Features{Lookups: make([][]Lookup, 1)}
	for slot, high := range env.Compact.High() {
		f.add(int(high)+1, always(slot), itself)
	}
	return f
}
