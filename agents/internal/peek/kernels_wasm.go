//go:build goexperiment.simd

package peek

import (
	"simd/archsimd"
	"unsafe"

	"github.com/golfgym/golfgym/internal/cpu"
)

// A set is a cube in registers. Go keeps no array there, so the kernel spells out the columns.
type set struct{ low, high archsimd.Uint64x2 }

// at checks no bounds, as assembly does not.
func at[T, P any](p *P, i uint32) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(p), uintptr(i)*unsafe.Sizeof(*new(T))))
}

func (s set) or(t set) set      { return set{s.low.Or(t.low), s.high.Or(t.high)} }
func (s set) and(t set) set     { return set{s.low.And(t.low), s.high.And(t.high)} }
func (s set) without(t set) set { return set{s.low.AndNot(t.low), s.high.AndNot(t.high)} }

func (s set) empty() bool {
	both := s.low.Or(s.high)
	return both.GetElem(0)|both.GetElem(1) == 0
}

// next has each word of the set one place lower.
func (s set) next() set {
	return set{s.low.SetElem(0, s.low.GetElem(1)).SetElem(1, s.high.GetElem(0)), archsimd.Uint64x2{}.SetElem(0, s.high.GetElem(1))}
}

// shifted takes a card from the inner column that has that power of the radix.
func (s set) shifted(next set, power uint64) set {
	return set{s.low.ShiftAllRight(power).Or(next.low.ShiftAllLeft(64 - power)), s.high.ShiftAllRight(power).Or(next.high.ShiftAllLeft(64 - power))}
}

func spread(word *uint64) set {
	all := archsimd.BroadcastUint64x2(*word)
	return set{all, all}
}

func visitKernel(_ cpu.Level, space, stands *uint64, node, wastes *uint32) (first int) {
	v := at[visit](node, 0)
	stand, turn := *at[set](space, v.seed), v.first
	p, q, r, s := at[set](space, v.plays[0]), at[set](space, v.plays[1]), at[set](space, v.plays[2]), at[set](space, v.plays[3])
	for turn < v.turns && stand.or(*at[set](p, turn)).or(*at[set](q, turn)).or(*at[set](r, turn)).or(*at[set](s, turn)).empty() {
		turn++
	}
	first = int(turn)
	chains, after := at[[inner][inner]set](at[set](space, chainAt), 0), at[[inner][16]set](at[set](space, afterAt), 0)
	var doneA, doneB, doneC set
	for ; turn < v.turns; turn++ {
		var a, b, c, w, x, y, z, stops set // where each column is played, the inner ones first
		if v.mustPlay != 0 {
			doneA, doneB, doneC = set{}, set{}, set{}
		}
		for k := range outer + 1 {
			from, row := stand, *at[uint32](wastes, turn)
			if k < outer {
				from, row = *at[set](space, v.plays[k]+turn), v.lasts[k]
			}
			masks, words := at[[inner]set](at[set](space, row), 0), at[set](space, row+rowWords)
			onW, onX := spread(at[uint64](words, v.tops[0])), spread(at[uint64](words, v.tops[1]))
			onY, onZ := spread(at[uint64](words, v.tops[2])), spread(at[uint64](words, v.tops[3]))
			a, b, c = a.or(from.and(masks[0])), b.or(from.and(masks[1])), c.or(from.and(masks[2]))
			w, x, y, z = w.or(from.and(onW)), x.or(from.and(onX)), y.or(from.and(onY)), z.or(from.and(onZ))
			if v.mustPlay != 0 {
				from = from.without(masks[0].or(masks[1]).or(masks[2]).or(onW).or(onX).or(onY).or(onZ))
			}
			stops = stops.or(from)
		}
		for {
			if a, b, c = a.without(doneA), b.without(doneB), c.without(doneC); a.or(b).or(c).empty() {
				break
			}
			doneA, doneB, doneC = doneA.or(a), doneB.or(b), doneC.or(c)
			d, e, f := a.shifted(a.next(), 1), b.shifted(b.next(), radix), c.shifted(c.next(), radix*radix)
			a = d.and(chains[0][0]).or(e.and(chains[1][0])).or(f.and(chains[2][0]))
			b = d.and(chains[0][1]).or(e.and(chains[1][1])).or(f.and(chains[2][1]))
			c = d.and(chains[0][2]).or(e.and(chains[1][2])).or(f.and(chains[2][2]))
		}
		from, second, third := doneA.shifted(doneA.next(), 1), doneB.shifted(doneB.next(), radix), doneC.shifted(doneC.next(), radix*radix)
		for k := range inner {
			onW, onX, onY, onZ := after[k][v.tops[0]&15], after[k][v.tops[1]&15], after[k][v.tops[2]&15], after[k][v.tops[3]&15]
			w, x, y, z = w.or(from.and(onW)), x.or(from.and(onX)), y.or(from.and(onY)), z.or(from.and(onZ))
			if v.mustPlay != 0 {
				from = from.without(chains[k][0].or(chains[k][1]).or(chains[k][2]).or(onW).or(onX).or(onY).or(onZ))
			}
			stops, from, second = stops.or(from), second, third
		}
		*at[set](p, turn), *at[set](q, turn), *at[set](r, turn), *at[set](s, turn) = w, x, y, z
		*at[set](stands, turn), stand = stops, stops
	}
	return first
}
