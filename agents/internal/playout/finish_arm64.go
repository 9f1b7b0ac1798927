package playout

import "github.com/golfgym/golfgym/internal/cpu"

//go:noescape
func finishNEON(t *table, blocks *block, n int)

func finish(level cpu.Level, t *table, blocks []block) {
	if level == cpu.NEON {
		finishNEON(t, &blocks[0], len(blocks))
	} else {
		finishPlain(t, blocks)
	}
}
