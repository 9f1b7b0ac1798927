//go:build !amd64 && !arm64

package env

import "github.com/golfgym/golfgym/env/golf"

func (v Vector) advance(i int, actions []golf.Action, out *Batch) int {
	return v.advancePlain(i, actions, out)
}

func (l *Lockstep) move(actions []golf.Action, over []int32) (moved, ended int) {
	return l.movePlain(actions, over)
}
