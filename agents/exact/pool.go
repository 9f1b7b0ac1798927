package exact

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/arena"
	"github.com/golfgym/golfgym/internal/cores"
	"github.com/golfgym/golfgym/internal/cpu"
)

// ErrTooMuchWork is returned for a position that is over Options.Work.
var ErrTooMuchWork = errors.New("the position is over the limit of work")

// unknownMemory is the default budget where the machine's memory is unknown.
const unknownMemory = 512 << 20

// A Pool solves positions with the stock's order hidden. Its solves share one memory budget, and
// wait their turn when it is spent. It keeps recent tables, which answer for every position that
// can follow their root. It is safe for concurrent use.
type Pool struct {
	memory    int64
	budget    *arena.Budget
	kernels   kernels
	packFrom  int64 // a queue of more bytes is packed
	shareFrom int64 // a pass over fewer vectors uses one core
	cache     cache
	// Every solve leaves a small table, and a root that is asked about often gets a large one.
	small, large class

	solving sync.Map // by rootKey, a channel that is closed when that solve ends
}

type rootKey struct {
	view      golf.View
	objective golf.Objective
}

// NewPool returns a pool that uses at most that many bytes, and takes them only as it needs them.
// With 0 it uses half of the memory that the machine, its container and ulimit allow, and gives up
// some speed to keep each solve near 1 GiB.
func NewPool(memoryBytes int64) *Pool {
	solves := int64(runtime.GOMAXPROCS(0)) // at once
	unpacked := max(packFrom, memoryBytes/2/solves)
	if memoryBytes <= 0 {
		memoryBytes = defaultMemory()
	}
	p := &Pool{memory: memoryBytes, kernels: kernels(cpu.Best(cpu.Wasm)), packFrom: min(memoryBytes/2, unpacked), shareFrom: shareFrom}
	share := memoryBytes / 2 / solves
	p.small = class{0, min(share/4, 64<<20) / vectorBytes, int(min(16*solves, 256)), min(share/4, 128<<20) * solves}
	p.large = class{p.small.maxKept + 1, min(share, 4<<30) / vectorBytes, int(solves), share * solves}
	p.budget = arena.NewBudget(memoryBytes, func() bool { return p.evict(class{maxKept: math.MaxInt64}, 0) })
	return p
}

// Options adjust one call of Solve. None of them changes a value.
type Options struct {
	// Work, if it is not 0, refuses with ErrTooMuchWork a position that costs more. The work of a
	// position depends on it alone, and no move raises it: it is the states that can follow, plus
	// 400 for each tableau among them.
	Work int64
	// Once says that no position after this one will be asked about, so no table is kept.
	Once bool
	// Progress is called now and then during a long solve, with the share that is done. Its calls
	// never overlap, but may come from different goroutines.
	Progress func(done float64)
}

// Values returns the value of each action under best play: the expected cards left, or the chance
// to win. An illegal action has NaN.
//
// It fails if ctx ends, or if the solve needs more memory than the whole pool has, which matches
// golf.ErrBadInput.
func (p *Pool) Values(ctx context.Context, view golf.View, objective golf.Objective) (golf.Values, error) {
	return p.Solve(ctx, view, objective, Options{})
}

var queries = sync.Pool{New: func() any { return new(query) }}

// Solve is Values with options.
func (p *Pool) Solve(ctx context.Context, view golf.View, objective golf.Objective, opts Options) (golf.Values, error) {
	if view.Over() {
		return golf.NoValues(), nil
	}
	if opts.Work < 0 {
		return golf.Values{}, ErrTooMuchWork
	}
	q := queries.Get().(*query)
	defer queries.Put(q)
	q.reset(&view, objective)
	if view.Stock() == 0 {
		return q.values(func(end *golf.View) int16 { return final(objective, end.Cards()) }), nil
	}
	for {
		values, within, found := p.cache.lookUp(q, opts.Work)
		switch {
		case within:
			return values, nil
		case found:
			return values, p.checkWork(ctx, &view, opts.Work)
		case opts.Once:
			values, _, err := p.solve(ctx, q, scope{limit: opts.Work}, p.small, opts.Progress)
			return values, err
		}
		// Workers that play orders of one deal ask about it together. One solves it for all.
		key, mine := rootKey{view, objective}, make(chan struct{})
		done, taken := p.solving.LoadOrStore(key, mine)
		if !taken {
			defer close(mine)
			defer p.solving.Delete(key)
			return p.solveAndKeep(ctx, q, opts)
		}
		resume := cores.Vacate(ctx)
		select {
		case <-done.(chan struct{}):
		case <-ctx.Done():
		}
		if resume(); ctx.Err() != nil {
			return golf.Values{}, ctx.Err()
		}
	}
}

// Fresh memory costs more than solving again, and a position costs a fraction of the one a draw
// before. So a table is whole only from wholeStock cards down, and else has the next few turns.
const (
	wholeStock = 12
	nearDraws  = 2
)

func (p *Pool) solveAndKeep(ctx context.Context, q *query, opts Options) (golf.Values, error) {
	s := scope{limit: opts.Work, keptDraws: nearDraws, maxKept: p.small.maxKept}
	if q.view.Stock() <= wholeStock {
		s.keptDraws = golf.MaxStock
	}
	values, vectors, err := p.solve(ctx, q, s, p.small, opts.Progress)
	if err != nil || opts.Work != 0 { // under a limit, no call may take longer than its own position
		return values, err
	}
	if root, due := p.cache.charge(q, vectors, p.large.maxKept); due {
		q.reset(&root, q.objective)
		// The table only saves time later, so a failure to make it is not this call's.
		_, _, _ = p.solve(ctx, q, scope{keptDraws: golf.MaxStock, maxKept: p.large.maxKept}, p.large, nil)
	}
	return values, nil
}

// evict drops a table of a class that lacks room for that many more bytes.
func (p *Pool) evict(c class, bytes int64) bool {
	t := p.cache.evict(c, bytes)
	if t != nil {
		p.release(&t.held)
	}
	return t != nil
}
