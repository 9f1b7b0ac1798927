//go:build python

// Library is the shared library of the Python package: package bridge behind a C interface. Its
// build tag keeps `go build ./...` from needing a C compiler.
package main

// #include <stdlib.h>
import "C"

import (
	"unsafe"

	"github.com/golfgym/golfgym/clients/python/internal/bridge"
)

// Every function returns a JSON reply, which the caller frees, or NULL if it has nothing to say.
func reply(text []byte) *C.char {
	if text == nil {
		return nil
	}
	return C.CString(string(text))
}

//export golfgym_step
func golfgym_step(frame unsafe.Pointer) *C.char { return reply((*bridge.Frame)(frame).Step()) }

//export golfgym_reset
func golfgym_reset(frame unsafe.Pointer) *C.char { return reply((*bridge.Frame)(frame).Reset()) }

//export golfgym_call
func golfgym_call(request *C.char, buffers unsafe.Pointer, count C.int) *C.char {
	return reply(bridge.Call([]byte(C.GoString(request)), unsafe.Slice((*bridge.Buffer)(buffers), count)))
}

//export golfgym_free
func golfgym_free(text *C.char) { C.free(unsafe.Pointer(text)) }

func main() {}
