//go:build !amd64 && !arm64

package exact

import "github.com/golfgym/golfgym/internal/cpu"

var byLevel = map[cpu.Level]*kernels{cpu.Plain: plainKernels}
