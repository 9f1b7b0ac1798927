package exact

import "github.com/golfgym/golfgym/internal/cpu"

var byLevel = map[cpu.Level]*kernels{
	cpu.Plain:  plainKernels,
	cpu.AVX2:   assembled(reachAVX2, mergeAVX2, drawAVX2, handOverAVX2, visitAVX2),
	cpu.AVX512: assembled(reachAVX512, mergeAVX512, drawAVX512, handOverAVX512, visitAVX512),
}
