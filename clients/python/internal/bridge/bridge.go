// Package bridge is the Go half of the Python package. Settings and small results cross as JSON.
// Arrays belong to Python, which lends them as Buffers, and each is checked for size before use.
package bridge

import (
	"cmp"
	"context"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/golfgym/golfgym/env"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/bug"
	"github.com/golfgym/golfgym/internal/jsonfield"
)

// A Buffer is the memory of a NumPy array.
type Buffer struct {
	data unsafe.Pointer
	size int
}

// all returns a buffer's elements.
func all[T any](b Buffer) []T {
	return unsafe.Slice((*T)(b.data), b.size/int(unsafe.Sizeof(*new(T))))
}

// exactly is all for a buffer that the Python half must have given n elements.
func exactly[T any](b Buffer, n int) []T {
	if b.size != n*int(unsafe.Sizeof(*new(T))) {
		panic(fmt.Sprintf("an array of %d bytes cannot hold %d of %T", b.size, n, *new(T)))
	}
	return all[T](b)
}

// A request holds the arguments of every operation. Each reads those that it needs.
type request struct {
	Operation string
	env.Config
	ID        int // of a job
	Agent     int // or 0 for none
	Spec      string
	Count     int
	Workers   int
	Seed      *uint64
	Seeds     []*uint64
	Set       *string // of deals
	Objective golf.Objective
	Offset    uint64
	Entrants  []entrant
	Orders    int
	Reshuffle bool
	Values    []string // files
	Luck      bool
	Regret    bool
	Out       string
	Model     modelRequest

	buffers []Buffer
	job     *job
}

func (r *request) seed() uint64 { return *cmp.Or(r.Seed, new(uint64)) }

type reply struct {
	Value    any    `json:"value"`
	Error    string `json:"error,omitempty"`
	BadInput bool   `json:"bad_input,omitempty"`
	// Running says that a job is not done, and Question what it needs from Python, if anything.
	Running  bool      `json:"running,omitempty"`
	Question *question `json:"question,omitempty"`
}

// operations answer at once.
var operations = map[string]func(*request) (any, error){
	"set_dealer": setDealer, "drop_dealer": dropDealer,
	"describe": describe, "create": create, "start": startEpisodes, "show": show, "sample": sample, "save": save, "restore": restore,
	"successors": successors, "afterstates": afterstates, "convert": convert, "masks": legalActions,
	"read_model": readModel, "write_model": writeModel,
	"names": names, "open": openAgent, "close": closeAgent, "cancel": cancelJob,
}

// A slowOperation runs as a job.
type slowOperation func(context.Context, *request) (any, error)

var slowOperations = map[string]slowOperation{
	"act": act, "estimate": estimate, "solve": solve, "compare": compare,
}

// Call performs the operation of a JSON request, and returns a JSON reply.
func Call(text []byte, buffers []Buffer) (answer []byte) {
	defer rescue(&answer)
	r := &request{buffers: slices.Clone(buffers)}
	if err := json.Unmarshal(text, r); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = bad.Input("%s must be %s, not this %s", jsonfield.Name(wrong), pythonType(wrong.Type), wrong.Value)
		}
		return failure(err)
	}
	if operation, ok := slowOperations[r.Operation]; ok {
		if answer, done := onThisThread(r, operation); done {
			return answer
		}
		return startJob(r, operation).wait()
	}
	if r.Operation == "resume" {
		return jobs.get(r.ID).wait()
	}
	return outcome(operations[r.Operation](r))
}

// pythonType names what Python must give for a field of a request.
func pythonType(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return "a str"
	case t.Kind() == reflect.Bool:
		return "True or False"
	case zero.CanUint():
		return fmt.Sprintf("an int from 0 to 2**%d - 1", t.Bits())
	case zero.CanInt():
		return fmt.Sprintf("an int below 2**%d", t.Bits()-1)
	default:
		return "a list"
	}
}

func outcome(value any, err error) []byte {
	if err != nil {
		return failure(err)
	}
	return reply{Value: value}.encode()
}

// failure returns the reply for an error, and nil for none.
func failure(err error) []byte {
	if err == nil {
		return nil
	}
	return reply{Error: err.Error(), BadInput: errors.Is(err, bad.ErrInput)}.encode()
}

func (r reply) encode() []byte {
	text, err := json.Marshal(r)
	if err != nil {
		return failure(err)
	}
	return text
}

// rescue, deferred, turns a panic into a reply: it would otherwise end the interpreter.
func rescue(answer *[]byte) {
	if err := bug.From(recover()); err != nil {
		*answer = failure(err)
	}
}

// A registry holds the Go objects that Python knows by a number of its own choosing.
type registry[T any] struct{ objects sync.Map }

func (r *registry[T]) put(id int, object *T) { r.objects.Store(id, object) }

func (r *registry[T]) get(id int) *T {
	object, _ := r.objects.Load(id)
	found, _ := object.(*T)
	return found
}

func (r *registry[T]) take(id int) *T {
	defer r.objects.Delete(id)
	return r.get(id)
}
