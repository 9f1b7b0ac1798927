//go:build !amd64 && !arm64

package sparse

import "github.com/golfgym/golfgym/internal/cpu"

func kernelsOf(cpu.Level) kernels { return plain }
