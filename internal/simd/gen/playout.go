package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { families["playout"] = playoutKernel }

// The layout of agents/internal/playout, whose plain Go version says what the kernel computes.
const (
	playoutColumns = 7
	playoutLanes   = 64
	playoutLower   = playoutColumns // rows of the table
	playoutHigher  = playoutColumns + 1
)

// The rows of a block that follow the columns' heights.
const (
	playoutWaste = playoutColumns + iota
	playoutLast
	playoutEvenSeeds
	playoutOddSeeds
	playoutSize
	playoutInner
	playoutOuter
	playoutScramble
	playoutCards
	playoutRows
)

// A playoutWriter writes one move of a vector of playouts.
type playoutWriter struct {
	width
	table, block reg.Register
	constants    map[uint16]operand.Op
}

// playoutKernel makes one move in every lane of every block, and repeats that until all have ended.
// The blocks are independent, so the processor overlaps their long chains of dependent steps.
func playoutKernel(w width) {
	build.TEXT("finish"+w.name, attr.NOSPLIT, fmt.Sprintf("func(table *[9][16]byte, blocks *[%d][%d]byte, n int)", playoutRows, playoutLanes))
	build.Pragma("noescape")
	p := playoutWriter{width: w, table: build.Load(build.Param("table"), build.GP64()), block: build.GP64()}
	p.loadConstants(0x0101, 0x0f0f, 0x1010, 0x00ff, 0xff00, 0xffff, playoutMultiplier)
	left, alive := build.GP64(), w.vec()

	build.Label("round")
	build.Load(build.Param("blocks"), p.block)
	build.Load(build.Param("n"), left)
	p.xor(alive, alive, alive)
	build.Label("block")
	for offset := 0; offset < playoutLanes; offset += w.bytes {
		waste := p.move(func(row int) operand.Mem { return operand.Mem{Base: p.block, Disp: row*playoutLanes + offset} })
		build.VPMAXUB(waste, alive, alive)
	}
	build.ADDQ(operand.U32(playoutRows*playoutLanes), p.block)
	build.DECQ(left)
	build.JNZ(operand.LabelRef("block"))
	if p.masked() {
		k := build.K()
		build.VPTESTMB(alive, alive, k)
		build.KORTESTQ(k, k)
	} else {
		build.VPTEST(alive, alive)
	}
	build.JNZ(operand.LabelRef("round"))
	build.VZEROUPPER()
	build.RET()
}

const playoutMultiplier = 25173

func (p playoutWriter) masked() bool { return p.bytes == 64 }

// loadConstants makes a vector of each 16-bit word, in a register if there are enough of them.
func (p *playoutWriter) loadConstants(words ...uint16) {
	p.constants = map[uint16]operand.Op{}
	for _, word := range words {
		gp, x, v := build.GP32(), build.XMM(), p.vec()
		build.MOVL(operand.U32(word), gp)
		build.VMOVD(gp, x)
		build.VPBROADCASTW(x, v)
		p.constants[word] = v
		if !p.masked() {
			p.constants[word] = build.AllocLocal(p.bytes)
			p.copy(v, p.constants[word])
		}
	}
}

// move makes one move in each lane and returns the new waste.
func (p playoutWriter) move(row func(int) operand.Mem) reg.VecVirtual {
	rank := p.vec()
	build.VPSRLW(operand.U8(4), p.register(row(playoutWaste)), rank)
	p.and(p.constants[0x0f0f], rank, rank)
	lower, higher := p.lookUp(playoutLower, rank), p.lookUp(playoutHigher, rank)

	// sums[c] is the weight of the playable columns up to c.
	var tops, sums [playoutColumns]reg.VecVirtual
	for c := range sums {
		tops[c], sums[c] = p.lookUp(c, row(c)), p.vec()
		other := p.vec()
		p.xor(lower, tops[c], sums[c])
		p.xor(higher, tops[c], other)
		build.VPMINUB(other, sums[c], sums[c])
		build.VPSUBUSB(sums[c], p.register(p.constants[0x1010]), sums[c])
		if c > 0 {
			build.VPADDB(sums[c-1], sums[c], sums[c])
		}
	}
	total := sums[playoutColumns-1]
	pick, waste := p.pick(row, total), p.draw(row, total)

	var before reg.Register // the lanes whose pick is in an earlier column
	for c := range sums {
		height := p.register(row(c))
		if p.masked() {
			upTo := build.K()
			build.VPCMPGTB(pick, sums[c], upTo)
			here := upTo
			if c > 0 {
				here = build.K()
				build.KANDNQ(upTo, before, here)
			}
			build.VMOVDQU8(tops[c], here, waste)
			build.VPSUBB(p.constants[0x0101], height, here, height)
			before = upTo
		} else {
			upTo := sums[c]
			build.VPCMPGTB(pick, upTo, upTo)
			here := upTo
			if c > 0 {
				here = p.vec()
				p.xor(before, upTo, here)
			}
			build.VPBLENDVB(here, p.lookUp(c, height), waste, waste) // no register was free to keep tops[c]
			build.VPADDB(here, height, height)
			before = upTo
		}
		p.copy(height, row(c))
	}
	p.copy(waste, row(playoutWaste))
	return waste
}

// pick advances each lane's 16-bit generator and scales it to a number below total.
func (p playoutWriter) pick(row func(int) operand.Mem, total reg.VecVirtual) reg.VecVirtual {
	scale := func(seeds int, half uint16) reg.VecVirtual {
		seed, out := p.register(row(seeds)), p.vec()
		build.VPMULLW(p.constants[playoutMultiplier], seed, seed)
		build.VPSUBW(p.constants[0xffff], seed, seed)
		p.copy(seed, row(seeds))
		p.and(p.constants[half], total, out)
		build.VPMULHUW(seed, out, out)
		return out
	}
	even, odd := scale(playoutEvenSeeds, 0x00ff), scale(playoutOddSeeds, 0xff00)
	p.and(p.constants[0xff00], odd, odd)
	build.VPADDB(odd, even, even)
	return even
}

// draw returns each lane's next stock card, or zero, and takes it in the lanes where nothing plays.
func (p playoutWriter) draw(row func(int) operand.Mem, total reg.VecVirtual) reg.VecVirtual {
	last, card, t := p.register(row(playoutLast)), p.vec(), p.vec()
	from := last
	for _, round := range [][2]int{{playoutInner, playoutScramble}, {playoutOuter, playoutCards}} {
		build.VPADDB(row(round[0]), from, card)
		build.VPSUBB(row(playoutSize), card, t)
		build.VPMINUB(t, card, card)
		build.VPSHUFB(card, p.register(row(round[1])), card)
		from = card
	}
	build.VPSHUFB(last, p.register(p.constants[0xffff]), t) // zero where last is negative
	p.and(t, card, card)
	build.VPSUBUSB(total, p.register(p.constants[0x0101]), t)
	build.VPSUBB(t, last, last)
	p.copy(last, row(playoutLast))
	return card
}

// lookUp returns the entries of one row of the table.
func (p playoutWriter) lookUp(row int, index operand.Op) reg.VecVirtual {
	v, entries := p.vec(), operand.Mem{Base: p.table, Disp: 16 * row}
	if p.masked() {
		build.VBROADCASTI32X4(entries, v)
	} else {
		build.VBROADCASTI128(entries, v)
	}
	build.VPSHUFB(index, v, v)
	return v
}

func (p playoutWriter) register(op operand.Op) reg.VecVirtual {
	v, ok := op.(reg.VecVirtual)
	if !ok {
		v = p.vec()
		p.copy(op, v)
	}
	return v
}

func (p playoutWriter) copy(from, to operand.Op) { build.VMOVUPS(from, to) }
func (p playoutWriter) xor(a, b, to operand.Op)  { build.VXORPS(a, b, to) }
func (p playoutWriter) and(a, b, to operand.Op)  { build.VANDPS(a, b, to) }
