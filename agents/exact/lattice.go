package exact

import (
	"cmp"
	"math"
	"slices"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/arena"
)

const (
	lanes     = 32 // multisets in a vector of values, and in a word of a reach set
	laneRanks = 5  // the most ranks whose counts can vary within a vector
	maxTerms  = 14 // the thirteen ranks, in pairs
	chunk     = 16 // reach sets are padded to a multiple of this many words
)

// A vector holds one value for each of 32 multisets.
type vector [lanes]int16

// A digit says where the count of one rank goes in a multiset's place: each card of the rank adds
// back to its vector and shift to its lane.
type digit struct {
	rank               golf.Rank
	count, back, shift int
}

// A lattice places the sub-multisets of a stock in vectors.
//
// A few ranks count in mixed radix across the lanes, and the others across the vectors. A card of
// a lane rank also moves the multiset one vector on. That skew is what makes a solve fast: every
// draw leads to an earlier vector, so all lanes of a vector are computed at once, in one round.
type lattice struct {
	// digits has the lane ranks, padded to laneRanks, then the others by increasing back.
	digits  [maxTerms]digit
	byRank  [golf.King + 1]digit
	pairs   int // of digits in use
	vectors int
	words   int // in a reach set: vectors, padded

	// room has a reach set for each rank, of the multisets that can take one more card of it. That
	// of NoRank is empty. After them comes the set of all multisets.
	room []uint32
	// weights has the lane permutations, then a row for each vector: see fill.
	weights []vector
}

func newLattice(root *golf.View) lattice {
	ranks := slices.Compact(root.AppendStock(make([]golf.Rank, 0, golf.MaxStock)))
	influence := influences(root, ranks)
	slices.SortStableFunc(ranks, func(a, b golf.Rank) int { return cmp.Compare(influence[a], influence[b]) })
	across := laneSubset(root, ranks, &influence)
	l, shift, back, skew := lattice{}, 1, 1, 0
	near, far := 0, laneRanks
	for i := range laneRanks {
		l.digits[i].back = 1
	}
	for i, r := range ranks {
		d := digit{rank: r, count: root.InStock(r)}
		if across>>i&1 != 0 {
			d.back, d.shift = 1, shift
			shift, skew = shift*(d.count+1), skew+d.count
			l.digits[near], near = d, near+1
		} else {
			d.back = back
			back *= d.count + 1
			l.digits[far], far = d, far+1
		}
		l.byRank[r] = d
	}
	l.pairs = (far + 1) / 2
	l.vectors = back + skew
	l.words = (l.vectors + chunk - 1) / chunk * chunk
	return l
}

// influences estimates, with a mean of 1 over the stock's ranks, how much a draw of each decides
// which tableaus are reached. The least influential go where a vector mixes the most multisets,
// which wastes the fewest lanes. The constants are fitted to that end, and change no value.
func influences(root *golf.View, ranks []golf.Rank) (influence [golf.King + 1]float64) {
	var demand, supply [golf.King + 1]float64 // a rank's tableau cards, and the cards that they play on
	for c := range golf.Columns {
		for depth, weight := 0, 1.0; depth < root.Height(c); depth, weight = depth+1, weight*0.7 {
			demand[root.At(c, depth)] += weight
		}
	}
	for r := golf.Ace; r <= golf.King; r++ {
		lower, higher := root.Rules().Followers(r)
		cards := float64(root.InStock(r)) + demand[r]/2
		supply[lower], supply[higher] = supply[lower]+cards, supply[higher]+cards
	}
	sum := 1e-9
	for _, r := range ranks {
		lower, higher := root.Rules().Followers(r)
		influence[r] = demand[lower]/(0.25+supply[lower]) + demand[higher]/(0.25+supply[higher])
		sum += influence[r]
	}
	for _, r := range ranks {
		influence[r] *= float64(len(ranks)) / sum
	}
	return influence
}

// laneSubset picks, as a bit set, ranks whose multisets fill many lanes and have little influence.
func laneSubset(root *golf.View, ranks []golf.Rank, influence *[golf.King + 1]float64) int {
	var best [lanes + 1]struct { // of the subsets with that many multisets
		ranks int
		gain  float64
	}
	best[1].gain = 1
	for i, r := range ranks {
		radix := root.InStock(r) + 1
		factor := math.Pow(float64(radix), 1-0.1*influence[r])
		for n := lanes / radix; n > 0; n-- {
			if to := &best[n*radix]; best[n].gain*factor > to.gain {
				to.ranks, to.gain = best[n].ranks|1<<i, best[n].gain*factor
			}
		}
	}
	top := best[1]
	for _, b := range best {
		if b.gain > top.gain {
			top = b
		}
	}
	return top.ranks
}

// place returns the vector and the lane of a view's stock, unless it is no part of the lattice.
func (l *lattice) place(v *golf.View) (index, lane int, ok bool) {
	for r := golf.Ace; r <= golf.King; r++ {
		n, d := v.InStock(r), &l.byRank[r]
		if n > d.count {
			return 0, 0, false
		}
		index, lane = index+n*d.back, lane+n*d.shift
	}
	return index, lane, true
}

// nearPairs is the number of pairs of digits that always lead to the vector just before.
const nearPairs = (laneRanks + 1) / 2

func (l *lattice) rowLen() int { return 2*l.pairs + 2 }

func (l *lattice) carve(c *arena.Carver) {
	l.room = arena.Carve[uint32](c, int64((golf.Ranks+2)*l.words))
	l.weights = arena.Carve[vector](c, int64(2*nearPairs+l.vectors*l.rowLen()))
}

func (l *lattice) all() []uint32 { return l.room[(golf.Ranks+1)*l.words:] }

// row returns the weights of one vector. Each pair of digits has two vectors, with the two ranks'
// counts side by side, and the last two have the bits of float32(1/cards).
func (l *lattice) row(index int) []vector {
	return l.weights[2*nearPairs+index*l.rowLen():][:l.rowLen()]
}

// widened returns where a lane's 32 bits are among two vectors, in the order that x86 unpacks them.
func widened(lane int) (half, word int) { return lane >> 2 & 1, lane&^7 | lane&3<<1 }

// fill computes room and weights.
func (l *lattice) fill() {
	clear(l.room)
	clear(l.weights[:2*nearPairs+l.rowLen()])
	for lane := range lanes {
		half, word := widened(lane)
		for i, d := range l.digits[:2*nearPairs] {
			l.weights[i&^1+half][word+i&1] = int16((lane-d.shift)&(lanes-1) + i&1*lanes)
			if d.shift != 0 {
				l.row(0)[i&^1+half][word+i&1] = int16(lane / d.shift % (d.count + 1))
			}
		}
	}
	for index := 1; index < l.vectors; index++ {
		copy(l.row(index), l.row(0))
	}
	var held [maxTerms]int
	digits, all := l.digits[:2*l.pairs], l.all()
	for index, lane, cards := 0, 0, 0; ; {
		row := l.row(index)
		half, word := widened(lane)
		all[index] |= 1 << lane
		inverse := inverseBits[cards]
		row[len(digits)+half][word], row[len(digits)+half][word+1] = int16(inverse), int16(inverse>>16)
		for i := range digits {
			row[i&^1+half][word+i&1] = int16(held[i])
			if held[i] < digits[i].count {
				l.room[int(digits[i].rank)*l.words+index] |= 1 << lane
			}
		}
		i := 0
		for ; i < len(digits) && held[i] == digits[i].count; i++ {
			d := &digits[i]
			index, lane, cards, held[i] = index-d.count*d.back, lane-d.count*d.shift, cards-d.count, 0
		}
		if i == len(digits) {
			return
		}
		index, lane, cards = index+digits[i].back, lane+digits[i].shift, cards+1
		held[i]++
	}
}
