package server

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

const (
	maxWait    = 500 * time.Millisecond
	maxWaiting = 1024
)

var errBusy = errors.New("the server is busy: try again in a second")

// A gate admits a few jobs at once. Others queue briefly, which absorbs a burst of quick jobs, and
// are then turned away, so that overload costs neither memory nor the client's time.
type gate struct {
	slots   chan struct{}
	waiting atomic.Int32
}

func newGate(slots int) *gate { return &gate{slots: make(chan struct{}, slots)} }

// enter takes a slot. Unless it fails, the caller must leave.
func (g *gate) enter(ctx context.Context) error {
	select {
	case g.slots <- struct{}{}:
		return nil
	default:
	}
	defer g.waiting.Add(-1)
	if g.waiting.Add(1) > maxWaiting {
		return errBusy
	}
	select {
	case g.slots <- struct{}{}:
		return nil
	case <-time.After(maxWait):
		return errBusy
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *gate) leave() { <-g.slots }
