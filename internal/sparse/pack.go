// Package sparse holds vectors in less memory: it packs together the lanes that masks choose, and
// stores many similar lists of masks in little more than the space of their differences.
package sparse

import (
	"math/bits"
	"sync"
	"unsafe"

	"github.com/golfgym/golfgym/internal/cpu"
)

//go:generate go run -modfile=../gen/avo.mod ./gen

const (
	lanes = 32
	group = 8 // lanes that a kernel moves at once, and so may touch past the last packed one
)

// Size returns how many vectors hold that many packed lanes.
func Size(packed int) int { return (packed + group + lanes - 1) / lanes }

// Pack copies the chosen lanes of some vectors, one after another, and returns their Size. There is
// one vector for each member i of the bit set, in order, and masks[i] chooses its lanes. The caller
// answers for the lengths of the slices.
func Pack[V ~[lanes]int16](packed, vectors []V, set []uint64, masks []uint32) int {
	return Size(move(true, &packed[0][0], &vectors[0][0], &set[0], len(set), &masks[0]))
}

// Unpack undoes Pack, and returns the same size. The lanes that were not chosen become zero.
func Unpack[V ~[lanes]int16](packed, vectors []V, set []uint64, masks []uint32) int {
	return Size(move(false, &packed[0][0], &vectors[0][0], &set[0], len(set), &masks[0]))
}

var level = cpu.Best(cpu.Wasm)

// shuffles has, for each mask of a group, where each byte of the result comes from.
var shuffles = sync.OnceValue(func() *struct{ pack, unpack [1 << group][2 * group]byte } {
	const zero = 0x80
	s := new(struct{ pack, unpack [1 << group][2 * group]byte })
	for mask := range s.pack {
		next := byte(0)
		for i := range byte(2 * group) {
			if s.unpack[mask][i] = zero; mask>>(i/2)&1 != 0 {
				s.pack[mask][next], s.unpack[mask][i] = i, next
				next++
			}
		}
	}
	return s
})

// move moves lanes in one direction, and returns how many.
func move(pack bool, packed, vectors *int16, set *uint64, setWords int, masks *uint32) (moved int) {
	if level != cpu.Plain && pack {
		return packKernel(level, packed, vectors, set, setWords, masks, &shuffles().pack[0][0])
	} else if level != cpu.Plain {
		return unpackKernel(level, packed, vectors, set, setWords, masks, &shuffles().unpack[0][0])
	}
	k := 0
	for w, rest := range unsafe.Slice(set, setWords) {
		for ; rest != 0; rest, k = rest&(rest-1), k+1 {
			mask, v := *element(masks, 64*w+bits.TrailingZeros64(rest)), unsafe.Slice(element(vectors, k*lanes), lanes)
			if !pack {
				clear(v)
			}
			for ; mask != 0; mask, moved = mask&(mask-1), moved+1 {
				if p, lane := element(packed, moved), &v[bits.TrailingZeros32(mask)]; pack {
					*p = *lane
				} else {
					*lane = *p
				}
			}
		}
	}
	return moved
}

func element[T any](first *T, i int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(first), uintptr(i)*unsafe.Sizeof(*first)))
}
