package exact

import (
	"context"
	"sync"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/arena"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/cores"
	"github.com/golfgym/golfgym/internal/packed"
)

const (
	// shareFrom is the vectors, a few milliseconds' worth, from which a pass uses spare cores.
	shareFrom = 1 << 16
	// A sweep of fewer bytes is not worth the time to shrink it.
	shrinkFrom = 64 << 20
	maxCores   = 16
	// windowBytes is how much each spare core may take for blocks besides its own.
	windowBytes = 32 << 20
)

// A lease is the memory of one solve.
type lease struct{ plan, scratch, values *arena.Block }

func (p *Pool) release(l *lease) {
	p.budget.Give(l.plan, l.scratch, l.values)
	*l = lease{}
}

// window returns how many blocks a pass over about that many vectors should have in progress: 1,
// unless it has use for cores that are spare, and its scratch then takes no more than room.
func (p *Pool) window(ctx context.Context, vectors, room int64, bytes func(window int) int64) int {
	if vectors < p.shareFrom {
		return 1
	}
	spare := min(cores.Spare(ctx), maxCores-1)
	if spare == 0 {
		return 1
	}
	// With more blocks than cores, one that has to wait seldom leaves its core idle.
	window := 4 * (spare + 1)
	for room = min(room, bytes(spare+1)+int64(spare)*windowBytes); window > 1 && bytes(window) > room; {
		window--
	}
	return window
}

// explore waits for memory, with at least that much scratch, and finds the plan's states.
func (p *Pool) explore(ctx context.Context, l *lease, pl *plan, scratch int64) error {
	scratch = max(scratch, pl.exploreBytes(1))
	if pl.bytes()+scratch > p.memory {
		pl.maxKept = 0
	}
	size := pl.bytes()
	if size+scratch > p.memory {
		return p.tooLittle(size + scratch)
	}
	window := p.window(ctx, pl.likelyVectors(), p.memory-size, pl.exploreBytes)
	scratch = max(scratch, pl.exploreBytes(window))
	blocks, err := p.budget.Take(ctx, arena.Request{Size: size}, arena.Request{Size: scratch, Brief: true})
	if err != nil {
		return err
	}
	l.plan, l.scratch = blocks[0], blocks[1]
	pl.carve(l.plan)
	return pl.explore(ctx, l.scratch, window)
}

func (p *Pool) tooLittle(need int64) error {
	return bad.Input("%w: solving this position needs at least %.1f MiB, and the budget is %.1f MiB",
		arena.ErrMemory, float64(need)/(1<<20), float64(p.memory)/(1<<20))
}

// bytesPerWork is more scratch than a sweep takes for each unit of its position's work: about one
// byte is usual.
const bytesPerWork = 2

// Fits returns the error that a game from the view would meet for want of memory, if its positions
// are solved under that Options.Work. It takes microseconds, unless there is no limit of work and
// the budget is in doubt: then it takes a part of a solve's time.
func (p *Pool) Fits(ctx context.Context, view golf.View, work int64) error {
	if view.Over() || view.Stock() == 0 {
		return nil
	}
	pl := newPlan(&view, p.kernels, scope{limit: work})
	for c, stride := range pl.strides { // as if every state could be reached
		pl.peaks[c] = int64(stride * pl.vectors * min(view.Height(c), 1))
	}
	sweep := pl.sweepBytes(1)
	if work != 0 {
		sweep = min(sweep, bytesPerWork*work)
	}
	switch need := pl.bytes() + max(pl.exploreBytes(1), sweep); {
	case need <= p.memory:
		return ctx.Err()
	case work != 0:
		return p.tooLittle(need)
	}
	ctx, leave := cores.Occupy(ctx)
	defer leave()
	var l lease
	defer p.release(&l)
	if _, err := p.prepare(ctx, &l, pl); err != nil {
		return err
	}
	// A later position has fewer states, but may keep an order of columns that wastes memory.
	if need := pl.bytes() + pl.sweepBytes(1) + worthReordering(pl.sweepBytes(1)); need > p.memory {
		return p.tooLittle(need)
	}
	return nil
}

// checkWork returns ErrTooMuchWork if a position is over the limit.
func (p *Pool) checkWork(ctx context.Context, view *golf.View, limit int64) error {
	pl := newPlan(view, p.kernels, scope{limit: limit})
	if int64(pl.tableaus)*int64(tableauWork+pl.vectors*lanes) <= limit {
		return nil
	}
	ctx, leave := cores.Occupy(ctx)
	defer leave()
	var l lease
	defer p.release(&l)
	return p.explore(ctx, &l, pl, 0)
}

// prepare explores, and leaves the lease with enough scratch to sweep with the window that it returns.
func (p *Pool) prepare(ctx context.Context, l *lease, pl *plan) (window int, err error) {
	if err := p.explore(ctx, l, pl, 0); err != nil {
		return 0, err
	}
	room := p.memory - pl.bytes()
	if pl.sweepBytes(1) > min(max(l.scratch.Len(), shrinkFrom), p.packFrom, room) {
		if err := p.shrink(ctx, l, pl); err != nil {
			return 0, err
		}
	}
	for {
		window = p.window(ctx, pl.total, room, pl.sweepBytes)
		if size := pl.sweepBytes(window); size > l.scratch.Len() && pl.packed == 0 { // the scratch has nothing that the sweep needs
			p.budget.Give(l.scratch)
			l.scratch = nil
			if l.scratch, err = p.takeScratch(size, pl.sweepBytes(1)); err != nil {
				return 0, err
			}
		}
		for ; window > 0; window-- {
			if pl.sweepBytes(window) <= l.scratch.Len() {
				return window, nil
			}
		}
		// Solves that waited while holding their plans could wait for each other forever.
		size := pl.sweepBytes(p.window(ctx, pl.total, room, pl.sweepBytes))
		p.release(l)
		if err := p.explore(ctx, l, pl, size); err != nil {
			return 0, err
		}
	}
}

// takeScratch returns a block of the first size that can be had without waiting, or nil.
func (p *Pool) takeScratch(sizes ...int64) (*arena.Block, error) {
	for _, size := range sizes {
		if blocks, err := p.budget.TryTake(arena.Request{Size: size, Brief: true}); err != nil {
			return nil, err
		} else if blocks != nil {
			return blocks[0], nil
		}
	}
	return nil, nil
}

// shrink makes an explored plan's sweep take less memory.
func (p *Pool) shrink(ctx context.Context, l *lease, pl *plan) error {
	cuts := pl.cuts()
	order, now := pl.bestOrder(cuts), cuts.widest(pl.order[0])*vectorBytes
	if now <= p.packFrom && now-cuts.widest(order[0])*vectorBytes < worthReordering(now) {
		return nil
	}
	pl.setOrder(order)
	if pl.pack(cuts, p.packFrom) {
		// Packed queues and their sets nearly always fit in what the first would take unpacked, and
		// each spare core needs a few percent more.
		guess := cuts.widest(pl.order[0]) * vectorBytes
		guess += guess / 16 * int64(min(cores.Spare(ctx), maxCores))
		p.release(l)
		return p.explore(ctx, l, pl, min(guess, p.memory-pl.bytes()))
	}
	pl.sortNodes(l.scratch)
	return nil
}

// solve answers a query from nothing, and also returns how many vectors that took. Its table, if
// the scope asks for one, joins a class of the cache.
func (p *Pool) solve(ctx context.Context, q *query, s scope, c class, progress func(float64)) (golf.Values, int64, error) {
	pl := newPlan(&q.view, p.kernels, s)
	ctx, leave := cores.Occupy(ctx)
	defer leave()
	var l lease
	defer p.release(&l)
	window, err := p.prepare(ctx, &l, pl)
	if err != nil {
		return golf.Values{}, 0, err
	}
	var kept []vector
	if size := pl.kept * vectorBytes; size > 0 {
		for p.evict(c, size+l.plan.Len()) {
			continue
		}
		// A table only saves time, so the solve goes on without one that cannot be had.
		if blocks, _ := p.budget.TryTake(arena.Request{Size: size}); blocks != nil {
			l.values = blocks[0]
			kept = arena.Carve[vector](&arena.Carver{Block: l.values}, pl.kept)
		}
	}
	// The full stock is in the last vector, and only the tableaus of the first run have that one.
	index, lane, _ := pl.place(&q.view)
	first := make(map[uint32]int16, len(q.passed))
	var mu sync.Mutex
	err = (&sweep{plan: pl, objective: q.objective, progress: progress, visit: func(n *node, values []vector) {
		if len(values) == index+1 {
			mu.Lock()
			first[n.heights] = values[index][lane]
			mu.Unlock()
		}
		if kept != nil && n.start != notKept {
			copy(kept[n.start:], values)
		}
	}}).run(ctx, l.scratch, window)
	if err == nil && kept != nil {
		pl.packing = packing{} // which points into the scratch
		p.cache.add(&table{pl, q.objective, q.columns, kept, lease{plan: l.plan, values: l.values}})
		l.plan, l.values = nil, nil
	}
	return q.values(func(end *golf.View) int16 { return first[packed.Of(end).Heights] }), pl.total, err
}
