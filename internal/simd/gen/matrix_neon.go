package main

import "fmt"

// The kernels of matrix.go, with the same operations in the same order.
func init() {
	neonFamilies["matrix"] = func(n *neon) {
		for vectors := 1; vectors <= 4; vectors++ {
			n.gemmPanel(vectors)
		}
		n.addRows()
		n.reluGrad()
		n.adam()
		n.transpose()
	}
}

func (n *neon) floatArg(name string) (x vreg) {
	x = n.v()
	n.do("FMOVS", n.param(name), x)
	n.vector("VDUP", "S4", x.as("S[0]"), x)
	return x
}

// gemmPanel takes a part of a vector one column at a time, as there are no masked stores.
func (n *neon) gemmPanel(vectors int) {
	n.function(fmt.Sprint("gemm", vectors),
		"func(c, init, a, b *float32, ldc, ldi, rowA, colA, ldb, m, k int, floor float32, mask *int32)")
	column := n.get("MOVD", "ZR") // in bytes
	if vectors == 1 {
		mask, whole := n.arg("mask"), n.newLabel()
		n.do("CBNZ", n.get("MOVWU", mask.at(12)), whole)
		n.loop(func(again string) {
			n.gemmTiles(1, column, func(from greg, to []vreg) { n.do("FMOVS", from.at(0), to[0]) },
				func(to greg, from []vreg) { n.do("FMOVS", from[0], to.at(0)) })
			n.do("ADD", 4, column)
			n.do("CBNZ", n.get("MOVWU", indexed(mask, column)), again)
		})
		n.do("RET")
		n.label(whole)
	}
	n.gemmTiles(vectors, column, func(from greg, to []vreg) { n.load(from, 0, to...) }, func(to greg, from []vreg) { n.store(to, from...) })
	n.do("RET")
}

func (n *neon) gemmTiles(vectors int, column greg, load, store func(greg, []vreg)) {
	c, initial, a, firstB, m := n.arg("c"), n.arg("init"), n.arg("a"), n.arg("b"), n.arg("m")
	ldc, ldi, rowA, colA, ldb := n.arg("ldc"), n.arg("ldi"), n.arg("rowA"), n.arg("colA"), n.arg("ldb")
	for _, p := range []greg{c, initial, firstB} {
		n.do("ADD", column, p)
	}
	for _, rows := range []int{6, 3, 1} {
		done := n.newLabel()
		n.loop(func(again string) {
			n.do("CMP", rows, m)
			n.do("BLT", done)
			sums, rowsA := make([][]vreg, rows), make([]greg, rows)
			for i := range sums {
				sums[i], rowsA[i] = n.vs(vectors), n.get("MOVD", a)
				load(initial, sums[i])
				n.do("ADD", ldi, initial)
				n.do("ADD", rowA, a)
			}
			b, offset := n.get("MOVD", firstB), n.get("MOVD", "ZR")
			n.countDown(n.arg("k"), 1, func() {
				rowB, xs := n.vs(vectors), n.vs(3)
				load(b, rowB)
				for i := range sums {
					n.do("FMOVS", indexed(rowsA[i], offset), xs[i%3])
					for j := range rowB {
						n.word(fmla0, xs[i%3], rowB[j], sums[i][j])
					}
				}
				n.do("ADD", colA, offset)
				n.do("ADD", ldb, b)
			})
			floor := n.floatArg("floor")
			for _, row := range sums {
				for _, sum := range row {
					n.word(fmax, floor, sum, sum) // a NaN survives
				}
				store(c, row)
				n.do("ADD", ldc, c)
			}
			n.do("SUB", rows, m)
			n.do("B", again)
		})
		n.label(done)
	}
}

// next loads a vector and moves the pointer past it, and put stores one in the same way.
func (n *neon) next(from greg) vreg {
	x := n.v()
	n.do("FMOVQ.P", from.at(16), x)
	return x
}

func (n *neon) put(x vreg, to greg) { n.do("FMOVQ.P", x, to.at(16)) }

func (n *neon) addRows() {
	n.function("addRows", "func(dst, src *float32, ldd, lds int, to, from *int32, n, size int)")
	dst, src, ldd, lds, to, from := n.arg("dst"), n.arg("src"), n.arg("ldd"), n.arg("lds"), n.arg("to"), n.arg("from")
	n.countDown(n.arg("n"), 1, func() {
		d, s := n.get("MADD", ldd, dst, n.get("MOVWU.P", to.at(4))), n.get("MADD", lds, src, n.get("MOVWU.P", from.at(4)))
		n.countDown(n.arg("size"), 16, func() {
			x := n.next(s)
			n.word(fadd, n.load(d, 0, n.v())[0], x, x)
			n.put(x, d)
		})
	})
	n.do("RET")
}

func (n *neon) reluGrad() {
	n.function("reluGrad", "func(dst, grad, out *float32, size int)")
	dst, grad, out := n.arg("dst"), n.arg("grad"), n.arg("out")
	n.countDown(n.arg("size"), 16, func() {
		x := n.next(out)
		n.word(fcmgt0, x, x)
		n.vector("VAND", "B16", n.next(grad), x, x)
		n.put(x, dst)
	})
	n.do("RET")
}

func (n *neon) adam() {
	n.function("adam", "func(p, grad, m, v *float32, size int, scale, keep1, keep2, rate, epsilon, tiny float32)")
	p, g, firsts, seconds := n.arg("p"), n.arg("grad"), n.arg("m"), n.arg("v")
	scale, keep1, keep2 := n.floatArg("scale"), n.floatArg("keep1"), n.floatArg("keep2")
	rate, epsilon, tiny := n.floatArg("rate"), n.floatArg("epsilon"), n.floatArg("tiny")
	fused := func(a, b, plus vreg) vreg {
		sum := n.v()
		n.vector("VMOV", "B16", plus, sum)
		n.vector("VFMLA", "S4", a, b, sum)
		return sum
	}
	// average returns x + keep·(moment − x), and stores it as the new moment.
	average := func(moment greg, keep, x vreg) vreg {
		y := n.load(moment, 0, n.v())[0]
		n.word(fsub, x, y, y)
		y = fused(keep, y, x)
		n.put(y, moment)
		return y
	}
	n.countDown(n.arg("size"), 16, func() {
		x := fused(n.next(g), scale, tiny)
		first := average(firsts, keep1, x)
		n.word(fmul, x, x, x)
		second := average(seconds, keep2, x)
		n.word(fsqrt, second, second)
		n.word(fadd, epsilon, second, second)
		n.word(fdiv, second, first, first)
		n.load(p, 0, x)
		n.vector("VFMLS", "S4", rate, first, x)
		n.put(x, p)
	})
	n.do("RET")
}

func (n *neon) transpose() {
	n.function("transpose", "func(dst, src *float32, ldd, lds, size int)")
	dst, ldd, lds := n.arg("dst"), n.arg("ldd"), n.arg("lds")
	rows := []greg{n.arg("src")}
	for i := range 3 {
		rows = append(rows, n.get("ADD", lds, rows[i]))
	}
	n.countDown(n.arg("size"), 16, func() {
		xs := []vreg{n.next(rows[0]), n.next(rows[1]), n.next(rows[2]), n.next(rows[3])}
		for range 2 { // two perfect shuffles of sixteen values transpose them
			zipped := n.vs(4)
			for i, to := range zipped {
				n.vector(fmt.Sprint("VZIP", 1+i%2), "S4", xs[2+i/2], xs[i/2], to)
			}
			xs = zipped
		}
		for _, x := range xs {
			n.store(dst, x)
			n.do("ADD", ldd, dst)
		}
	})
	n.do("RET")
}
