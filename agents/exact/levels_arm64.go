package exact

import "github.com/golfgym/golfgym/internal/cpu"

var byLevel = map[cpu.Level]*kernels{
	cpu.Plain: plainKernels,
	cpu.NEON:  assembled(reachNEON, mergeNEON, drawNEON, handOverNEON, visitNEON),
}
