//go:build goexperiment.simd

package sparse

import (
	"math/bits"
	"simd/archsimd"
	"unsafe"

	"github.com/golfgym/golfgym/internal/cpu"
)

// moveGroup copies a group of lanes through the shuffle for the lowest bits of a mask.
func moveGroup(to, from *int16, shuffles *byte, mask uint64) {
	type bytes = archsimd.Int8x16
	order := (*bytes)(unsafe.Add(unsafe.Pointer(shuffles), mask%(1<<group)*2*group))
	*(*bytes)(unsafe.Pointer(to)) = (*bytes)(unsafe.Pointer(from)).LookupOrZero(*order)
}

// after returns the packed lane that follows those which a mask chooses from its first groups.
func after(packed *int16, mask uint64, groups int) *int16 {
	return element(packed, bits.OnesCount64(mask&(1<<(groups*group)-1)))
}

func packKernel(_ cpu.Level, packed, vectors *int16, set *uint64, setWords int, masks *uint32, shuffles *byte) (moved int) {
	for w := range setWords {
		for rest := *element(set, w); rest != 0; rest &= rest - 1 {
			mask, next := uint64(*element(masks, 64*w+bits.TrailingZeros64(rest))), element(packed, moved)
			moveGroup(next, vectors, shuffles, mask)
			moveGroup(after(next, mask, 1), element(vectors, group), shuffles, mask>>group)
			moveGroup(after(next, mask, 2), element(vectors, 2*group), shuffles, mask>>(2*group))
			moveGroup(after(next, mask, 3), element(vectors, 3*group), shuffles, mask>>(3*group))
			moved, vectors = moved+bits.OnesCount64(mask), element(vectors, lanes)
		}
	}
	return moved
}

func unpackKernel(_ cpu.Level, packed, vectors *int16, set *uint64, setWords int, masks *uint32, shuffles *byte) (moved int) {
	for w := range setWords {
		for rest := *element(set, w); rest != 0; rest &= rest - 1 {
			mask, next := uint64(*element(masks, 64*w+bits.TrailingZeros64(rest))), element(packed, moved)
			moveGroup(vectors, next, shuffles, mask)
			moveGroup(element(vectors, group), after(next, mask, 1), shuffles, mask>>group)
			moveGroup(element(vectors, 2*group), after(next, mask, 2), shuffles, mask>>(2*group))
			moveGroup(element(vectors, 3*group), after(next, mask, 3), shuffles, mask>>(3*group))
			moved, vectors = moved+bits.OnesCount64(mask), element(vectors, lanes)
		}
	}
	return moved
}
