package cores

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A Grid is a job of rows that each take the same number of steps, in order. A step also comes after
// the same step of every row that its row follows, so rows overlap as in a pipeline.
type Grid struct {
	Rows, Steps int
	// Window is the most rows in progress: a row starts once all that are Window or more before it
	// have ended. With 1, the caller does every row, each in one call.
	Window  int
	Follows func(row, earlier int) bool
	// Work does the steps of a row from first to end-1. A row has one seat from its start to its end,
	// which is below Window, and which no other row has meanwhile.
	Work func(seat, row, first, end int) error
}

// Run does the job on the calling goroutine, which has called Occupy, and on cores that are spare.
// It gives those back when other work needs them. No work goes on once it has returned, and a panic
// in Work is a panic of the caller. Work must look at the context itself if Window is 1.
func (g Grid) Run(ctx context.Context) error {
	if g.Window == 1 {
		for row := range g.Rows {
			if err := g.Work(0, row, 0, g.Steps); err != nil {
				return err
			}
		}
		return nil
	}
	t := &team{Grid: g, share: claimOf(ctx).share, machine: runtime.GOMAXPROCS(0), rows: make([]progress, g.Rows)}
	t.changed.L = &t.mu
	for seat := range g.Window {
		t.seats = append(t.seats, g.Window-1-seat)
	}
	t.work(ctx, false)
	t.ended.Wait()
	if t.panicked != nil {
		panic(t.panicked)
	}
	return t.err
}

type progress struct {
	seat, done int
	running    bool
}

// A team is the goroutines of one Run.
type team struct {
	Grid
	share   *share
	machine int
	ended   sync.WaitGroup
	steps   atomic.Int64 // that have ended; it changes under mu

	mu       sync.Mutex
	changed  sync.Cond
	rows     []progress
	oldest   int   // the first row that has not ended
	seats    []int // the free ones
	helpers  int
	err      error
	panicked any
}

// work takes steps until the job is over, or a helper's core is needed elsewhere.
func (t *team) work(ctx context.Context, helper bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.changed.Broadcast()
	for row := 0; t.oldest < t.Rows && t.err == nil && t.panicked == nil; {
		spare := t.share.spare(t.machine)
		if helper && spare < 0 {
			break
		}
		// Staying with a row, and then with the next, keeps their memory in this core's caches.
		if !t.ready(row) {
			row = t.firstReady()
		}
		if row == t.Rows {
			t.wait()
			continue
		}
		p := &t.rows[row]
		if p.running = true; p.done == 0 {
			p.seat, t.seats = t.seats[len(t.seats)-1], t.seats[:len(t.seats)-1]
		}
		if t.firstReady() < t.Rows {
			t.changed.Signal()
			if spare > 0 && t.helpers < t.Window-1 {
				t.hire(ctx)
			}
		}
		t.step(ctx, row)
		if p.running, p.done = false, p.done+1; p.done == t.Steps {
			t.seats = append(t.seats, p.seat)
		}
		for t.oldest < t.Rows && t.rows[t.oldest].done == t.Steps {
			t.oldest++
		}
		t.steps.Add(1)
		if p.done == t.Steps {
			row++
		}
	}
	if helper {
		t.helpers--
		t.share.add(-1)
	}
}

// spinTime is about what it costs to sleep and be woken.
const spinTime = 50 * time.Microsecond

// wait returns when a step may have become ready, or the job may be over.
func (t *team) wait() {
	seen := t.steps.Load()
	t.mu.Unlock()
	for start := time.Now(); t.steps.Load() == seen && time.Since(start) < spinTime; {
		continue
	}
	if t.mu.Lock(); t.steps.Load() == seen {
		t.changed.Wait()
	}
}

func (t *team) hire(ctx context.Context) {
	t.helpers++
	t.share.add(1)
	t.ended.Go(func() { t.work(ctx, true) })
}

// step does a row's next step without the lock, and keeps the first error and the first panic.
// Taking the lock again also publishes the step's streaming stores, which have no fence of their own.
func (t *team) step(ctx context.Context, row int) {
	var err error
	p := t.rows[row]
	t.mu.Unlock()
	defer func() {
		cause := recover()
		if t.mu.Lock(); t.err == nil {
			t.err = err
		}
		if t.panicked == nil {
			t.panicked = cause
		}
	}()
	if err = ctx.Err(); err == nil {
		err = t.Work(p.seat, row, p.done, p.done+1)
	}
}

// ready reports whether the next step of a row can start.
func (t *team) ready(row int) bool {
	if row >= min(t.oldest+t.Window, t.Rows) || t.rows[row].running || t.rows[row].done == t.Steps {
		return false
	}
	for earlier := row - 1; earlier >= t.oldest; earlier-- {
		if t.rows[earlier].done <= t.rows[row].done && t.Follows(row, earlier) {
			return false
		}
	}
	return true
}

// firstReady returns Rows if no row is ready.
func (t *team) firstReady() int {
	for row := t.oldest; row < min(t.oldest+t.Window, t.Rows); row++ {
		if t.ready(row) {
			return row
		}
	}
	return t.Rows
}
