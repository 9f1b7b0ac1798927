package arena

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"testing"
	"time"
)

func nothingToReclaim() bool { return false }

func TestBlocksStayWithinTheLimitAndApart(t *testing.T) {
	const limit = 4 << 20
	budget := NewBudget(limit, nothingToReclaim)
	var wg sync.WaitGroup
	for worker := range 16 {
		wg.Go(func() {
			rng := rand.New(rand.NewPCG(uint64(worker), 0))
			for range 20 {
				requests := []Request{{Size: 64 * (1 + rng.Int64N(limit/128))}, {Size: 64 * (1 + rng.Int64N(limit/128)), Brief: true}}
				blocks, err := budget.Take(t.Context(), requests...)
				if held := budget.Held(); err != nil || held > limit {
					t.Errorf("error %v with %d bytes held", err, held)
					return
				}
				var ends []*byte
				for i, block := range blocks {
					data := Carve[byte](&Carver{Block: block}, requests[i].Size)
					ends = append(ends, &data[0], &data[len(data)-1])
				}
				for i, end := range ends {
					*end = byte(4*worker + i)
				}
				time.Sleep(10 * time.Microsecond)
				for i, end := range ends {
					if *end != byte(4*worker+i) {
						t.Error("two blocks share memory")
					}
				}
				budget.Give(blocks...)
			}
		})
	}
	wg.Wait()
}

func TestTakeReclaimsAndThenWaits(t *testing.T) {
	var kept []*Block
	var budget *Budget
	budget = NewBudget(1<<20, func() bool {
		some := kept != nil
		if some {
			budget.Give(kept...)
		}
		kept = nil
		return some
	})
	whole := Request{Size: 1 << 20}
	kept, _ = budget.TryTake(whole)
	if blocks, err := budget.TryTake(whole); blocks == nil || kept != nil {
		t.Fatalf("got no block, error %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, err := budget.Take(ctx, whole); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v from a spent budget", err)
	}
}
