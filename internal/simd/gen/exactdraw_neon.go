package main

import "math"

// drawValues reads a lane rank's term from a shifted address, as AVX2 does.
func (n *neon) drawValues() {
	n.function("draw",
		"func(space, weights *int16, rowOf, positions *uint16, nPositions int, header, terms *uint32, pairs int, set *uint64, setWords int, end int16)")
	d := neonDraw{n, n.arg("space"), n.arg("weights"), n.arg("positions"), n.r()}
	header, own, one := n.arg("header"), n.get("ADD", valueBytes, d.space), n.v()
	n.do("MOVWU", header.at(0), d.stop)
	n.scope(func() {
		zero, to := n.zero(n.v())[0], n.get("MOVD", d.positions)
		n.countDown(n.arg("nPositions"), valueBytes/2, func() { n.putFour([]vreg{zero, zero, zero, zero}, to) })
		end := n.broadcast("H8", n.get("MOVH", n.param("end")))
		n.putFour([]vreg{end, end, end, end}, own)
		n.vector("VDUP", "S4", n.get("MOVD", int(math.Float32bits(1))), one)
	})
	set, position := n.arg("set"), n.get("MOVD", "ZR")
	rest := n.get("MOVD", set.at(0))
	n.scope(func() { n.do("AND", n.get("SUB", 1, rest), rest) })
	n.eachMember(set, rest, func(index greg) {
		for i := range prefetches {
			n.scope(func() { n.do("PRFM", n.element(own, header, 2+i, valueBytes).at(0), "PLDL2KEEP") })
		}
		sums, cards := n.zero(n.vs(8)...), n.zero(n.vs(4)...)
		n.scope(func() { d.addPairs(index, sums, cards) })
		for i, sum := range sums {
			n.scope(func() {
				inverse := n.v()
				n.do([]string{"VUXTL", "VUXTL2"}[i%2], cards[i/2].as([]string{"H4", "H8"}[i%2]), inverse.as("S4"))
				n.word(scvtf, inverse, inverse)
				n.word(fdiv, inverse, one, inverse)
				n.word(scvtf, sum, sum)
				n.word(fmul, inverse, sum, sum)
				n.word(fcvtns, sum, sum)
			})
		}
		for i := range 4 {
			n.vector("VUZP1", "H8", sums[2*i+1], sums[2*i], sums[i])
		}
		n.putFour(sums[:4], own)
		n.do("ADD", valueBytes/8, position)
		n.do("MOVH", position, indexed(d.positions, index.times(2)))
	})
	n.do("RET")
}

type neonDraw struct {
	*neon
	space, weights, positions, stop greg
}

// addPairs adds up one vector's weighted terms, four lanes a register, and its cards, eight lanes a
// register. The pairs that look furthest back come first, since their operands are ready first.
func (d neonDraw) addPairs(index greg, sums, cards []vreg) {
	count, rows, terms := d.arg("pairs"), d.arg("rowOf"), d.arg("terms")
	d.do("ADD", index.times(2*maxPairs), rows)
	d.scope(func() { d.do("MADD", count, terms, d.get("MOVD", 2*termBytes), terms) })
	d.loop(func(again string) {
		d.do("SUB", 1, count)
		d.do("SUB", 2*termBytes, terms)
		row, skip := d.get("MOVHU", indexed(rows, count.times(2))), d.newLabel()
		d.do("CBZ", row, skip)
		d.do("ADD", row.times(8), d.weights, row)
		var plays, stops [2]greg
		for side := range 2 {
			at, shift := d.r(), d.r()
			d.do("LDPW", terms.at(side*termBytes), pair(at, shift))
			d.do("SUB", at, index, at)
			d.do("MOVHU", indexed(d.positions, at.times(2)), at)
			d.do("ADD", at.times(8), d.space, at)
			d.do("SUB", shift.times(2), at)
			d.do("ADD", d.stop.times(valueBytes), at, shift)
			plays[side], stops[side] = d.element(at, terms, side*termBytes/4+2, valueBytes), shift
		}
		for half := range 2 {
			d.scope(func() {
				offset := half * valueBytes / 2
				low, high := d.load(row, offset, d.vs(2)...), d.load(row, valueBytes+offset, d.vs(2)...)
				for side, unzip := range []string{"VUZP1", "VUZP2"} {
					for i, best := range d.least(plays[side], stops[side], offset, 2) {
						counts, k := d.v(), 2*half+i
						d.vector(unzip, "H8", high[i], low[i], counts)
						d.vector("VADD", "H8", counts, cards[k], cards[k])
						d.word(smlal, counts, best, sums[2*k])
						d.word(smlal2, counts, best, sums[2*k+1])
					}
				}
			})
		}
		d.label(skip)
		d.do("CBNZ", count, again)
	})
}
