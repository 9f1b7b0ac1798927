package exact

import (
	"context"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/arena"
	"github.com/golfgym/golfgym/internal/bad"
)

// A lease is the memory of one solve.
type lease struct{ plan, scratch *arena.Block }

func (p *Pool) release(l *lease) {
	p.budget.Give(l.plan, l.scratch)
	*l = lease{}
}

// explore waits for memory, with at least that much scratch, and finds the plan's states.
func (p *Pool) explore(ctx context.Context, l *lease, pl *plan, scratch, limit int64) error {
	scratch = max(scratch, pl.exploreBytes())
	if pl.carve(nil)+scratch > p.memory {
		pl.maxKept = 0
	}
	size := pl.carve(nil)
	if size+scratch > p.memory {
		return bad.Input("solving this position needs at least %.1f MiB of memory, and the budget is %.1f MiB",
			float64(size+scratch)/(1<<20), float64(p.memory)/(1<<20))
	}
	blocks, err := p.budget.Take(ctx, arena.Request{Size: size}, arena.Request{Size: scratch, Brief: true})
	if err != nil {
		return err
	}
	l.plan, l.scratch = blocks[0], blocks[1]
	pl.carve(l.plan)
	return pl.explore(ctx, l.scratch, limit)
}

// checkWork returns ErrTooMuchWork if a position is over the limit.
func (p *Pool) checkWork(ctx context.Context, view *golf.View, limit int64) error {
	pl := newPlan(view, p.kernels, 0)
	if int64(pl.tableaus)*int64(tableauWork+pl.vectors*lanes) <= limit {
		return nil
	}
	var l lease
	defer p.release(&l)
	return p.explore(ctx, &l, pl, 0, limit)
}

// prepare explores, and leaves the lease with enough scratch to sweep.
func (p *Pool) prepare(ctx context.Context, l *lease, pl *plan, limit int64) error {
	if err := p.explore(ctx, l, pl, 0, limit); err != nil || pl.sweepBytes() <= l.scratch.Len() {
		return err
	}
	p.budget.Give(l.scratch)
	l.scratch = nil
	blocks, err := p.budget.TryTake(arena.Request{Size: pl.sweepBytes(), Brief: true})
	if blocks != nil {
		l.scratch = blocks[0]
	}
	if blocks != nil || err != nil {
		return err
	}
	// Solves that waited while holding their plans could wait for each other forever.
	p.release(l)
	return p.explore(ctx, l, pl, pl.sweepBytes(), limit)
}

// solve answers a query from nothing, and keeps the table if there is room.
func (p *Pool) solve(ctx context.Context, q *query, opts Options) (golf.Values, error) {
	maxKept := p.tableBytes / vectorBytes
	if opts.Once {
		maxKept = 0
	}
	pl := newPlan(&q.view, p.kernels, maxKept)
	var l lease
	defer p.release(&l)
	if err := p.prepare(ctx, &l, pl, opts.Work); err != nil {
		return golf.Values{}, err
	}
	if pl.total <= pl.maxKept {
		size := pl.total * vectorBytes
		for p.evict(p.maxTables-1, p.cacheBytes-size) {
			continue
		}
		// A table only saves time, so the solve goes on without one that cannot be had.
		if blocks, _ := p.budget.TryTake(arena.Request{Size: size}); blocks != nil {
			return p.tabulate(ctx, q, pl, &l, blocks[0], opts)
		}
	}
	// The full stock is in the last vector, so only the tableaus of the first run have that one.
	index, lane, _ := pl.place(&q.view)
	first := make(map[uint32]int16, len(q.passed))
	err := newSweep(pl, l.scratch).run(ctx, q.objective, opts.Progress, func(n *node, values []vector) {
		if len(values) == index+1 {
			first[n.heights] = values[index][lane]
		}
	})
	return q.values(func(end *golf.View) int16 { return first[end.Heights()] }), err
}

// tabulate sweeps into a table, which takes over the block and the lease's plan.
func (p *Pool) tabulate(ctx context.Context, q *query, pl *plan, l *lease, block *arena.Block, opts Options) (golf.Values, error) {
	t := &table{plan: pl, objective: q.objective, columns: q.columns, blocks: []*arena.Block{l.plan, block},
		values: arena.Carve[vector](&arena.Carver{Block: block}, pl.total)}
	err := newSweep(pl, l.scratch).run(ctx, q.objective, opts.Progress, func(n *node, values []vector) {
		copy(t.values[n.start:], values)
	})
	if err != nil {
		p.budget.Give(block)
		return golf.Values{}, err
	}
	values, _ := t.lookUp(q)
	l.plan = nil
	p.cache.add(t)
	return values, nil
}
