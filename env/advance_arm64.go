package env

import (
	"unsafe"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/cpu"
)

func (v Vector) advance(i int, actions []golf.Action, out *Batch) int {
	config := &v[0].config
	if level == cpu.Plain || config.Observation != Compact || i == len(v) {
		return v.advancePlain(i, actions, out)
	}
	return advanceNEON((*byte)(unsafe.Pointer(&v[i])), tablesFor(config.Rules, config.Reward), i, len(v), (*byte)(&actions[0]),
		&out.Observations[i*CompactSize], (*byte)(&out.Masks[0]), &out.Cards[0], &out.Rewards[0])
}

func (l *Lockstep) move(actions []golf.Action, over []int32) (moved, ended int) {
	if level == cpu.Plain || len(l.lanes) == 0 {
		return l.movePlain(actions, over)
	}
	return lockstepNEON((*byte)(unsafe.Pointer(&l.lanes[0])), tablesFor(l.lanes[0].View().Rules(), Removed),
		len(l.lanes), (*byte)(&actions[0]), (*byte)(unsafe.Pointer(&l.views[0])), &over[0])
}
