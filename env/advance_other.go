//go:build !amd64 && !arm64

package env

import "github.com/golfgym/golfgym/env/golf"

func (v Vector) advanceCompact(i int, actions []golf.Action, compact []byte, out *Batch) int {
	return v.advancePlain(i, actions, compact, out)
}

func (l *Lockstep) move(actions []golf.Action, over []int32) (moved, ended int) {
	return l.movePlain(actions, over)
}

func spread(oneHot, compact []byte, n int) { spreadPlain(oneHot, compact, n) }
