// Package cpu says which vector kernels this processor runs.
//
// GODEBUG=cpu.avx512f=off selects the AVX2 kernels on a processor that has both, and adding
// cpu.avx2=off selects plain Go. On arm64, cpu.asimd=off does.
package cpu

import "golang.org/x/sys/cpu"

// A Level is a family of kernels.
type Level int

// The levels.
const (
	Plain  Level = iota
	AVX2         // with FMA and BMI2
	AVX512       // F, BW, DQ and VL
	NEON         // arm64
)

func (l Level) String() string { return [...]string{"plain", "avx2", "avx512", "neon"}[l] }

// Levels lists the levels that run here, the fastest last.
func Levels() []Level {
	levels := []Level{Plain}
	if x := &cpu.X86; x.HasAVX2 && x.HasFMA && x.HasBMI2 {
		levels = append(levels, AVX2)
		if x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL {
			levels = append(levels, AVX512)
		}
	}
	if cpu.ARM64.HasASIMD {
		levels = append(levels, NEON)
	}
	return levels
}

// Best returns the fastest level that runs here.
func Best() Level {
	levels := Levels()
	return levels[len(levels)-1]
}
