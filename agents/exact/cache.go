package exact

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/golfgym/golfgym/env/golf"
)

// A cache holds tables, and knows which was used longest ago.
type cache struct {
	// mu is held for reading during a look-up, since an evicted table's memory is used again.
	mu      sync.RWMutex
	entries []*entry
	bytes   int64
	clock   atomic.Int64 // advances with every table added
}

type entry struct {
	*table
	used atomic.Int64
}

// lookUp answers a query from some table. work is at least the query's own, because the query can
// reach no state that the table lacks.
func (c *cache) lookUp(q *query, limit int64) (values golf.Values, work int64, found bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, e := range slices.Backward(c.entries) {
		v, ok := e.lookUp(q)
		if !ok {
			continue
		}
		if now := c.clock.Load(); e.used.Load() != now {
			e.used.Store(now)
		}
		if values, work, found = v, e.work, true; limit == 0 || work <= limit {
			break
		}
	}
	return values, work, found
}

func (c *cache) add(t *table) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := &entry{table: t}
	e.used.Store(c.clock.Add(1))
	c.entries, c.bytes = append(c.entries, e), c.bytes+t.bytes()
}

// evict removes and returns the table used longest ago, if there are more tables or bytes than that.
func (c *cache) evict(tables int, bytes int64) *table {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.entries) == 0 || len(c.entries) <= tables && c.bytes <= bytes {
		return nil
	}
	oldest := 0
	for i, e := range c.entries {
		if e.used.Load() < c.entries[oldest].used.Load() {
			oldest = i
		}
	}
	t := c.entries[oldest].table
	c.entries, c.bytes = slices.Delete(c.entries, oldest, oldest+1), c.bytes-t.bytes()
	return t
}
