//go:build !amd64 && !arm64

package playout

import "github.com/golfgym/golfgym/internal/cpu"

func finish(_ cpu.Level, t *table, blocks []block) { finishPlain(t, blocks) }
