package playout

import "github.com/golfgym/golfgym/internal/cpu"

//go:noescape
func finishNEON(t *table, blocks *block, n int)

// finish needs no level, since every arm64 processor has NEON.
func finish(_ cpu.Level, t *table, blocks []block) { finishNEON(t, &blocks[0], len(blocks)) }
