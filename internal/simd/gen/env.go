package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	families["env"] = func(w width) {
		envAdvance(w)
		envLockstep(w)
		if !w.wide() {
			spreadOneHot()
		}
	}
}

// Byte offsets in an env.Env, which starts with a golf.View, and in an env.moveTables. Package
// env's tests hold the kernel equal to the engine, so a change of layout cannot pass unnoticed.
const (
	envStockLow, envStockHigh, envStock = 40, 48, 55
	envWaste, envCards, envLegal        = 60, 62, 63
	envOrder, envLeft, envSize          = 64, 104, 128
	envViewSize, envCompactSize         = 64, 49
	envLaneSize                         = 96 // of an env.lane

	envKeep, envLift, envTake     = 0, 8 * 64, 16 * 64
	envFollowers, envPay, envDraw = 40 * 64, 44 * 64, 44*64 + 32
	envMasks                      = 45 * 64
)

// envAdvance writes the kernel of env.Vector.advanceCompact. A view is one or two vectors,
// and a move is the same few operations on them whatever its action.
func envAdvance(w width) {
	build.TEXT("advance"+w.name, build.NOSPLIT,
		"func(envs, tables *byte, i, n int, actions, observations, masks, cards *byte, rewards *float32) int")
	build.Pragma("noescape")
	param := func(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
	e, tables, i, observation := param("envs"), param("tables"), param("i"), param("observations")
	actions, masks, cards, rewards := param("actions"), param("masks"), param("cards"), param("rewards")
	n, _ := build.Param("n").Resolve()
	field := func(offset int) operand.Mem { return operand.Mem{Base: e, Disp: offset} }
	at, load := envAt, envLoad

	build.Label("loop")
	a := load(at(actions, i, 1, 0))
	build.BTL(a.As32(), load(field(envLegal)).As32())
	build.JCC(operand.LabelRef("done"))
	build.CMPB(field(envCards), operand.U8(2))
	build.JLT(operand.LabelRef("done"))
	build.CMPL(field(envLeft), operand.U8(2))
	build.JLT(operand.LabelRef("done"))

	pay := build.XMM()
	build.VMOVSS(at(tables, a, 4, envPay), pay)
	build.VMOVSS(pay, at(rewards, i, 4, 0))
	move := envMove(w, e, tables, a)
	move.store(e)
	waste, plays := move.waste, move.legal
	build.DECL(field(envLeft))
	build.MOVB(plays.As8(), at(masks, i, 1, 0))
	build.MOVB(load(field(envCards)).As8(), at(cards, i, 1, 0))

	build.Comment("Write the observation in words, each over the spare byte of the one before.")
	word := build.GP64()
	for depth := range 5 {
		build.MOVQ(field(8*depth), word)
		build.MOVQ(word, operand.Mem{Base: observation, Disp: 7 * depth})
	}
	build.MOVQ(field(envStockHigh-2), word)
	build.MOVQ(word, operand.Mem{Base: observation, Disp: envCompactSize - 8})
	build.ORQ(field(envStockLow), waste)
	build.MOVQ(waste, operand.Mem{Base: observation, Disp: 35})

	build.SUBQ(operand.I8(-envSize), e)
	build.ADDQ(operand.U8(envCompactSize), observation)
	build.INCQ(i)
	build.CMPQ(i, n.Addr)
	build.JLT(operand.LabelRef("loop"))
	build.Label("done")
	build.VZEROUPPER()
	build.Store(i, build.ReturnIndex(0))
	build.RET()
}

// envLockstep writes the kernel of env.Lockstep.Step.
func envLockstep(w width) {
	build.TEXT("lockstep"+w.name, build.NOSPLIT, "func(lanes, tables *byte, n int, actions, views *byte, over *int32) (moved, ended int)")
	build.Pragma("noescape")
	param := func(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
	e, tables, n, actions, view, over := param("lanes"), param("tables"), param("n"), param("actions"), param("views"), param("over")
	i, ended := build.GP64(), build.GP64()
	build.XORL(i.As32(), i.As32())
	build.XORL(ended.As32(), ended.As32())

	build.Label("loop")
	a := envLoad(envAt(actions, i, 1, 0))
	build.CMPL(a.As32(), operand.U8(7))
	build.JHI(operand.LabelRef("done"))
	build.BTL(a.As32(), envLoad(operand.Mem{Base: e, Disp: envLegal}).As32())
	build.JCC(operand.LabelRef("done"))
	build.Comment("A move that takes the last card leaves no draw.")
	last := envLoad(operand.Mem{Base: e, Disp: envCards})
	build.ORL(envAt(tables, a, 4, envDraw), last.As32())
	move := envMove(w, e, tables, a)
	build.DECL(last.As32())
	build.CMOVLEQ(last.As32(), move.legal.As32())
	move.store(e)
	move.store(view)

	build.Comment("Note the lane, and keep the note if its game is over.")
	build.MOVL(i.As32(), envAt(over, ended, 4, 0))
	build.CMPL(move.legal.As32(), operand.U8(1))
	build.ADCQ(operand.U8(0), ended)

	build.ADDQ(operand.U8(envLaneSize), e)
	build.ADDQ(operand.U8(envViewSize), view)
	build.INCQ(i)
	build.CMPQ(i, n)
	build.JLT(operand.LabelRef("loop"))
	build.Label("done")
	build.VZEROUPPER()
	build.Store(i, build.ReturnIndex(0))
	build.Store(ended, build.ReturnIndex(1))
	build.RET()
}

func envAt(base, index reg.Register, scale uint8, offset int) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: scale, Disp: offset}
}

func envLoad(from operand.Op) reg.GPVirtual {
	r := build.GP64()
	build.MOVBLZX(from, r.As32())
	return r
}

// An envMoved is a view after a move, in registers.
type envMoved struct {
	view         []reg.VecVirtual // but for its waste and its legal actions
	waste, legal reg.GPVirtual
}

func (m envMoved) store(to reg.Register) {
	for k, v := range m.view {
		build.VMOVUPS(v, operand.Mem{Base: to, Disp: k * envViewSize / len(m.view)})
	}
	build.MOVB(m.waste.As8(), operand.Mem{Base: to, Disp: envWaste})
	build.MOVB(m.legal.As8(), operand.Mem{Base: to, Disp: envLegal})
}

// envMove makes legal action a, which it overwrites, in the golf.Position at e. It takes the tableau
// to have a card left.
func envMove(w width, e, tables reg.Register, a reg.GPVirtual) envMoved {
	field := func(offset int) operand.Mem { return operand.Mem{Base: e, Disp: offset} }
	at, load := envAt, envLoad
	build.Comment("The card that a draw turns up, or zero for a play.")
	drawn := load(at(e, load(field(envStock)), 1, envOrder))
	build.ANDL(at(tables, a, 4, envDraw), drawn.As32())
	waste := load(at(e, a, 1, 0))
	build.ORL(drawn.As32(), waste.As32())

	build.Comment("Lift the column by one row, and take the card from the counts.")
	build.ADDL(a.As32(), drawn.As32())
	build.SHLL(operand.U8(6), drawn.As32())
	build.SHLL(operand.U8(6), a.As32())
	and, or := build.VPAND, build.VPOR
	if w.bytes == 64 {
		and = func(x, y, z operand.Op) { build.VPANDQ(x, y, z) }
		or = func(x, y, z operand.Op) { build.VPORQ(x, y, z) }
	}
	var view []reg.VecVirtual
	for offset := 0; offset < envViewSize; offset += w.bytes {
		v := w.vec()
		build.VMOVUPS(field(offset), v)
		and(at(tables, a, 1, envKeep+offset), v, v)
		if offset == 0 {
			below := build.YMM()
			build.VMOVDQU(field(8), below)
			build.VPAND(at(tables, a, 1, envLift), below, below)
			if w.bytes == 64 {
				or(below.AsZ(), v, v)
			} else {
				or(below, v, v)
			}
		}
		build.VPSUBB(at(tables, drawn, 1, envTake+offset), v, v)
		view = append(view, v)
	}

	build.Comment("Compare the exposed cards with the waste's two followers.")
	exposed, plays, higher := build.XMM(), build.GP64(), build.GP64()
	build.VPBROADCASTQ(view[0].AsX(), exposed)
	build.LEAQ(at(waste, waste, 1, 0), plays)
	build.VPCMPEQB(at(tables, plays, 8, envFollowers), exposed, exposed)
	build.VPMOVMSKB(exposed, plays.As32())
	build.RORXL(operand.U8(8), plays.As32(), higher.As32())
	build.ORL(higher.As32(), plays.As32())
	build.ANDL(operand.U8(0x7f), plays.As32())

	build.Comment("Look up the legal actions by the plays and by whether the stock still has a card.")
	build.CMPB(load(at(tables, drawn, 1, envTake+envStock)).As8(), field(envStock))
	build.ADCL(plays.As32(), plays.As32())
	build.MOVBLZX(at(tables, plays, 1, envMasks), plays.As32())

	return envMoved{view, waste, plays}
}
