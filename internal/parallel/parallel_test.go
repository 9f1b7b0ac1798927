package parallel

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

type state struct{ open *atomic.Int64 }

func (s state) Close() error {
	s.open.Add(-1)
	return nil
}

func TestResultsComeInOrderAndFewWait(t *testing.T) {
	for _, workers := range []int{1, 2, 7} {
		synctest.Test(t, func(t *testing.T) {
			var open, waiting atomic.Int64
			want := int64(10)
			err := Map(t.Context(), workers, 10, 1000,
				func() (state, error) { open.Add(1); return state{&open}, nil },
				func(_ context.Context, _ state, i int64) (int64, error) {
					if n := waiting.Add(1); n > int64(lead*workers) {
						t.Errorf("%d results wait for %d workers", n, workers)
					}
					if i%300 == 0 {
						time.Sleep(time.Hour)
					}
					return i * i, nil
				},
				func(i, square int64) error {
					if i != want || square != i*i {
						t.Errorf("emit(%d, %d), want job %d", i, square, want)
					}
					want++
					waiting.Add(-1)
					return nil
				})
			if err != nil || want != 1000 || open.Load() != 0 {
				t.Errorf("%d workers: error %v, stopped at %d, %d states left open", workers, err, want, open.Load())
			}
		})
	}
}

func TestTheEarliestFailureWinsAndCancelsLaterJobs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		emitted := 0
		err := Map(t.Context(), 8, 0, 100, nil,
			func(ctx context.Context, _ any, i int64) (int, error) {
				if i > 5 {
					<-ctx.Done()
				}
				time.Sleep(time.Duration(10-i) * time.Second)
				if i == 3 || i == 5 {
					return 0, fmt.Errorf("job %d", i)
				}
				return 0, ctx.Err()
			},
			func(int64, int) error { emitted++; return nil })
		if fmt.Sprint(err) != "job 3" || emitted != 3 {
			t.Errorf("error %v after %d results, want job 3 after 3", err, emitted)
		}
	})
}

func TestEveryOtherWayToStop(t *testing.T) {
	failure := errors.New("failure")
	work := func(context.Context, int, int64) (int, error) { return 0, nil }
	if err := Map(t.Context(), 3, 0, 1<<60, nil, work, func(int64, int) error { return failure }); !errors.Is(err, failure) {
		t.Errorf("emit failed: got %v", err)
	}
	if err := Map(t.Context(), 3, 0, 1<<60, func() (int, error) { return 0, failure }, work, nil); !errors.Is(err, failure) {
		t.Errorf("start failed: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := Map(ctx, 3, 0, 1<<60, nil, work, func(int64, int) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	cancel()
}
