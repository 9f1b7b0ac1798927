package playout

import "github.com/golfgym/golfgym/internal/cpu"

func finish(level cpu.Level, t *table, blocks []block) {
	switch level {
	case cpu.AVX512:
		finishAVX512(t, &blocks[0], len(blocks))
	case cpu.AVX2:
		finishAVX2(t, &blocks[0], len(blocks))
	default:
		finishPlain(t, blocks)
	}
}
