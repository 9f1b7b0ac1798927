package main

// The kernels of exact.go and exactdraw.go. A vector of values takes four registers.
func init() {
	neonFamilies["exact"] = func(n *neon) {
		n.reachSets()
		n.mergeValues()
		n.drawValues()
		n.handOverValues()
		n.visitCubes()
	}
}

// field loads element i of an array of uint32.
func (n *neon) field(array greg, i int) greg { return n.get("MOVWU", array.at(4*i)) }

// element returns base plus that many bytes for each unit of a field.
func (n *neon) element(base, array greg, i, bytes int) greg {
	x := n.field(array, i)
	n.do("ADD", x.times(bytes), base, x)
	return x
}

// unite adds bit sets to others.
func (n *neon) unite(from, to []vreg) {
	for i := range from {
		n.vector("VORR", "B16", from[i], to[i], to[i])
	}
}

// nonzero returns a register that is zero if all those are.
func (n *neon) nonzero(xs ...vreg) greg {
	found := n.r()
	n.scope(func() {
		some, union := n.v(), xs[0]
		for _, x := range xs[1:] {
			n.vector("VORR", "B16", x, union, some)
			union = some
		}
		n.word(umaxp, union, union, some)
		n.do("FMOVD", some, found)
	})
	return found
}

func (n *neon) reachSets() {
	n.function("reach",
		"func(space, room *uint32, words int, sources *uint32, nSources int, steps *uint32, nSteps int, ahead *uint32, set *uint64) (size int, made uint32)")
	space, words := n.arg("space"), n.arg("words")
	n.scope(func() { n.uniteSources(space, words) })

	room, step, count, made, bit, done := n.arg("room"), n.arg("steps"), n.arg("nSteps"), n.get("MOVD", "ZR"), n.get("MOVD", 1), n.newLabel()
	n.do("CBZ", count, done)
	n.countDown(count, 1, func() {
		at := func(base greg, i int) greg { return n.element(base, step, i, 4) }
		shift := func(i int) vreg { return n.broadcast("S4", n.get("NEG", n.field(step, i))) }
		to, a, b, some := at(space, 0), at(space, 1), at(space, 2), n.zero(n.vs(4)...)
		draws, shifts, rooms := []greg{at(space, 3), at(space, 6)}, []vreg{shift(4), shift(7)}, []greg{at(room, 5), at(room, 8)}
		n.countDown(n.get("MOVD", words), 16, func() {
			union := n.nextFour(a)
			n.unite(n.nextFour(b), union)
			for d := range draws {
				drawn, open := n.nextFour(draws[d]), n.nextFour(rooms[d])
				for i, x := range drawn {
					n.word(ushl, shifts[d], x, x)
					n.vector("VAND", "B16", open[i], x, x)
				}
				n.unite(drawn, union)
			}
			n.putFour(union, to)
			n.unite(union, some)
		})
		n.do("CMP", 0, n.nonzero(some...))
		n.do("ORR", n.get("CSEL", "NE", bit, "ZR"), made)
		n.do("LSL", 1, bit)
		n.do("ADD", 36, step)
	})
	n.label(done)
	n.do("MOVW", made, n.result("made"))
	n.do("RET")
}

// nextFour loads 64 bytes and moves the pointer past them, and putFour stores them in the same way.
func (n *neon) nextFour(from greg) []vreg {
	defer n.do("ADD", valueBytes, from)
	return n.load(from, 0, n.vs(4)...)
}

func (n *neon) putFour(xs []vreg, to greg) {
	n.store(to, xs...)
	n.do("ADD", valueBytes, to)
}

// uniteSources is the first half of reachSets.
func (n *neon) uniteSources(space, words greg) {
	set, ahead, here := n.arg("set"), n.arg("ahead"), n.get("MOVD", space)
	n.do("MOVD", "ZR", indexed(set, n.get("LSR", 6, n.get("SUB", 1, words)).times(8)))
	sizes, places := n.zero(n.v())[0], n.broadcast("D2", n.get("MOVD", "$0x8040201008040201"))
	n.countDown(n.get("MOVD", words), 16, func() {
		for i := range 4 {
			n.scope(func() { n.do("PRFM", n.element(here, ahead, i, 4).at(0), "PLDL2KEEP") })
		}
		union, source := n.zero(n.vs(4)...), n.arg("sources")
		n.countDown(n.arg("nSources"), 1, func() {
			n.unite(n.load(n.element(here, source, 0, 4), 0, n.vs(4)...), union)
			n.do("ADD", 4, source)
		})
		n.putFour(union, here)
		for _, x := range union {
			n.vector("VCMTST", "S4", x, x, x)
		}
		for i := range 2 {
			n.vector("VUZP1", "H8", union[2*i+1], union[2*i], union[i])
			n.vector("VSUB", "H8", union[i], sizes, sizes)
		}
		// Each word is now a byte, which keeps the bit of its place. Three rounds of sums gather those.
		found := union[0]
		n.vector("VUZP1", "B16", union[1], found, found)
		n.vector("VAND", "B16", places, found, found)
		for range 3 {
			n.vector("VADDP", "B16", found, found, found)
		}
		n.do("MOVH.P", n.get("FMOVS", found), set.at(2))
	})
	n.sumLanes("H8", sizes)
	n.do("FMOVD", sizes, n.result("size"))
}

// least returns the lesser, in each lane, of that many registers' worth at two addresses.
func (n *neon) least(a, b greg, offset, registers int) []vreg {
	xs := n.load(a, offset, n.vs(registers)...)
	n.scope(func() {
		for i, y := range n.load(b, offset, n.vs(registers)...) {
			n.word(smin, y, xs[i], xs[i])
		}
	})
	return xs
}

func (n *neon) mergeValues() {
	n.function("merge", "func(space *int16, merges *uint32, n, size int)")
	space, m := n.arg("space"), n.arg("merges")
	n.countDown(n.arg("n"), 1, func() {
		to, a, b := n.element(space, m, 0, valueBytes), n.element(space, m, 1, valueBytes), n.element(space, m, 2, valueBytes)
		n.countDown(n.arg("size"), 1, func() {
			n.putFour(n.least(a, b, 0, 4), to)
			n.do("ADD", valueBytes, a)
			n.do("ADD", valueBytes, b)
		})
		n.do("ADD", 12, m)
	})
	n.do("RET")
}

// eachMember runs body with each member of a bit set, in order. rest starts as the set's first word.
func (n *neon) eachMember(set, rest greg, body func(member greg)) {
	base := n.get("MOVD", "ZR")
	words, done := n.arg("setWords"), n.newLabel()
	n.loop(func(nextWord string) {
		empty := n.newLabel()
		n.do("CBZ", rest, empty)
		n.loop(func(nextMember string) {
			member := n.get("RBIT", rest)
			n.do("CLZ", member, member)
			n.do("ADD", base, member)
			n.scope(func() { body(member) })
			n.do("AND", n.get("SUB", 1, rest), rest)
			n.do("CBNZ", rest, nextMember)
		})
		n.label(empty)
		n.do("SUBS", 1, words)
		n.do("BEQ", done)
		n.do("MOVD.W", set.at(8), rest)
		n.do("ADD", 64, base)
		n.do("B", nextWord)
	})
	n.label(done)
}

// handOverValues ignores stream, since Arm's cores notice runs of writes by themselves.
func (n *neon) handOverValues() {
	n.function("handOver", "func(space *int16, positions *uint16, sets *uint64, setWords int, handovers *uint32, n int, stop uint32)")
	space, positions, sets, h := n.arg("space"), n.arg("positions"), n.arg("sets"), n.arg("handovers")
	stop := n.get("ADD", n.get("MOVWU", n.param("stop")).times(valueBytes), space)
	n.countDown(n.arg("n"), 1, func() {
		to, set, play := n.element(space, h, 0, valueBytes), n.element(sets, h, 1, 8), n.element(space, h, 2, valueBytes)
		n.eachMember(set, n.get("MOVD", set.at(0)), func(index greg) {
			at := n.get("MOVHU", indexed(positions, index.times(2))).times(8)
			n.putFour(n.least(n.get("ADD", at, stop), n.get("ADD", at, play), 0, 4), to)
		})
		n.do("SUB", space, to)
		n.do("LSR", log2(valueBytes), to)
		n.do("MOVW.P", to, h.at(16))
	})
	n.do("RET")
}
