package simd

import "github.com/golfgym/golfgym/internal/cpu"

var byLevel = map[cpu.Level]*kernels{
	cpu.NEON: {4, []gemmPanel{gemm1NEON, gemm2NEON, gemm3NEON, gemm4NEON}, addRowsNEON, reluGradNEON, adamNEON, transposeNEON},
}
