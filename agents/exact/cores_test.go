package exact

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/cores"
)

// eagerPool returns a pool that shares even the smallest solve, among that many goroutines.
func eagerPool(t *testing.T, goroutines int) *Pool {
	t.Helper()
	before := runtime.GOMAXPROCS(goroutines)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
	pool := NewPool(256 << 20)
	pool.shareFrom = 0
	return pool
}

func TestCoresChangeNoValue(t *testing.T) {
	rng, alone := golf.NewRand("cores"), cores.Limit(t.Context(), 1)
	for i, rules := range append(allRules(), allRules()...) {
		pool, plain, objective := eagerPool(t, 2+i%5), NewPool(256<<20), golf.Objective(i/12)
		if i%5 < 2 {
			pool.packFrom = 0
		}
		stock, opts := 6+rng.IntN(8), Options{Work: int64(i%3/2) << 40}
		p := randomPosition(&rng, rules, 33-stock, stock)
		for first := true; !p.View().Over(); p.Apply(p.View().Legal().Pick(&rng)) {
			want, err := plain.Solve(alone, *p.View(), objective, opts)
			if got := mustSolve(t, pool, p.View(), objective, opts); err != nil || distance(got, want) != 0 {
				t.Fatalf("%v:\n%vgot %v\nwant %v, %v", rules, p.View(), got, want, err)
			}
			if a, b := pool.cache.entries[0], plain.cache.entries[0]; first && (a.work != b.work || a.total != b.total) {
				t.Fatalf("%v: work %d and %d vectors, want %d and %d", rules, a.work, a.total, b.work, b.total)
			}
			first = false
		}
	}
}

func TestSortingNodesChangesNoValue(t *testing.T) {
	rng, pool := golf.NewRand("order"), eagerPool(t, 3)
	for _, rules := range allRules() {
		p := randomPosition(&rng, rules, 24, 9)
		pl, l := newPlan(p.View(), pool.kernels, scope{}), lease{}
		if err := pool.explore(t.Context(), &l, pl, 128<<20); err != nil {
			t.Fatal(err)
		}
		var values [2]int16
		for i := range values {
			index, lane, _ := pl.place(p.View())
			s := &sweep{plan: pl, visit: func(n *node, all []vector) {
				if n.index == 0 {
					values[i] = all[index][lane]
				}
			}}
			if err := s.run(t.Context(), l.scratch, 1+2*i); err != nil {
				t.Fatal(err)
			}
			order := pl.order
			slices.Reverse(order[1+rng.IntN(4):])
			slices.Reverse(order[:])
			pl.setOrder(order)
			pl.sortNodes(l.scratch)
		}
		if pool.release(&l); values[0] != values[1] || values[0] == 0 {
			t.Errorf("%v: %v", rules, values)
		}
	}
}

func TestAPanicInASharedSolveReachesItsCaller(t *testing.T) {
	rng, pool := golf.NewRand("panic"), eagerPool(t, 4)
	p := randomPosition(&rng, golf.Wrap, 28, 9)
	for range 4 {
		func() {
			defer func() {
				if cause := recover(); cause != "a fault" || cores.Spare(t.Context()) != 4 {
					t.Errorf("recovered %v, with %d cores spare", cause, cores.Spare(t.Context()))
				}
			}()
			mustSolve(t, pool, p.View(), golf.Win, Options{Progress: func(float64) { panic("a fault") }})
		}()
	}
}

func TestWaitingForAnothersSolveFreesACore(t *testing.T) {
	rng, pool := golf.NewRand("waiting"), eagerPool(t, 4)
	p := randomPosition(&rng, golf.Wrap, 20, 6)
	synctest.Test(t, func(t *testing.T) {
		pool.solving.Store(rootKey{*p.View(), golf.FewestCards}, make(chan struct{}))
		ctx, cancel := context.WithCancel(t.Context())
		ctx, leave := cores.Occupy(ctx)
		defer leave()
		var err error
		go func() { _, err = pool.Values(ctx, *p.View(), golf.FewestCards) }()
		synctest.Wait()
		waiting := cores.Spare(ctx)
		cancel()
		if synctest.Wait(); waiting != 4 || cores.Spare(ctx) != 3 || !errors.Is(err, context.Canceled) {
			t.Errorf("%d cores are spare during the wait and %d after it, which ends with %v", waiting, cores.Spare(ctx), err)
		}
	})
}
