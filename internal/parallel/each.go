package parallel

import (
	"sync"
	"sync/atomic"
)

// Each calls work for every i from 0 to n-1, in no order, and returns when all have finished. It is
// for short jobs that cannot fail: the caller is worker 0, and the others count up to Workers(workers)-1.
func Each(workers, n int, work func(worker, i int)) {
	var next atomic.Int64
	var others sync.WaitGroup
	drain := func(worker int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			work(worker, i)
		}
	}
	for worker := 1; worker < min(Workers(workers), n); worker++ {
		others.Go(func() { drain(worker) })
	}
	drain(0)
	others.Wait()
}
