package env

import (
	"unsafe"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/cpu"
)

func (v Vector) advanceCompact(i int, actions []golf.Action, compact []byte, out *Batch) int {
	config := &v[0].config
	if level == cpu.Plain {
		return v.advancePlain(i, actions, compact, out)
	}
	return advanceNEON((*byte)(unsafe.Pointer(&v[i])), tablesFor(config.Rules, config.Reward), i, len(v), (*byte)(&actions[0]),
		&compact[0], (*byte)(&out.Masks[0]), &out.Cards[0], &out.Rewards[0])
}

func (l *Lockstep) move(actions []golf.Action, over []int32) (moved, ended int) {
	if level == cpu.Plain || len(l.lanes) == 0 {
		return l.movePlain(actions, over)
	}
	return lockstepNEON((*byte)(unsafe.Pointer(&l.lanes[0])), tablesFor(l.lanes[0].View().Rules(), Removed),
		len(l.lanes), (*byte)(&actions[0]), (*byte)(unsafe.Pointer(&l.views[0])), &over[0])
}

func spread(oneHot, compact []byte, n int) { spreadPlain(oneHot, compact, n) }
