package exact

import (
	"testing"

	"github.com/golfgym/golfgym/env/golf"
)

func TestPackingChangesNoValueInAGame(t *testing.T) {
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

func TestPackingFitsADealInLessMemory(t *testing.T) {
	const memory = 64 << 20
	position, tight := deal(t, "pysol:1", "standard"), NewPool(memory)
	want := mustSolve(t, NewPool(0), position.View(), golf.FewestCards, Options{Once: true})
	if got := mustSolve(t, tight, position.View(), golf.FewestCards, Options{Once: true}); distance(got, want) != 0 {
		t.Errorf("got %v, want %v", got, want)
	}
	tight.packFrom = memory
	if _, err := tight.Values(t.Context(), *position.View(), golf.FewestCards); err == nil {
		t.Error("the deal fits without packing")
	}
}
