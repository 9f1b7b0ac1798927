package env

import (
	"unsafe"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/cpu"
)

//go:generate go run -C ../internal/simd/gen . -family env -pkg env -out ../../../env/kernel_amd64.s -stubs ../../../env/kernel_amd64.go

func (v Vector) advanceCompact(i int, actions []golf.Action, compact []byte, out *Batch) int {
	config := &v[0].config
	if level == cpu.Plain {
		return v.advancePlain(i, actions, compact, out)
	}
	t := tablesFor(config.Rules, config.Reward)
	if level == cpu.AVX512 {
		return advanceAVX512((*byte)(unsafe.Pointer(&v[i])), t, i, len(v), (*byte)(&actions[0]),
			&compact[0], (*byte)(&out.Masks[0]), &out.Cards[0], &out.Rewards[0])
	}
	return advanceAVX2((*byte)(unsafe.Pointer(&v[i])), t, i, len(v), (*byte)(&actions[0]),
		&compact[0], (*byte)(&out.Masks[0]), &out.Cards[0], &out.Rewards[0])
}

func (l *Lockstep) move(actions []golf.Action, over []int32) (moved, ended int) {
	if level == cpu.Plain || len(l.lanes) == 0 {
		return l.movePlain(actions, over)
	}
	rules, kernel := l.lanes[0].View().Rules(), lockstepAVX2
	if level == cpu.AVX512 {
		kernel = lockstepAVX512
	}
	return kernel((*byte)(unsafe.Pointer(&l.lanes[0])), tablesFor(rules, Removed),
		len(l.lanes), (*byte)(&actions[0]), (*byte)(unsafe.Pointer(&l.views[0])), &over[0])
}

func spread(oneHot, compact []byte, n int) {
	if level == cpu.Plain || n == 0 {
		spreadPlain(oneHot, compact, n)
		return
	}
	spreadAVX2(&oneHot[:n*OneHotSize][0], &compact[:n*CompactSize][0], n)
}
