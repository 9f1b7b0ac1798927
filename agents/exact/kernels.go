package exact

import "github.com/golfgym/golfgym/env/golf"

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
	shifted   [2][2]vector // where the plain kernel moves a pair of terms up their lanes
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
