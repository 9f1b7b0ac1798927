package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // avo programs read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // as above
	"github.com/mmcloughlin/avo/reg"
)

// The kernels of agents/exact. Its plain Go versions state what each does, and its types what the
// uint32 arguments hold.
func init() {
	families["exact"] = func(w width) {
		reachSets(w)
		mergeValues(w)
		drawValues(w)
		handOverValues(w)
		visitCubes(w)
	}
}

const (
	valueBytes = 64 // of a vector of values, which AVX2 handles in halves
	termBytes  = 12
	nearPairs  = 3
)

func (w width) wide() bool { return w.bytes == avx512.bytes }

func (w width) or(a, b, to Op) {
	if w.wide() {
		VPORQ(a, b, to)
	} else {
		VPOR(a, b, to)
	}
}

// orAnd adds to a bit set what two others share.
func (w width) orAnd(mask Op, from, to reg.VecVirtual) {
	if w.wide() {
		VPTERNLOGQ(U8(0xf8), mask, from, to)
		return
	}
	both := YMM()
	VPAND(mask, from, both)
	VPOR(both, to, to)
}

func (w width) zero() reg.VecVirtual {
	v := w.vec()
	VXORPS(v, v, v)
	return v
}

// field loads element i of an array of uint32.
func field(array Mem, i int) reg.GPVirtual {
	r := GP64()
	MOVL(array.Offset(4*i), r.As32())
	return r
}

// element returns base plus 2^shift bytes for each unit of a field.
func element(base reg.Register, array Mem, i int, shift uint8) reg.GPVirtual {
	r := field(array, i)
	SHLQ(U8(shift), r)
	ADDQ(base, r)
	return r
}

func cleared() reg.GPVirtual {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}

func param(name string) Mem {
	b, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return b.Addr
}

// nonzeroWords returns a bit for each 32-bit word of v that is not zero.
func nonzeroWords(w width, v reg.VecVirtual) reg.GPVirtual {
	found := GP64()
	if w.wide() {
		k := K()
		VPTESTMD(v, v, k)
		KMOVW(k, found.As32())
		return found
	}
	empty := w.zero()
	VPCMPEQD(v, empty, empty)
	VMOVMSKPS(empty, found.As32())
	XORL(U32(0xff), found.As32())
	return found
}

func reachSets(w width) {
	TEXT("reach"+w.name, NOSPLIT,
		"func(space, room *uint32, words int, sources *uint32, nSources int, steps *uint32, nSteps int, ahead *uint32, set *uint64) (size int, made uint32)")
	Pragma("noescape")
	space, words := intArg("space"), intArg("words")
	unite(w, space, words)

	steps, made, k := intArg("steps"), cleared(), cleared()
	Label("step")
	CMPQ(k, param("nSteps"))
	JGE(LabelRef("done"))
	s := Mem{Base: steps}
	at := func(base reg.Register, i int) reg.GPVirtual {
		r := field(s, i)
		LEAQ(Mem{Base: base, Index: r, Scale: 4}, r)
		return r
	}
	room := intArg("room")
	rooms := []reg.GPVirtual{at(room, 5), at(room, 8)}
	to, a, b, draws := at(space, 0), at(space, 1), at(space, 2), []reg.GPVirtual{at(space, 3), at(space, 6)}
	shifts := []reg.VecVirtual{w.vec(), w.vec()}
	VPBROADCASTD(s.Offset(4*4), shifts[0])
	VPBROADCASTD(s.Offset(4*7), shifts[1])
	some, i := w.zero(), cleared()
	Label("word")
	word := func(base reg.Register) Mem { return Mem{Base: base, Index: i, Scale: 4} }
	union := w.vec()
	VMOVUPS(word(a), union)
	w.or(word(b), union, union)
	for d, from := range draws {
		drawn := w.vec()
		VMOVUPS(word(from), drawn)
		VPSRLVD(shifts[d], drawn, drawn)
		w.orAnd(word(rooms[d]), drawn, union)
	}
	VMOVUPS(union, word(to))
	w.or(union, some, some)
	ADDQ(U8(w.bytes/4), i)
	CMPQ(i, words)
	JL(LabelRef("word"))
	found, bit := nonzeroWords(w, some), cleared()
	TESTQ(found, found)
	SETNE(bit.As8())
	SHLXQ(k, bit, bit)
	ORQ(bit, made)
	ADDQ(U8(36), steps)
	INCQ(k)
	JMP(LabelRef("step"))
	Label("done")
	Store(made.As32(), Return("made"))
	VZEROUPPER()
	RET()
}

// unite is the first half of reachSets.
func unite(w width, space, words reg.Register) {
	sources, count, set := intArg("sources"), intArg("nSources"), intArg("set")
	last := GP64()
	LEAQ(Mem{Base: words, Disp: -1}, last)
	SHRQ(U8(6), last)
	MOVQ(U32(0), Mem{Base: set, Index: last, Scale: 8})
	size, i, ahead := cleared(), cleared(), Mem{Base: intArg("ahead")}
	Label("unite")
	union, k, here := w.zero(), cleared(), GP64()
	LEAQ(Mem{Base: space, Index: i, Scale: 4}, here)
	for j := range 4 {
		PREFETCHT1(Mem{Base: here, Index: field(ahead, j), Scale: 4})
	}
	Label("source")
	w.or(Mem{Base: here, Index: field(Mem{Base: sources, Index: k, Scale: 4}, 0), Scale: 4}, union, union)
	INCQ(k)
	CMPQ(k, count)
	JL(LabelRef("source"))
	VMOVUPS(union, Mem{Base: here})
	found := nonzeroWords(w, union)
	if w.wide() {
		MOVW(found.As16(), Mem{Base: set})
	} else {
		MOVB(found.As8(), Mem{Base: set})
	}
	ADDQ(U8(w.bytes/32), set)
	POPCNTQ(found, found)
	ADDQ(found, size)
	ADDQ(U8(w.bytes/4), i)
	CMPQ(i, words)
	JL(LabelRef("unite"))
	Store(size, Return("size"))
}

func mergeValues(w width) {
	TEXT("merge"+w.name, NOSPLIT, "func(space *int16, merges *uint32, n, size int)")
	Pragma("noescape")
	space, m, n, size := intArg("space"), Mem{Base: intArg("merges")}, intArg("n"), intArg("size")
	SHLQ(U8(3), size)
	Label("merge")
	to, a, b, i := element(space, m, 0, 6), element(space, m, 1, 6), element(space, m, 2, 6), cleared()
	Label("vector")
	for offset := 0; offset < valueBytes; offset += w.bytes {
		VMOVUPS(least(w, i, offset, a, b), Mem{Base: to, Index: i, Scale: 8, Disp: offset})
	}
	ADDQ(U8(valueBytes/8), i)
	CMPQ(i, size)
	JL(LabelRef("vector"))
	ADDQ(U8(12), m.Base)
	DECQ(n)
	JNZ(LabelRef("merge"))
	VZEROUPPER()
	RET()
}

// eachMember runs body with each member of a bit set, in order. rest starts as the set's first word.
func eachMember(name string, set, rest reg.Register, words Mem, body func(member reg.Register)) {
	word, base := cleared(), cleared()
	Label(name + "Word")
	TESTQ(rest, rest)
	JZ(LabelRef(name + "NextWord"))
	Label(name + "Member")
	member := GP64()
	TZCNTQ(rest, member)
	ADDQ(base, member)
	body(member)
	BLSRQ(rest, rest)
	JNZ(LabelRef(name + "Member"))
	Label(name + "NextWord")
	INCQ(word)
	CMPQ(word, words)
	JGE(LabelRef(name + "Members"))
	MOVQ(Mem{Base: set, Index: word, Scale: 8}, rest)
	ADDQ(U8(64), base)
	JMP(LabelRef(name + "Word"))
	Label(name + "Members")
}

// least returns the least of the vectors that start at some addresses, at a position and offset.
func least(w width, position reg.Register, offset int, starts ...reg.Register) reg.VecVirtual {
	v := w.vec()
	VMOVUPS(Mem{Base: starts[0], Index: position, Scale: 8, Disp: offset}, v)
	for _, start := range starts[1:] {
		VPMINSW(Mem{Base: start, Index: position, Scale: 8, Disp: offset}, v, v)
	}
	return v
}

func handOverValues(w width) {
	TEXT("handOver"+w.name, NOSPLIT, "func(space *int16, positions *uint16, sets *uint64, setWords int, handovers *uint32, n int, stop uint32)")
	Pragma("noescape")
	positions, h, n := intArg("positions"), Mem{Base: intArg("handovers")}, intArg("n")
	stop := element(intArg("space"), param("stop"), 0, 6)
	Label("handover")
	space := intArg("space")
	to, play := element(space, h, 0, 6), element(space, h, 2, 6)
	set, rest := element(intArg("sets"), h, 1, 3), GP64()
	MOVQ(Mem{Base: set}, rest)
	PREFETCHT0(Mem{Base: set, Disp: -2 * valueBytes}) // the sets are read backwards
	copyAll := func(name string, store func(from, to Op)) {
		eachMember(name, set, rest, param("setWords"), func(index reg.Register) {
			MOVWQZX(Mem{Base: positions, Index: index, Scale: 2}, index)
			for offset := 0; offset < valueBytes; offset += w.bytes {
				store(least(w, index, offset, stop, play), Mem{Base: to, Disp: offset})
			}
			ADDQ(U8(valueBytes), to)
		})
	}
	CMPL(h.Offset(12), U8(0))
	JNE(LabelRef("stream"))
	copyAll("cached", func(from, to Op) { VMOVAPS(from, to) })
	JMP(LabelRef("next"))
	Label("stream")
	copyAll("streamed", VMOVNTDQ)
	Label("next")
	SUBQ(param("space"), to)
	SHRQ(U8(6), to)
	MOVL(to.As32(), h)
	ADDQ(U8(16), h.Base)
	DECQ(n)
	JNZ(LabelRef("handover"))
	VZEROUPPER()
	RET()
}
