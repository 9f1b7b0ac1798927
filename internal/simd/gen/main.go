// Gen writes the project's vector kernels as Go assembly. It is a module of its own so that users
// do not download avo. Each package that has kernels runs it from a go:generate line:
//
//	go run -C PATH/TO/gen . -family NAME -pkg PACKAGE -out FILE_amd64.s -stubs FILE_amd64.go
//
// A family that has NEON kernels also writes those two files with _arm64 in their names.
package main

import (
	"flag"
	"log"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

// A width is one instruction set. Every kernel is written once, as a function of it.
type width struct {
	name  string // the suffix of the kernels' names
	bytes int
	vec   func() reg.VecVirtual
}

var (
	avx2   = width{"AVX2", 32, build.YMM}
	avx512 = width{"AVX512", 64, build.ZMM}
)

// families holds each package's kernels. A family's file adds its own from init.
var families = map[string]func(width){}

func main() {
	name := flag.String("family", "", "the kernels to write")
	flag.Parse()
	family, ok := families[*name]
	if !ok {
		log.Fatalf("unknown family %q", *name)
	}
	family(avx2)
	family(avx512)
	build.Generate()
	if family, ok := neonFamilies[*name]; ok {
		option := func(name string) string { return flag.Lookup(name).Value.String() }
		writeNEON(family, option("pkg"), option("out"), option("stubs"))
	}
}
