package models

import (
	"github.com/golfgym/golfgym/env"
	"github.com/golfgym/golfgym/env/golf"
)

// A network reads a position as slots: the compact observation, and then these two.
const (
	SizeSlot = env.CompactSize + iota // the stock's size
	ZeroSlot                          // always 0
	// SlotValues is one more than the largest value of any slot.
	SlotValues = golf.MaxStock + 1
)

type slots [ZeroSlot + 1]uint8

func (s *slots) read(v *golf.View) {
	env.Compact.Encode(s[:], v)
	s[SizeSlot] = uint8(v.Stock())
}

// A Lookup chooses a row of a layer's table by the values a and b of two slots: Rows[a+SlotValues*b].
type Lookup struct {
	A, B int
	Rows []int16
}

// NoRow is a Lookup's choice of no row at all.
const NoRow = -1

// Features is what an input layer reads: each node sums the table rows that its lookups choose.
type Features struct {
	// Lookups has a list for each place of a node, all of one length. A card's place is its slot.
	Lookups [][]Lookup
	// Size is the number of rows in the table.
	Size int
}

// newRows adds rows to the table, and returns the first.
func (f *Features) newRows(n int) int {
	f.Size += n
	return f.Size - n
}

// lookup returns a Lookup by two slots, of which the second holds a rank or is ZeroSlot.
func lookup(a, b int, row func(a, b int) int) Lookup {
	l := Lookup{a, b, make([]int16, SlotValues)}
	if b != ZeroSlot {
		l.Rows = make([]int16, SlotValues*(golf.Ranks+1))
	}
	for i := range l.Rows {
		l.Rows[i] = int16(row(i%SlotValues, i/SlotValues))
	}
	return l
}

// add gives every node one more lookup, by one slot, into that many new rows.
func (f *Features) add(rows int, slot func(place int) int, row func(place, value int) int) {
	first := f.newRows(rows)
	for place := range f.Lookups {
		f.Lookups[place] = append(f.Lookups[place], lookup(slot(place), ZeroSlot, func(value, _ int) int { return first + min(row(place, value), rows-1) }))
	}
}

func always(slot int) func(int) int { return func(int) int { return slot } }
func itself(_, value int) int       { return value }

// cardFeatures is a card's depth, and how far its rank is from that of each other card in its
// column: which is what makes a column a ready run, or buries a card that this one needs. Its own
// rank reaches it from the rank's node.
func cardFeatures(rules golf.Rules) *Features {
	f := &Features{Lookups: make([][]Lookup, golf.TableauCards)}
	f.add(golf.ColumnCards, always(ZeroSlot), func(place, _ int) int { return place / golf.Columns })
	const near = 3 // larger distances are all alike
	for offset := 1 - golf.ColumnCards; offset < golf.ColumnCards; offset++ {
		if offset == 0 {
			continue
		}
		far := f.newRows(2*near+2) + 2*near + 1
		l := lookup(0, 0, func(own, other int) int {
			distance := other - own
			if rules.Base() == golf.Wrap {
				distance = (distance+2*golf.Ranks+golf.Ranks/2)%golf.Ranks - golf.Ranks/2
			}
			switch {
			case other == 0:
				return NoRow
			case distance < -near || distance > near:
				return far
			}
			return far - 1 - near + distance
		})
		for place := range f.Lookups {
			if l.A, l.B = place, place+offset*golf.Columns; l.B >= 0 && l.B < golf.TableauCards {
				f.Lookups[place] = append(f.Lookups[place], l)
			}
		}
	}
	return f
}

// rankFeatures is the stock's size and its counts at and beside a rank; which rank it is, except
// under wrap, where all ranks are alike; and for a policy, where the waste is.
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
	f.add(golf.Ranks, always(ZeroSlot), func(place, _ int) int {
		if wraps {
			return golf.Ranks / 2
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

// oneHotFeatures is the one-hot observation: a table row for each value above 0 of each slot, and
// one that is always on, as a bias.
func oneHotFeatures() *Features {
	f := &Features{Lookups: make([][]Lookup, 1)}
	for slot, high := range env.Compact.High() {
		first := f.newRows(int(high))
		f.Lookups[0] = append(f.Lookups[0], lookup(slot, ZeroSlot, func(value, _ int) int {
			if value == 0 || value > int(high) {
				return NoRow
			}
			return first + value - 1
		}))
	}
	f.add(1, always(ZeroSlot), itself)
	return f
}
