package main

import "slices"

// A neonTurn is the cubeTurn of exactpeek.go, with each cube in two registers.
type neonTurn struct {
	*neon
	space              greg
	plays, lasts, tops [4]greg
	stand              []vreg
	done               [3][]vreg // where each inner column has been played
	from               [7][]vreg // where each column is played, the inner ones first
	mustPlay           bool
}

func (n *neon) cube(base greg, offset int) []vreg { return n.load(base, offset, n.vs(2)...) }

func (n *neon) visitCubes() {
	n.function("visit", "func(space, stands *uint64, node *uint32, wastes *uint32) (first int)")
	t := &neonTurn{neon: n, space: n.arg("space")}
	node := n.arg("node")
	turn, turns := n.field(node, 0), n.field(node, 1)
	t.stand = n.cube(n.element(t.space, node, 3, cubeBytes), 0)
	for i := range 4 {
		t.plays[i], t.lasts[i], t.tops[i] = n.element(t.space, node, 4+i, cubeBytes), n.element(t.space, node, 8+i, cubeBytes), n.field(node, 12+i)
		n.do("ADD", turn.times(cubeBytes), t.plays[i])
	}
	nextTurn := func(again string) {
		for _, p := range t.plays {
			n.do("ADD", cubeBytes, p)
		}
		n.do("ADD", 1, turn)
		n.do("CMP", turns, turn)
		n.do("BLT", again)
	}
	found := n.newLabel()
	n.loop(func(again string) {
		n.do("CBNZ", n.nonzero(slices.Concat(t.stand, n.cube(t.plays[0], 0), n.cube(t.plays[1], 0), n.cube(t.plays[2], 0), n.cube(t.plays[3], 0))...), found)
		nextTurn(again)
	})
	n.do("MOVD", turn, n.result("first"))
	n.do("RET")
	n.label(found)
	n.do("MOVD", turn, n.result("first"))
	for i := range t.done {
		t.done[i] = n.zero(n.vs(2)...)
	}
	stands, wastes, forced := n.arg("stands"), n.arg("wastes"), n.newLabel()
	n.scope(func() { n.do("CBNZ", n.field(node, 2), forced) })
	for _, t.mustPlay = range []bool{false, true} {
		if t.mustPlay {
			n.label(forced)
		}
		n.loop(func(again string) {
			row := n.get("MOVWU", indexed(wastes, turn.times(4)))
			n.do("ADD", row.times(cubeBytes), t.space, row)
			t.run(row)
			n.store(n.get("ADD", turn.times(cubeBytes), stands), t.stand...)
			nextTurn(again)
		})
		n.do("RET")
	}
}

// orAnd adds to a cube what two others share. It overwrites mask.
func (t *neonTurn) orAnd(mask, from, to []vreg) {
	for i, x := range mask {
		t.vector("VAND", "B16", from[i], x, x)
	}
	t.unite(mask, to)
}

func (t *neonTurn) remove(cube, from []vreg) {
	for i, x := range from {
		t.word(bic, cube[i], x, x)
	}
}

// move makes the moves of some columns from a cube, and leaves in it where the turn can stop.
func (t *neonTurn) move(source []vreg, firstColumn int, mask func(column int) []vreg) {
	var forced []vreg
	if t.mustPlay {
		forced = t.zero(t.vs(2)...)
	}
	for i := range t.from {
		if i < firstColumn && !t.mustPlay {
			continue
		}
		t.scope(func() {
			m := mask(i)
			if t.mustPlay {
				t.unite(m, forced)
			}
			if i >= firstColumn {
				t.orAnd(m, source, t.from[i])
			}
		})
	}
	if t.mustPlay {
		t.remove(forced, source)
	}
}

func (t *neonTurn) onWaste(source []vreg, row greg) {
	t.move(source, 0, func(i int) []vreg {
		if i < 3 {
			return t.cube(row, i*cubeBytes)
		}
		word := t.get("ADD", t.tops[i-3].times(8), row)
		t.do("MOVD", word.at(rowWords), word)
		return []vreg{t.broadcast("D2", word), t.broadcast("D2", word)}
	})
}

// playInner returns a cube with one card less in an inner column.
func (t *neonTurn) playInner(column int, from []vreg) []vreg {
	shift, to := []int{1, 6, 36}[column], t.vs(2)
	for i, x := range to {
		t.vector("VEXT", "B16", 8, from[1-i], from[i], x)
		t.vector("VSHL", "D2", 64-shift, x, x)
		t.vector("VSRI", "D2", shift, from[i], x)
	}
	return to
}

func (t *neonTurn) chain(i, j int) []vreg { return t.cube(t.space, chainAt+(3*i+j)*cubeBytes) }

// run makes one turn, which starts on the waste that has that row.
func (t *neonTurn) run(row greg) {
	for i := range t.from {
		t.from[i] = t.zero(t.vs(2)...)
	}
	t.scope(func() { t.onWaste(t.stand, row) })
	for i := range 4 {
		t.scope(func() {
			source := t.cube(t.plays[i], 0)
			t.onWaste(source, t.lasts[i])
			t.unite(source, t.stand)
		})
	}
	for i, done := range t.done {
		if t.mustPlay {
			t.zero(done...)
		} else {
			t.remove(done, t.from[i])
		}
	}
	t.loop(func(again string) {
		var fresh [3][]vreg
		for i, done := range t.done {
			t.unite(t.from[i], done)
			fresh[i] = t.playInner(i, t.from[i])
		}
		for j, done := range t.done {
			t.zero(t.from[j]...)
			for i := range fresh {
				t.scope(func() { t.orAnd(t.chain(i, j), fresh[i], t.from[j]) })
			}
			t.remove(done, t.from[j])
		}
		t.do("CBNZ", t.nonzero(slices.Concat(t.from[:3]...)...), again)
	})
	for i, done := range t.done {
		t.scope(func() {
			source := t.playInner(i, done)
			t.move(source, 3, func(j int) []vreg {
				if j < 3 {
					return t.chain(i, j)
				}
				return t.cube(t.get("ADD", t.tops[j-3].times(cubeBytes), t.space), afterAt+16*i*cubeBytes)
			})
			t.unite(source, t.stand)
		})
	}
	for i, p := range t.plays {
		t.store(p, t.from[3+i]...)
	}
}
