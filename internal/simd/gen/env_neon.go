package main

// The kernels of env.go. A view takes four registers.
func init() {
	neonFamilies["env"] = func(n *neon) {
		n.envAdvance()
		n.envLockstep()
	}
}

// A neonEnv has the registers that both kernels keep from one game to the next.
type neonEnv struct {
	*neon
	game, tables, actions, i greg
	columns                  vreg // byte c of each half has bit c
	done                     string
}

func (n *neon) newEnv(games string, i greg) neonEnv {
	return neonEnv{n, n.arg(games), n.arg("tables"), n.arg("actions"), i,
		n.broadcast("D2", n.get("MOVD", 0x40201008040201)), n.newLabel()}
}

func (e neonEnv) viewByte(offset int) greg { return e.get("MOVBU", e.game.at(offset)) }

// lookUp loads an entry of that many bytes from the table at an offset.
func (e neonEnv) lookUp(mnemonic string, offset int, index greg, bytes int) greg {
	x := e.get("ADD", index.times(bytes), e.tables)
	e.do(mnemonic, x.at(offset), x)
	return x
}

// eachGame runs body on the games from i on, up to the first whose action is illegal.
func (e neonEnv) eachGame(gameBytes int, body func(a greg)) {
	end := e.arg("n")
	e.loop(func(again string) {
		a := e.get("MOVBU", indexed(e.actions, e.i))
		e.do("CMP", 7, a)
		e.do("BHI", e.done)
		e.scope(func() { e.do("TBZ", 0, e.get("LSR", a, e.viewByte(envLegal)), e.done) })
		body(a)
		e.do("ADD", gameBytes, e.game)
		e.do("ADD", 1, e.i)
		e.do("CMP", end, e.i)
		e.do("BLT", again)
	})
	e.label(e.done)
}

func (n *neon) envAdvance() {
	n.function("advance", "func(envs, tables *byte, i, n int, actions, observations, masks, cards *byte, rewards *float32) (next int)")
	e := n.newEnv("envs", n.arg("i"))
	observation, masks, cards, rewards := n.arg("observations"), n.arg("masks"), n.arg("cards"), n.arg("rewards")
	e.eachGame(envSize, func(a greg) {
		n.scope(func() {
			left := n.get("MOVW", e.game.at(envLeft))
			for _, x := range []greg{left, e.viewByte(envCards)} {
				n.do("CMP", 2, x)
				n.do("BLT", e.done)
			}
			n.do("MOVW", n.get("SUB", 1, left), e.game.at(envLeft))
			n.do("MOVW", e.lookUp("MOVWU", envPay, a, 4), indexed(rewards, e.i.times(4)))
		})
		view, waste, legal := e.move(a)
		e.storeView(e.game, view, waste, legal)
		n.do("MOVB", legal, indexed(masks, e.i))
		n.do("MOVB", e.viewByte(envCards), indexed(cards, e.i))
		// The observation is written in words, each over the spare byte of the one before.
		word := n.r()
		for depth := range 5 {
			n.do("MOVD", e.game.at(8*depth), word)
			n.do("MOVD", word, observation.at(7*depth))
		}
		n.do("MOVD", e.game.at(envStockHigh-2), word)
		n.do("MOVD", word, observation.at(envCompactSize-8))
		n.do("MOVD", e.game.at(envStockLow), word)
		n.do("ORR", waste, word)
		n.do("MOVD", word, observation.at(35))
		n.do("ADD", envCompactSize, observation)
	})
	n.do("MOVD", e.i, n.result("next"))
	n.do("RET")
}

func (n *neon) envLockstep() {
	n.function("lockstep", "func(lanes, tables *byte, n int, actions, views *byte, over *int32) (moved, ended int)")
	e := n.newEnv("lanes", n.get("MOVD", "ZR"))
	copies, over, ended := n.arg("views"), n.arg("over"), n.get("MOVD", "ZR")
	e.eachGame(envLaneSize, func(a greg) {
		// A move that takes the last card leaves no draw.
		last := e.viewByte(envCards)
		n.scope(func() { n.do("ORR", e.lookUp("MOVWU", envDraw, a, 4), last) })
		view, waste, legal := e.move(a)
		n.do("CMP", 1, last)
		n.do("CSEL", "EQ", "ZR", legal, legal)
		e.storeView(e.game, view, waste, legal)
		e.storeView(copies, view, waste, legal)
		n.do("ADD", envViewSize, copies)
		// The lane is noted, and the note kept if its game is over.
		n.do("MOVW", e.i, indexed(over, ended.times(4)))
		n.do("CMP", 0, legal)
		n.do("CINC", "EQ", ended, ended)
	})
	n.do("MOVD", e.i, n.result("moved"))
	n.do("MOVD", ended, n.result("ended"))
	n.do("RET")
}

func (e neonEnv) storeView(to greg, view []vreg, waste, legal greg) {
	e.store(to, view...)
	e.do("MOVB", waste, to.at(envWaste))
	e.do("MOVB", legal, to.at(envLegal))
}

// move is envMove.
func (e neonEnv) move(a greg) (view []vreg, waste, legal greg) {
	view, waste, legal = e.load(e.game, 0, e.vs(4)...), e.get("MOVBU", indexed(e.game, a)), e.r()
	e.scope(func() {
		stock := e.viewByte(envStock)
		drawn := e.get("MOVBU", e.get("ADD", stock, e.game).at(envOrder))
		e.do("AND", e.lookUp("MOVWU", envDraw, a, 4), drawn)
		e.do("ORR", drawn, waste)

		row := e.get("ADD", a.times(envViewSize), e.tables)
		apply := func(mnemonic string, from, to []vreg) {
			for k, x := range from {
				e.vector(mnemonic, "B16", x, to[k], to[k])
			}
		}
		below := e.load(e.get("ADD", 8, e.game), 0, e.vs(2)...)
		apply("VAND", e.load(row, envKeep, e.vs(4)...), view)
		apply("VAND", e.load(row, envLift, e.vs(2)...), below)
		apply("VORR", below, view)
		e.do("ADD", drawn.times(envViewSize), row)
		e.do("ADD", envTake, row)
		apply("VSUB", e.load(row, 0, e.vs(4)...), view)

		// No card equals both followers, so the sum of the columns' bits is their union.
		plays := e.v()
		e.vector("VDUP", "D2", view[0].as("D[0]"), plays)
		e.do("ADD", waste.times(16), e.tables, legal)
		e.vector("VCMEQ", "B16", e.load(legal, envFollowers, e.v())[0], plays, plays)
		e.vector("VAND", "B16", e.columns, plays, plays)
		e.sumLanes("B16", plays)
		e.do("FMOVS", plays, legal)
		e.do("MOVBU", row.at(envStock), drawn)
		e.do("CMP", drawn, stock)
		e.do("CINC", "HI", e.tables, row)
		e.do("ADD", legal.times(2), row)
		e.do("MOVBU", row.at(envMasks), legal)
	})
	return view, waste, legal
}
