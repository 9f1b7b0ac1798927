package eval_test

import (
	"fmt"
	"testing"
)

func BenchmarkCompare(b *testing.B) {
	for _, spec := range []string{"greedy", "random", "rollout:n=100"} {
		b.Run(spec, func(b *testing.B) {
			m := match(b, fmt.Sprint("1-", b.N), spec)
			m.Workers = 1
			compare(b, m)
		})
	}
}
