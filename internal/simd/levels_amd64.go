package simd

import "github.com/golfgym/golfgym/internal/cpu"

var byLevel = map[cpu.Level]*kernels{
	cpu.AVX2: {8, []gemmPanel{gemm1AVX2, gemm2AVX2}, addRowsAVX2, reluGradAVX2, adamAVX2, transposeAVX2},
	cpu.AVX512: {16, []gemmPanel{gemm1AVX512, gemm2AVX512, gemm3AVX512, gemm4AVX512},
		addRowsAVX512, reluGradAVX512, adamAVX512, transposeAVX512},
}
