// Package cores lets one long job borrow the cores that its process leaves idle.
package cores

import (
	"context"
	"runtime"
	"sync/atomic"
)

// A share is a number of cores, and counts the goroutines that work on them.
type share struct {
	within *share // nil for the process's
	limit  int
	busy   atomic.Int64
}

var process share

// A claim is what a context carries.
type claim struct {
	*share
	occupied bool // the context's goroutine is counted
}

type key struct{}

func claimOf(ctx context.Context) claim {
	if c, ok := ctx.Value(key{}).(claim); ok {
		return c
	}
	return claim{share: &process}
}

// Limit returns a context whose jobs borrow a core only while fewer than n of them are at work.
func Limit(ctx context.Context, n int) context.Context {
	return context.WithValue(ctx, key{}, claim{share: &share{within: claimOf(ctx).share, limit: n}})
}

// Occupy counts the calling goroutine as at work until it calls leave. With the context that it
// returns, the goroutine is not counted twice.
func Occupy(ctx context.Context) (_ context.Context, leave func()) {
	c := claimOf(ctx)
	if c.occupied {
		return ctx, func() {}
	}
	c.add(1)
	return context.WithValue(ctx, key{}, claim{c.share, true}), func() { c.add(-1) }
}

// Vacate stops counting a goroutine that is about to wait for another's job, until it calls resume.
func Vacate(ctx context.Context) (resume func()) {
	c := claimOf(ctx)
	if !c.occupied {
		return func() {}
	}
	c.add(-1)
	return func() { c.add(1) }
}

// Spare returns how many cores a job could borrow now.
func Spare(ctx context.Context) int { return max(0, claimOf(ctx).spare(runtime.GOMAXPROCS(0))) }

// spare is negative when more goroutines work than there are cores for.
func (s *share) spare(machine int) int {
	if s.within == nil {
		return machine - int(s.busy.Load())
	}
	return min(s.limit-int(s.busy.Load()), s.within.spare(machine))
}

func (s *share) add(goroutines int64) {
	for ; s != nil; s = s.within {
		s.busy.Add(goroutines)
	}
}
