package sparse

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/golfgym/golfgym/internal/arena"
	"github.com/golfgym/golfgym/internal/cpu"
)

type vector [lanes]int16

func TestEveryLevelMovesTheChosenLanes(t *testing.T) {
	defer func() { level = cpu.Best(cpu.Wasm) }()
	for _, level = range cpu.Levels(cpu.Wasm) {
		rng := rand.New(rand.NewPCG(1, 2))
		for range 200 {
			set, masks := make([]uint64, 3), make([]uint32, 3*64)
			var vectors, want []vector
			var chosen []int16
			for i := range masks {
				masks[i] = []uint32{0, ^uint32(0), rng.Uint32(), rng.Uint32()}[rng.IntN(4)]
				if i > 0 && (i/64 == 1 || rng.IntN(2) == 0) {
					continue
				}
				var all, some vector
				for lane := range all {
					if all[lane] = int16(rng.Uint32()); masks[i]>>lane&1 != 0 {
						some[lane], chosen = all[lane], append(chosen, all[lane])
					}
				}
				set[i/64] |= 1 << (i % 64)
				vectors, want = append(vectors, all), append(want, some)
			}
			size, guard := Size(len(chosen)), vector{1, 2, 3}
			packed := append(make([]vector, size), guard)
			if got := Pack(packed, vectors, set, masks); got != size || packed[size] != guard {
				t.Fatalf("%v: packed %d vectors, want %d, and left %v after them", level, got, size, packed[size])
			}
			if got := Unpack(packed, vectors, set, masks); got != size || !slices.Equal(vectors, want) {
				t.Fatalf("%v: unpacked %d of %d vectors to %v, want %v", level, got, size, vectors, want)
			}
		}
	}
}

func TestStoreSharesChunksAndKeepsItsListsWhenFull(t *testing.T) {
	const bytes = 64 << 10
	blocks, err := arena.NewBudget(1<<20, nil).Take(t.Context(), arena.Request{Size: 2 * bytes})
	if err != nil {
		t.Fatal(err)
	}
	for _, length := range []int{16, 48, 256, 880} {
		s, rng, list := NewStore(length).NewCursor(), rand.New(rand.NewPCG(3, 4)), make([]uint32, length)
		s.Carve(&arena.Carver{Block: blocks[0]}, bytes)
		lists := map[uint32][]uint32{}
		for name, ok := s.Put(list); ok; name, ok = s.Put(list) {
			lists[name] = slices.Clone(list)
			list[rng.IntN(length)] = rng.Uint32()
		}
		// A list that differs in one mask adds one chunk to each level.
		if len(lists) < bytes/64/len(s.levels) {
			t.Errorf("%d lists of %d masks fit", len(lists), length)
		}
		for name, want := range lists {
			if got := s.Get(name); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
			if again, ok := s.Put(want); again != name || !ok {
				t.Fatalf("list %d is now %d, %v", name, again, ok)
			}
		}
	}
}
