//go:build !wasm

package exact

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// machineMemory returns the memory of the machine or its container, or MaxUint64 if it is unknown.
func machineMemory() uint64 {
	least := uint64(math.MaxUint64)
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := provider(); err == nil {
			least = min(least, limit)
		}
	}
	return least
}
