package exact

import (
	"math"
	"math/bits"
)

//go:generate go run -C ../../internal/simd/gen . -family exact -pkg exact -out ../../../agents/exact/kernels_amd64.s -stubs ../../../agents/exact/stubs_amd64.go

const (
	vectorBytes = 2 * lanes
	// ownValues is where the current tableau's values start in a job's space.
	ownValues = 1
	// positionScale turns a number of vectors into a position, which x86 can scale on to bytes.
	positionScale = vectorBytes / 8
)

// The generated kernels read the next five types as arrays of uint32.

// A shifted is the current reach set after a draw: word i is word i+back, moved down by shift
// bits, within the set that starts at room.
type shifted struct{ back, shift, room uint32 }

// A step writes a reach set as the union of two others and two draws.
type step struct {
	to    uint32
	plain [2]uint32
	draws [2]shifted
}

// operands are the starts of three runs of vectors, of which the least counts. The first is
// ownValues, unless the player may not draw.
type operands [3]uint32

// A term is the draw of one rank.
type term struct {
	back, shift uint32
	from        operands
}

// A handover writes the value of a play, for each vector of the set of the tableau that makes it.
type handover struct {
	to, set uint32
	from    operands
}

// A job is what the value kernels work on.
type job struct {
	*lattice
	space []vector
	// positions has, in its second half, each vector's place among those of the current set. It is 0
	// for the others, which only lanes that nothing reaches depend on.
	positions []uint16
	terms     [maxTerms]term
}

// kernels are the inner loops. Every level computes the same bits in every reachable lane.
type kernels struct {
	// reach writes the union of the sources to the start of space, marks its words that are not
	// zero in set, and runs the steps. It returns the number of those words, and a bit for each step
	// whose result is not empty.
	reach func(space, room []uint32, words int, sources []uint32, steps []step, set []uint64) (size int, made uint32)
	// lower sets each lane of to to the lesser of the two.
	lower func(to, from []vector)
	// draw computes the current tableau's values and positions. end is its value with no stock.
	draw func(j *job, set []uint64, end int16)
	// handOver runs handovers, whose sets are setWords long.
	handOver func(j *job, sets []uint64, setWords int, handovers []handover)
	// visit is one node of a Peeker's sweep.
	visit func(s *sweeper, v *visit) (first int)
}

var plainKernels = &kernels{reachPlain, lowerPlain, drawPlain, handOverPlain, visitPlain}

func reachPlain(space, room []uint32, words int, sources []uint32, steps []step, set []uint64) (size int, made uint32) {
	own := space[:words]
	copy(own, space[sources[0]:])
	for _, source := range sources[1:] {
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
	for k, s := range steps {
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

func lowerPlain(to, from []vector) {
	for k := range to {
		a, b := &to[k], &from[k]
		for lane := range a {
			a[lane] = min(a[lane], b[lane])
		}
	}
}

func (j *job) operands(from *operands, position uint16) (x, y, z *vector) {
	k := uint32(position / positionScale)
	return &j.space[from[0]+k], &j.space[from[1]+k], &j.space[from[2]+k]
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
			row := j.row(index)
			var sums [lanes]int32
			for i := range 2 * j.pairs {
				t := &j.terms[i]
				if j.digits[i].count == 0 {
					continue
				}
				x, y, z := j.operands(&t.from, j.positions[middle+index-int(t.back)])
				weights := (*[2]vector)(row[i&^1:])
				for lane := int(t.shift); lane < lanes; lane++ {
					half, word := widened(lane)
					from := (lane - int(t.shift)) & (lanes - 1)
					sums[lane] += int32(weights[half][(word+i&1)&(lanes-1)]) * int32(min(x[from], y[from], z[from]))
				}
			}
			to, inverses := &j.space[ownValues+k], (*[2]vector)(row[2*j.pairs:])
			for lane, sum := range sums {
				half, word := widened(lane)
				inverse := math.Float32frombits(uint32(uint16(inverses[half][word])) | uint32(inverses[half][word+1])<<16)
				to[lane] = int16(int32(math.RoundToEven(float64(float32(sum) * inverse))))
			}
		}
	}
}

func handOverPlain(j *job, sets []uint64, setWords int, handovers []handover) {
	positions := j.positions[len(j.positions)/2:]
	for _, h := range handovers {
		for w, rest := range sets[h.set:][:setWords] {
			for ; rest != 0; rest &= rest - 1 {
				x, y, z := j.operands(&h.from, positions[64*w+bits.TrailingZeros64(rest)])
				to := &j.space[h.to]
				for lane := range to {
					to[lane] = min(x[lane], y[lane], z[lane])
				}
				h.to++
			}
		}
	}
}
