package exact

import "math"

// machineMemory is unknown in WebAssembly, whose download is smaller without the code that asks.
func machineMemory() uint64 { return math.MaxUint64 }
