package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // avo programs read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // as above
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	families["matrix"] = func(w width) {
		// Six rows of this many accumulators leave room for a row of B and a broadcast.
		for vectors := 1; vectors <= w.bytes/16; vectors++ {
			gemmPanel(w, vectors)
		}
		addRows(w)
		reluGrad(w)
		adam(w)
		transpose(w)
	}
}

func intArg(name string) reg.Register { return Load(Param(name), GP64()) }

func floatArg(w width, name string) reg.VecVirtual {
	v := w.vec()
	arg, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	VBROADCASTSS(arg.Addr, v)
	return v
}

// floatMask loads and stores the lanes that the argument "mask" selects.
func floatMask(w width) (load func(Mem, reg.VecVirtual), store func(reg.VecVirtual, Mem)) {
	lanes := w.vec()
	VMOVUPS(Mem{Base: intArg("mask")}, lanes)
	if w.bytes == avx2.bytes {
		return func(m Mem, v reg.VecVirtual) { VMASKMOVPS(m, lanes, v) },
			func(v reg.VecVirtual, m Mem) { VMASKMOVPS(v, lanes, m) }
	}
	k := K()
	VPMOVD2M(lanes, k)
	return func(m Mem, v reg.VecVirtual) { VMOVUPS_Z(m, k, v) }, func(v reg.VecVirtual, m Mem) { VMOVUPS(v, k, m) }
}

// gemmPanel writes C = max(floor, Init + A·B) for a panel of columns that is that many vectors
// wide. The one-vector panel is masked, and so serves any remainder. Strides are in bytes.
func gemmPanel(w width, vectors int) {
	TEXT(fmt.Sprintf("gemm%d%s", vectors, w.name), NOSPLIT,
		"func(c, init, a, b *float32, ldc, ldi, rowA, colA, ldb, m, k int, floor float32, mask *int32)")
	Pragma("noescape")
	load := func(m Mem, v reg.VecVirtual) { VMOVUPS(m, v) }
	store := func(v reg.VecVirtual, m Mem) { VMOVUPS(v, m) }
	if vectors == 1 {
		load, store = floatMask(w)
	}
	c, initial, a, m := intArg("c"), intArg("init"), intArg("a"), intArg("m")
	rowA, colA, ldb := intArg("rowA"), intArg("colA"), intArg("ldb")
	for _, rows := range []int{6, 3, 1} {
		label := func(name string) string { return fmt.Sprintf("%s%d", name, rows) }
		Label(label("tile"))
		CMPQ(m, U8(rows))
		JL(LabelRef(label("done")))
		sums, ldi := make([][]reg.VecVirtual, rows), intArg("ldi")
		for i := range sums {
			for j := range vectors {
				sums[i] = append(sums[i], w.vec())
				load(Mem{Base: initial, Disp: j * w.bytes}, sums[i][j])
			}
			ADDQ(ldi, initial)
		}
		var triples []reg.Register // each addresses three rows of A
		for i := range rows {
			if i%3 == 0 {
				triples = append(triples, GP64())
				MOVQ(a, triples[i/3])
			}
			ADDQ(rowA, a)
		}
		b, k := intArg("b"), intArg("k")
		Label(label("step"))
		rowB := make([]reg.VecVirtual, vectors)
		for j := range rowB {
			rowB[j] = w.vec()
			load(Mem{Base: b, Disp: j * w.bytes}, rowB[j])
		}
		for i := range sums {
			at, x := Mem{Base: triples[i/3]}, w.vec()
			if i%3 > 0 {
				at = at.Idx(rowA, uint8(i%3))
			}
			VBROADCASTSS(at, x)
			for j := range rowB {
				VFMADD231PS(rowB[j], x, sums[i][j])
			}
		}
		for _, p := range triples {
			ADDQ(colA, p)
		}
		ADDQ(ldb, b)
		DECQ(k)
		JNZ(LabelRef(label("step")))
		floor, ldc := floatArg(w, "floor"), intArg("ldc")
		for i := range sums {
			for j, sum := range sums[i] {
				VMAXPS(sum, floor, sum) // in this order a NaN survives
				store(sum, Mem{Base: c, Disp: j * w.bytes})
			}
			ADDQ(ldc, c)
		}
		SUBQ(U8(rows), m)
		JMP(LabelRef(label("tile")))
		Label(label("done"))
	}
	VZEROUPPER()
	RET()
}

// eachVector loops over the byte offsets of whole vectors below a positive size.
func eachVector(w width, size reg.Register, body func(at func(base reg.Register) Mem)) {
	offset := GP64()
	XORQ(offset, offset)
	Label("vector")
	body(func(base reg.Register) Mem { return Mem{Base: base, Index: offset, Scale: 1} })
	ADDQ(U8(w.bytes), offset)
	CMPQ(offset, size)
	JL(LabelRef("vector"))
}

// addRows goes through the pairs once for each panel of columns. A row stays in registers while
// consecutive pairs add to it.
func addRows(w width) {
	TEXT("addRows"+w.name, NOSPLIT, "func(dst, src *float32, ldd, lds int, to, from *int32, n, size int)")
	Pragma("noescape")
	dst, src, ldd, lds := intArg("dst"), intArg("src"), intArg("ldd"), intArg("lds")
	to, from, n, size := intArg("to"), intArg("from"), intArg("n"), intArg("size")
	for _, vectors := range []int{8, 4, 2, 1} {
		label := func(name string) string { return fmt.Sprintf("%s%d", name, vectors) }
		bytes := U32(vectors * w.bytes)
		Label(label("panel"))
		CMPQ(size, bytes)
		JL(LabelRef(label("done")))
		i := cleared()
		index := func(indices reg.Register) Mem { return Mem{Base: indices, Index: i, Scale: 4} }
		row := func(indices, stride, base reg.Register) Mem {
			p := field(index(indices), 0)
			IMULQ(stride, p)
			ADDQ(base, p)
			return Mem{Base: p}
		}
		Label(label("row"))
		current, d, sums := field(index(to), 0), row(to, ldd, dst), make([]reg.VecVirtual, vectors)
		for j := range sums {
			sums[j] = w.vec()
			VMOVUPS(d.Offset(j*w.bytes), sums[j])
		}
		Label(label("pair"))
		s := row(from, lds, src)
		for j, sum := range sums {
			VADDPS(s.Offset(j*w.bytes), sum, sum)
		}
		INCQ(i)
		CMPQ(i, n)
		JGE(LabelRef(label("store")))
		CMPL(current.As32(), index(to))
		JEQ(LabelRef(label("pair")))
		Label(label("store"))
		for j, sum := range sums {
			VMOVUPS(sum, d.Offset(j*w.bytes))
		}
		CMPQ(i, n)
		JL(LabelRef(label("row")))
		ADDQ(bytes, dst)
		ADDQ(bytes, src)
		SUBQ(bytes, size)
		JMP(LabelRef(label("panel")))
		Label(label("done"))
	}
	VZEROUPPER()
	RET()
}

func reluGrad(w width) {
	TEXT("reluGrad"+w.name, NOSPLIT, "func(dst, grad, out *float32, size int)")
	Pragma("noescape")
	dst, grad, out, zero := intArg("dst"), intArg("grad"), intArg("out"), w.vec()
	VXORPS(zero, zero, zero)
	eachVector(w, intArg("size"), func(at func(reg.Register) Mem) {
		const less = 1
		x := w.vec()
		if w.bytes == avx2.bytes {
			VCMPPS(U8(less), at(out), zero, x)
			VANDPS(at(grad), x, x)
		} else {
			k := K()
			VCMPPS(U8(less), at(out), zero, k)
			VMOVUPS_Z(at(grad), k, x)
		}
		VMOVUPS(x, at(dst))
	})
	VZEROUPPER()
	RET()
}

func adam(w width) {
	TEXT("adam"+w.name, NOSPLIT, "func(p, grad, m, v *float32, size int, scale, keep1, keep2, rate, epsilon, tiny float32)")
	Pragma("noescape")
	p, g, m, v := intArg("p"), intArg("grad"), intArg("m"), intArg("v")
	scale, keep1, keep2 := floatArg(w, "scale"), floatArg(w, "keep1"), floatArg(w, "keep2")
	rate, epsilon, tiny := floatArg(w, "rate"), floatArg(w, "epsilon"), floatArg(w, "tiny")
	eachVector(w, intArg("size"), func(at func(reg.Register) Mem) {
		// average returns x + keep·(moment − x), and stores it as the new moment.
		average := func(moment reg.Register, keep, x reg.VecVirtual) reg.VecVirtual {
			y := w.vec()
			VMOVUPS(at(moment), y)
			VSUBPS(x, y, y)
			VFMADD213PS(x, keep, y)
			VMOVUPS(y, at(moment))
			return y
		}
		x := w.vec()
		VMOVUPS(at(g), x)
		VFMADD213PS(tiny, scale, x)
		first := average(m, keep1, x)
		VMULPS(x, x, x)
		second := average(v, keep2, x)
		VSQRTPS(second, second)
		VADDPS(epsilon, second, second)
		VDIVPS(second, first, first)
		VFNMADD213PS(at(p), rate, first)
		VMOVUPS(first, at(p))
	})
	VZEROUPPER()
	RET()
}

// transpose turns a strip of four rows and n columns, n a multiple of the lanes, into n rows of four.
func transpose(w width) {
	TEXT("transpose"+w.name, NOSPLIT, "func(dst, src *float32, ldd, lds, size int)")
	Pragma("noescape")
	dst, ldd, lds := intArg("dst"), intArg("ldd"), intArg("lds")
	rows := []reg.Register{intArg("src")}
	for i := range 3 {
		rows = append(rows, GP64())
		LEAQ(Mem{Base: rows[i], Index: lds, Scale: 1}, rows[i+1])
	}
	eachVector(w, intArg("size"), func(at func(reg.Register) Mem) {
		var pairs, quads [4]reg.VecVirtual
		for i := 0; i < 4; i += 2 {
			x := w.vec()
			pairs[i], pairs[i+1] = w.vec(), w.vec()
			VMOVUPS(at(rows[i]), x)
			VUNPCKLPS(at(rows[i+1]), x, pairs[i])
			VUNPCKHPS(at(rows[i+1]), x, pairs[i+1])
		}
		for i := range 2 {
			quads[2*i], quads[2*i+1] = w.vec(), w.vec()
			VUNPCKLPD(pairs[i+2], pairs[i], quads[2*i])
			VUNPCKHPD(pairs[i+2], pairs[i], quads[2*i+1])
		}
		extract := func(part U8, x reg.VecVirtual, m Mem) { VEXTRACTF32X4(part, x, m) }
		if w.bytes == avx2.bytes {
			extract = func(part U8, x reg.VecVirtual, m Mem) { VEXTRACTF128(part, x, m) }
		}
		for part := range w.bytes / 16 {
			for _, quad := range quads {
				extract(U8(part), quad, Mem{Base: dst})
				ADDQ(ldd, dst)
			}
		}
	})
	VZEROUPPER()
	RET()
}
