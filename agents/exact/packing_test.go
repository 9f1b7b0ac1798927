package exact

import (
	"testing"
	"unsafe"

	"github.com/golfgym/golfgym/env/golf"
)

func TestPackingChangesNoValue(t *testing.T) {
	rng, plain := golf.NewRand("packing"), NewPool(256<<20)
	for i, rules := range append(allRules(), allRules()...) {
		packing, objective := NewPool(256<<20), golf.Objective(i/12)
		packing.packFrom = 0
		stock := 5 + rng.IntN(12)
		for p := randomPosition(&rng, rules, 32-stock, stock); !p.View().Over(); p.Apply(p.View().Legal().Pick(&rng)) {
			got, want := mustSolve(t, packing, p.View(), objective, Options{}), mustSolve(t, plain, p.View(), objective, Options{})
			if distance(got, want) != 0 {
				t.Fatalf("%v:\n%vgot %v\nwant %v", rules, p.View(), got, want)
			}
		}
	}
}

func TestPackingHalvesADealsLongestQueue(t *testing.T) {
	position := deal(t, "pysol:1", "standard")
	var peaks [2]int64
	for i, from := range []int64{packFrom, 0} {
		pool, l := NewPool(0), lease{}
		pool.packFrom = from
		pl := newPlan(position.View(), pool.kernels, scope{})
		if _, err := pool.prepare(t.Context(), &l, pl); err != nil {
			t.Fatal(err)
		}
		peaks[i] = pl.peaks[pl.order[0]]
		pool.release(&l)
	}
	if peaks[1] > peaks[0]/2 {
		t.Errorf("%d vectors packed, and %d not", peaks[1], peaks[0])
	}
}

// AVX-512 faults on a store that is not aligned, which other processors would let pass.
func TestPackedVectorsAreAligned(t *testing.T) {
	rng, pool := golf.NewRand("aligned"), NewPool(64<<20)
	pool.packFrom = 0
	for range 16 {
		p, l := randomPosition(&rng, golf.Wrap, 16, 7), lease{}
		pl := newPlan(p.View(), pool.kernels, scope{})
		if _, err := pool.prepare(t.Context(), &l, pl); err != nil {
			t.Fatal(err)
		}
		var offset uintptr
		s := &sweep{plan: pl, visit: func(_ *node, values []vector) { offset |= uintptr(unsafe.Pointer(&values[0])) % vectorBytes }}
		if err := s.run(t.Context(), l.scratch, 1); err != nil || offset != 0 {
			t.Fatalf("the vectors are %d bytes off, with error %v", offset, err)
		}
		pool.release(&l)
	}
}
