package sparse

import "github.com/golfgym/golfgym/internal/cpu"

func kernelsOf(level cpu.Level) kernels {
	if level == cpu.Plain {
		return plain
	}
	return kernels{packNEON, unpackNEON}
}
