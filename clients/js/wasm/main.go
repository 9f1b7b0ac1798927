//go:build wasip1

// Wasm is the Go core as a WASI reactor, for the JavaScript package. The host writes a request
// where input says, calls request, and reads that many bytes of JSON where output says.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unsafe"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/agents/exact"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/hint"
	"github.com/golfgym/golfgym/models"
)

func main() {}

// defaultWork is less than expert's own, since WebAssembly takes about three times as long as native code.
const defaultWork = 30

// shipped lists each model's file in the package as NAME:CRC32. The build sets it.
var shipped string

var (
	in, out []byte
	// Each answers with the package's models, or with the user's.
	advisor, ownAdvisor *hint.Advisor
	nextScout           *models.Model
	loaded              = map[golf.Rules]*models.Model{}
)

// A missingModel is the rules whose model the host has yet to send.
type missingModel golf.Rules

func (m missingModel) Error() string { return golf.Rules(m).String() }

//go:wasmexport input
func input(size int32) unsafe.Pointer {
	in = slices.Grow(in[:0], int(size)+1)[:size]
	return unsafe.Pointer(unsafe.SliceData(in))
}

//go:wasmexport output
func output() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(out)) }

//go:wasmexport start
func start(megabytes int32) {
	solver := exact.NewPool(int64(megabytes) << 20)
	config := agents.Config{Solver: solver, Work: defaultWork, Models: func(rules golf.Rules, _ models.Kind) (*models.Model, error) {
		if m := loaded[rules.Base()]; m != nil {
			return m, nil
		}
		return nil, missingModel(rules.Base())
	}}
	advisor, _ = hint.NewAdvisor(hint.Options{Config: config, AllowWork: true}) // the default agents are never refused
}

// request answers {"needs": RULES} until the host has sent the model that the request needs.
//
//go:wasmexport request
func request(withOwn bool) int32 {
	var err error
	a := advisor
	if withOwn {
		a = ownAdvisor
	}
	out, err = a.Answer(context.Background(), out[:0], in)
	if rules, ok := errors.AsType[missingModel](err); ok {
		out = fmt.Appendf(out[:0], `{"needs":"%v"}`, rules)
	}
	return int32(len(out))
}

// load reads a file's name on one line and then its bytes: first a scout's, and next its model's,
// which then serves the rules that it was trained for. It refuses any file but the package's own,
// since a scout suits only the model that it was made for.
//
//go:wasmexport load
func load() (ok bool) {
	name, file, _ := bytes.Cut(in, []byte("\n"))
	if !slices.Contains(strings.Split(shipped, ","), fmt.Sprintf("%s:%d", name, crc32.ChecksumIEEE(file))) {
		return false
	}
	m, err := models.Decode(file)
	if bytes.Contains(name, []byte("-scout.")) {
		nextScout = m
	} else if err == nil {
		m.Scout, loaded[m.Rules.Base()] = nextScout, m
	}
	return err == nil
}

// own reads the file of a user's model, which replaces any earlier one. Its output is why it cannot.
//
//go:wasmexport own
func own() int32 {
	var err error
	ownAdvisor, err = advisor.WithModel(in)
	if out = out[:0]; err != nil {
		out = append(out, err.Error()...)
	}
	return int32(len(out))
}
