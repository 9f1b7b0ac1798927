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
	clock   atomic.Int64 // advances with every table added
}

type entry struct {
	*table
	used atomic.Int64
	// missed counts the vectors computed since for positions that a whole table might have answered.
	missed atomic.Int64
}

// lookUp answers a query from some table. within says that the query is known to be within the
// limit of work, because the table's root was and the query can reach no other states.
func (c *cache) lookUp(q *query, limit int64) (values golf.Values, within, found bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, e := range slices.Backward(c.entries) {
		v, ok := e.lookUp(q)
		if !ok {
			continue
		}
		e.touch(c.clock.Load())
		if values, found = v, true; limit == 0 || e.limit != 0 && e.work <= limit {
			return values, true, true
		}
	}
	return values, false, found
}

func (e *entry) touch(now int64) {
	if e.used.Load() != now {
		e.used.Store(now)
	}
}

// charge notes that a query cost that many vectors. Once the queries under a partial table have
// cost as much as its root, it returns that root, if its whole table has at most maxKept vectors.
func (c *cache) charge(q *query, vectors, maxKept int64) (root golf.View, due bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for _, e := range c.entries {
		if _, _, ok := e.covers(q); !ok || e.kept == e.total || e.total > maxKept || e.root == q.view {
			continue
		}
		e.touch(c.clock.Load())
		if missed := e.missed.Add(vectors); !due && missed >= e.total && missed-vectors < e.total {
			root, due = e.root, true
		}
	}
	return root, due
}

func (c *cache) add(t *table) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := &entry{table: t}
	e.used.Store(c.clock.Add(1))
	c.entries = append(c.entries, e)
}

// evict removes and returns the table used longest ago among those of a class, unless the class
// has room for one more of that size.
func (c *cache) evict(class class, size int64) *table {
	c.mu.Lock()
	defer c.mu.Unlock()
	oldest, tables := -1, 0
	for i, e := range c.entries {
		if e.kept < class.from || e.kept > class.maxKept {
			continue
		}
		if tables, size = tables+1, size+e.bytes(); oldest < 0 || e.used.Load() < c.entries[oldest].used.Load() {
			oldest = i
		}
	}
	if tables == 0 || tables < class.tables && size <= class.bytes {
		return nil
	}
	t := c.entries[oldest].table
	c.entries = slices.Delete(c.entries, oldest, oldest+1)
	return t
}

// A class is the tables that keep from some vectors to maxKept, and how much of them to hold.
type class struct {
	from, maxKept int64
	tables        int
	bytes         int64
}
