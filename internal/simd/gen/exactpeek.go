package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // avo programs read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // as above
	"github.com/mmcloughlin/avo/reg"
)

// The layout of a sweeper's space, in bytes.
const (
	cubeBytes = 32
	rowWords  = 4 * cubeBytes
	afterAt   = 16 * 8 * cubeBytes
	chainAt   = afterAt + 16*3*cubeBytes
)

const unrolledRounds = 2

// visitCubes runs the turns of one node of the sweep that sees the stock's order. A cube is 256
// bits at either width; AVX-512 adds three-way logic.
func visitCubes(w width) {
	TEXT("visit"+w.name, NOSPLIT, "func(space, stands *uint64, node *uint32, wastes *uint32) (first int)")
	Pragma("noescape")
	locals := AllocLocal(6 * 8)
	space, node := intArg("space"), Mem{Base: intArg("node")}
	stand := YMM()
	VMOVUPS(Mem{Base: element(space, node, 3, 5)}, stand)
	c := &cubeTurn{w: w, space: space, stand: stand, lasts: locals}
	for i := range 4 {
		c.plays[i] = element(space, node, 4+i, 5)
		MOVQ(element(space, node, 8+i, 5), c.lasts.Offset(8*i))
		c.tops[i] = field(node, 12+i)
		SHLQ(U8(2), c.tops[i])
	}
	// turn counts in units of four bytes, so that it indexes both cubes and wastes.
	turn, end := field(node, 0), locals.Offset(32)
	SHLQ(U8(2), turn)
	turns := field(node, 1)
	SHLQ(U8(2), turns)
	MOVQ(turns, end)
	mustPlay := locals.Offset(40)
	MOVQ(field(node, 2), mustPlay)
	c.turn, c.done = turn, [3]reg.VecVirtual{zeroCube(), zeroCube(), zeroCube()}

	Label("scan")
	some := YMM()
	VPOR(c.played(0), stand, some)
	for i := 1; i < 4; i++ {
		VPOR(c.played(i), some, some)
	}
	VPTEST(some, some)
	JNZ(LabelRef("found"))
	ADDQ(U8(4), turn)
	CMPQ(turn, end)
	JL(LabelRef("scan"))
	Label("found")
	first := GP64()
	RORXQ(U8(2), turn, first)
	Store(first, Return("first"))
	CMPQ(turn, end)
	JGE(LabelRef("done"))
	CMPQ(mustPlay, U8(0))
	JNE(LabelRef("forced"))
	for _, name := range []string{"free", "forced"} {
		Label(name)
		c.run(name, name == "forced")
		ADDQ(U8(4), turn)
		CMPQ(turn, end)
		JL(LabelRef(name))
		JMP(LabelRef("done"))
	}
	Label("done")
	VZEROUPPER()
	RET()
}

type cubeTurn struct {
	w           width
	space, turn reg.Register
	plays, tops [4]reg.GPVirtual
	lasts       Mem
	stand       reg.VecVirtual
	done        [3]reg.VecVirtual // where each inner column has been played
}

func (c *cubeTurn) played(i int) Mem { return Mem{Base: c.plays[i], Index: c.turn, Scale: 8} }

func zeroCube() reg.VecVirtual { return avx2.zero() }

// playInner returns a cube with one card less in an inner column.
func playInner(column int, from reg.VecVirtual) reg.VecVirtual {
	shift := []uint8{1, 6, 36}[column]
	high, low := YMM(), YMM()
	VPERMQ(U8(0x39), from, high)
	VPSLLQ(U8(64-shift), high, high)
	VPSRLQ(U8(shift), from, low)
	VPOR(low, high, high)
	return high
}

func (c *cubeTurn) run(name string, mustPlay bool) {
	var from [7]reg.VecVirtual // where each column is played, the inner ones first
	for i := range from {
		from[i] = zeroCube()
	}
	// move makes the moves of some columns from a cube, and adds where the turn can stop.
	move := func(source reg.VecVirtual, firstColumn int, mask func(column int) Op) {
		var forced reg.VecVirtual
		if mustPlay {
			forced = zeroCube()
		}
		for i := range from {
			if i >= firstColumn || mustPlay {
				m := mask(i)
				if i >= firstColumn {
					c.w.orAnd(m, source, from[i])
				}
				if mustPlay {
					VPOR(m, forced, forced)
				}
			}
		}
		if mustPlay {
			VPANDN(source, forced, source)
		}
		VPOR(source, c.stand, c.stand)
	}
	onWaste := func(source reg.VecVirtual, row reg.Register) {
		move(source, 0, func(i int) Op {
			if i < 3 {
				return Mem{Base: row, Disp: i * cubeBytes}
			}
			mask := YMM()
			VPBROADCASTQ(Mem{Base: row, Index: c.tops[i-3], Scale: 2, Disp: rowWords}, mask)
			return mask
		})
	}
	drawn := YMM()
	VMOVAPS(c.stand, drawn)
	VXORPS(c.stand, c.stand, c.stand)
	for i := range 4 {
		source := YMM()
		VMOVUPS(c.played(i), source)
		onWaste(source, word64(c.lasts, i))
	}
	onWaste(drawn, element(c.space, Mem{Base: intArg("wastes"), Index: c.turn, Scale: 1}, 0, 5))

	chain := func(i, j int) Mem { return Mem{Base: c.space, Disp: chainAt + (3*i+j)*cubeBytes} }
	if mustPlay {
		for _, done := range c.done {
			VXORPS(done, done, done)
		}
	}
	// Most turns need the first rounds, and a wrong guess at a branch costs more than a round.
	for round := range unrolledRounds {
		if round == unrolledRounds-1 {
			Label(name + "Round")
		}
		var fresh [3]reg.VecVirtual
		for i := range fresh {
			if round == 0 {
				VPANDN(from[i], c.done[i], from[i])
			}
			VPOR(from[i], c.done[i], c.done[i])
			fresh[i] = playInner(i, from[i])
		}
		for j := range 3 {
			VPAND(chain(0, j), fresh[0], from[j])
			c.w.orAnd(chain(1, j), fresh[1], from[j])
			c.w.orAnd(chain(2, j), fresh[2], from[j])
			VPANDN(from[j], c.done[j], from[j])
		}
	}
	some := YMM()
	VPOR(from[0], from[1], some)
	VPOR(from[2], some, some)
	VPTEST(some, some)
	JNZ(LabelRef(name + "Round"))

	for i, done := range c.done {
		source := playInner(i, done)
		move(source, 3, func(j int) Op {
			if j < 3 {
				return chain(i, j)
			}
			return Mem{Base: c.space, Index: c.tops[j-3], Scale: 8, Disp: afterAt + 16*i*cubeBytes}
		})
	}
	for i := range 4 {
		VMOVUPS(from[3+i], c.played(i))
	}
	VMOVUPS(c.stand, Mem{Base: intArg("stands"), Index: c.turn, Scale: 8})
}
