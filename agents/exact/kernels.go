package exact

import (
	"math"
	"math/bits"

	"github.com/golfgym/golfgym/env/golf"
)

//go:generate go run -C ../../internal/simd/gen . -family exact -pkg exact -out ../../../agents/exact/kernels_amd64.s -stubs ../../../agents/exact/stubs_amd64.go

const (
	vectorBytes = 2 * lanes
	// ownValues is where the current tableau's values start in a job's space.
	ownValues = 1
	// positionScale turns a number of vectors into a position, which x86 can scale on to bytes.
	positionScale = vectorBytes / 8
)

// The generated kernels read the types that hold only uint32s as arrays.

// A shifted is the current reach set after a draw: word i is word i+back, moved down by shift
// bits, within the set that starts at room.
type shifted struct{ back, shift, room uint32 }

// A step writes a reach set as the union of two others and two draws.
type step struct {
	to    uint32
	plain [2]uint32
	draws [2]shifted
}

// A reachJob is what the reach kernel works on.
type reachJob struct {
	layout *lattice
	// space has reach sets: the current tableau's, an empty one, the one that a table is for, and
	// those of the plays that have yet to arrive.
	space   []uint32
	sources [golf.Columns]uint32
	steps   [2 * golf.Columns]step
	ahead   [4]uint32 // sets that the next tableau may read; any number will do
}

// A merge writes the lesser of two runs of vectors.
type merge struct{ to, a, b uint32 }

// A term is the draw of one rank, and play the start of the values of the best play on it.
type term struct{ back, shift, play uint32 }

// A handover writes the value of a play, for each vector of the set of the tableau that makes it.
// play is the best play that can follow. If stream is not 0, the writes should bypass the caches.
type handover struct{ to, set, play, stream uint32 }

// A jobHeader has starts of runs of vectors. On a waste the player gets the lesser of stop and the
// play: stop is ownValues, or under MustPlay it is nothing. ahead is what the next node will read.
type jobHeader struct {
	stop, nothing uint32
	ahead         [3]uint32
}

// A job is what the value kernels work on.
type job struct {
	layout *lattice
	space  []vector
	// positions has, in its second half, each vector's place among those of the current set. It is 0
	// for the others, which only lanes that nothing reaches depend on.
	positions []uint16
	header    jobHeader
	terms     [2 * maxPairs]term
}

// kernels are the inner loops. Every level computes the same bits in every reachable lane.
type kernels struct {
	// reach writes the union of the sources to the start of space, marks its words that are not
	// zero in set, and runs the steps. It returns the number of those words, and a bit for each step
	// whose result is not empty.
	reach func(j *reachJob, sources, steps int, set []uint64) (size int, made uint32)
	// merge runs merges of that many vectors each.
	merge func(space []vector, merges []merge, size int)
	// draw computes the current tableau's values and positions. end is its value with no stock. A
	// mean is the exact sum times float32(1/cards), rounded to the nearest even.
	draw func(j *job, set []uint64, end int16)
	// handOver runs handovers, whose sets are setWords long, and leaves each to at its end.
	handOver func(j *job, sets []uint64, setWords int, handovers []handover)
	// visit is one node of a Peeker's sweep.
	visit func(s *sweeper, v *visit) (first int)
}

var plainKernels = &kernels{reachPlain, mergePlain, drawPlain, handOverPlain, visitPlain}

func reachPlain(j *reachJob, sources, steps int, set []uint64) (size int, made uint32) {
	space, room, words := j.space, j.layout.room, j.layout.words
	own := space[:words]
	copy(own, space[j.sources[0]:])
	for _, source := range j.sources[1:sources] {
		for i, word := range space[source:][:words] {
			own[i] |= word
		}
	}
	clear(set)
	for i, word := range own {
		if word != 0 {
			set[i/64] |= 1 << (i % 64)
			size++
		}
	}
	for k, s := range j.steps[:steps] {
		x, y := s.draws[0], s.draws[1]
		to, a, b := space[s.to:][:words], space[s.plain[0]:][:words], space[s.plain[1]:][:words]
		xs, ys, xRoom, yRoom := space[x.back:][:words], space[y.back:][:words], room[x.room:][:words], room[y.room:][:words]
		var some uint32
		for i := range to {
			to[i] = a[i] | b[i] | xs[i]>>(x.shift&31)&xRoom[i] | ys[i]>>(y.shift&31)&yRoom[i]
			some |= to[i]
		}
		made |= min(some, 1) << k
	}
	return size, made
}

func mergePlain(space []vector, merges []merge, size int) {
	for _, m := range merges {
		for k := range uint32(size) {
			space[m.to+k].least(&space[m.a+k], &space[m.b+k])
		}
	}
}

func (v *vector) least(a, b *vector) {
	for lane := range v {
		v[lane] = min(a[lane], b[lane])
	}
}

func (j *job) choices(play uint32, position uint16) (x, y *vector) {
	k := uint32(position / positionScale)
	return &j.space[j.header.stop+k], &j.space[play+k]
}

func drawPlain(j *job, set []uint64, end int16) {
	middle := len(j.positions) / 2
	clear(j.positions[middle:])
	j.space[ownValues][0] = end
	k := 0
	for w, rest := range set {
		for ; rest != 0; rest, k = rest&(rest-1), k+1 {
			index := 64*w + bits.TrailingZeros64(rest)
			if index == 0 {
				continue
			}
			j.positions[middle+index] = uint16(k * positionScale)
			j.mean(&j.space[ownValues+k], index, j.positions[:middle+index+1])
		}
	}
}

// mean computes one vector, given the positions up to its own.
func (j *job) mean(to *vector, index int, positions []uint16) {
	var sums, cards [lanes]int32
	for i, d := range j.layout.digits[:2*j.layout.pairs] {
		if d.count == 0 {
			continue
		}
		x, y := j.choices(j.terms[i].play, positions[len(positions)-1-d.back])
		weights := &j.layout.weights[j.layout.rowOf[index][i/2]/rowScale]
		for lane := d.shift; lane < lanes; lane++ {
			weight, from := int32(*weights.at(lane, i&1)), (lane-d.shift)&(lanes-1)
			sums[lane] += weight * int32(min(x[from], y[from]))
			cards[lane] += weight
		}
	}
	for lane, sum := range sums {
		to[lane] = int16(math.RoundToEven(float64(float32(sum) * (1 / float32(max(cards[lane], 1))))))
	}
}

func handOverPlain(j *job, sets []uint64, setWords int, handovers []handover) {
	positions := j.positions[len(j.positions)/2:]
	for i := range handovers {
		h := &handovers[i]
		for w, rest := range sets[h.set:][:setWords] {
			for ; rest != 0; rest &= rest - 1 {
				j.space[h.to].least(j.choices(h.play, positions[64*w+bits.TrailingZeros64(rest)]))
				h.to++
			}
		}
	}
}
