//go:build unix

package external

import (
	"os"
	"syscall"
)

// killGroup ends whatever is left of the process group that the program led.
func killGroup(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
