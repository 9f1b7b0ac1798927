package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // avo programs read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // as above
	"github.com/mmcloughlin/avo/reg"
)

const (
	moveSignature = "func(packed, vectors *int16, set *uint64, setWords int, masks *uint32, shuffles *byte) (moved int)"
	groupBytes    = 16 // of the lanes that one shuffle moves
)

// The kernels of internal/sparse. One width serves both levels: AVX-512 compresses 16-bit lanes
// only with an extension that its level does not promise.
func init() {
	families["sparse"] = func(w width) {
		if !w.wide() {
			moveLanes("pack"+w.name, true)
			moveLanes("unpack"+w.name, false)
		}
	}
	neonFamilies["sparse"] = func(n *neon) {
		n.moveLanes("pack", true)
		n.moveLanes("unpack", false)
	}
}

func moveLanes(name string, pack bool) {
	TEXT(name, NOSPLIT, moveSignature)
	Pragma("noescape")
	packed, vectors, masks, shuffles := intArg("packed"), intArg("vectors"), intArg("masks"), intArg("shuffles")
	set, rest, moved := intArg("set"), GP64(), cleared()
	MOVQ(Mem{Base: set}, rest)
	eachMember("vector", set, rest, param("setWords"), func(index reg.Register) {
		PREFETCHT0(Mem{Base: packed, Index: moved, Scale: 2, Disp: 2048})
		for offset := 0; offset < valueBytes; offset += groupBytes {
			from, to := Mem{Base: vectors, Disp: offset}, Mem{Base: packed, Index: moved, Scale: 2}
			if !pack {
				from, to = to, from
			}
			mask, lanes := GP64(), XMM()
			MOVBQZX(Mem{Base: masks, Index: index, Scale: 4, Disp: offset / groupBytes}, mask)
			SHLQ(U8(log2(groupBytes)), mask)
			VMOVDQU(from, lanes)
			VPSHUFB(Mem{Base: shuffles, Index: mask, Scale: 1}, lanes, lanes)
			VMOVDQU(lanes, to)
			POPCNTQ(mask, mask)
			ADDQ(mask, moved)
		}
		ADDQ(U8(valueBytes), vectors)
	})
	Store(moved, Return("moved"))
	RET()
}

func (n *neon) moveLanes(name string, pack bool) {
	n.function(name, moveSignature)
	packed, vectors, masks, shuffles, set := n.arg("packed"), n.arg("vectors"), n.arg("masks"), n.arg("shuffles"), n.arg("set")
	n.eachMember(set, n.get("MOVD", set.at(0)), func(index greg) {
		mask, counted := n.get("MOVWU", indexed(masks, index.times(4))), n.v()
		n.do("FMOVS", mask, counted)
		n.vector("VCNT", "B8", counted, counted)
		counts := n.get("FMOVS", counted)
		for offset := 0; offset < valueBytes; offset += groupBytes {
			n.scope(func() {
				byteOf := func(x greg) greg { return n.get("UBFX", 8*offset/groupBytes, x, 8) }
				from, to := vectors.at(offset), packed.at(0)
				if !pack {
					from, to = to, from
				}
				lanes, order := n.v(), n.load(n.get("ADD", byteOf(mask).times(groupBytes), shuffles), 0, n.v())[0]
				n.do("FMOVQ", from, lanes)
				n.do("VTBL", order.as("B16"), "["+lanes.as("B16")+"]", lanes.as("B16"))
				n.do("FMOVQ", lanes, to)
				n.do("ADD", byteOf(counts).times(2), packed)
			})
		}
		n.do("ADD", valueBytes, vectors)
	})
	n.do("MOVD", n.get("LSR", 1, n.get("SUB", n.arg("packed"), packed)), n.result("moved"))
	n.do("RET")
}
