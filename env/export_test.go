package env

import "github.com/golfgym/golfgym/internal/cpu"

// UseLevel selects a kernel until restore is called.
func UseLevel(l cpu.Level) (restore func()) {
	before := level
	level = l
	return func() { level = before }
}
