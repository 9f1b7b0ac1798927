//go:build !amd64

package simd

import "github.com/golfgym/golfgym/internal/cpu"

var byLevel map[cpu.Level]*kernels
