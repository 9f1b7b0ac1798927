package eval

import (
	"math"
	"sync"
	"time"
)

// A chunk is a run of consecutive games that one worker plays with every player. It holds whole
// units, or lies within one.
type chunk struct {
	first int64
	size  int
}

func (c chunk) end() int64 { return c.first + int64(c.size) }

const (
	maxChunk = 4096
	// chunkTime is short enough for progress, Ctrl-C and an even finish, and dwarfs a hand-over.
	chunkTime = 40 * time.Millisecond
	// A chunk may take this many times what its calls to Batchers cost whatever their size.
	callsFactor = 16
	// Up to this many orders of a deal go to one worker together, which then solves it once.
	ordersTogether = 64
)

// A cost is how long a chunk took in all, and how much of that was in Batchers and in the Solver.
type cost struct{ total, batchers, solver time.Duration }

// A pacer cuts games into chunks whose size suits the players' speed. Sizes depend on the clock, so
// no result may depend on them.
type pacer struct {
	unit, end int64
	workers   int64
	least     int64 // games in a chunk, while there are enough for every worker

	mu    sync.Mutex
	first int64
	size  int64
	// calls and solve are the least times that any chunk spent in Batchers and in the Solver.
	calls, solve time.Duration
}

// newPacer cuts the games from first to the shard's end.
func newPacer(s *Settings, first int64, workers int) *pacer {
	p := &pacer{first: first, unit: s.unit(), workers: int64(workers), least: 1, size: 1, calls: math.MaxInt64, solve: math.MaxInt64}
	_, p.end = s.games()
	if s.Regret || p.unit > 1 && p.unit <= ordersTogether {
		p.least = min(int64(s.Orders), ordersTogether)
	}
	return p
}

func (p *pacer) next() (chunk, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	left := p.end - p.first
	if left == 0 {
		return chunk{}, false
	}
	share := (left + p.workers - 1) / p.workers
	c := cut(p.first, min(max(p.size, p.least), share), p.unit)
	p.first = c.end()
	return c, true
}

// cut returns the longest chunk from first that has at most size games.
func cut(first, size, unit int64) chunk {
	if into := first % unit; into != 0 || size < unit {
		return chunk{first, int(min(size, unit-into))}
	}
	return chunk{first, int(size - size%unit)}
}

func (p *pacer) observe(c chunk, took cost) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls, p.solve = min(p.calls, took.batchers), min(p.solve, took.solver)
	fits := float64(c.size) * float64(max(chunkTime, callsFactor*p.calls, 2*p.solve)) / float64(took.total+1)
	p.size = max(1, int64(min(fits, float64(callsFactor*max(p.size, int64(c.size))), maxChunk)))
}
