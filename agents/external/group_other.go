//go:build !unix

package external

import (
	"os"
	"syscall"
)

// Without process groups, the program's own children only see their input end.

func attributes() *syscall.SysProcAttr { return nil }
func killGroup(*os.Process)            {}
