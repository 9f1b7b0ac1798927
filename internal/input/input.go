// Package input reads what users hand in: never more than a limit, and as UTF-8.
package input

import (
	"bytes"
	"io"
	"os"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/golfgym/golfgym/internal/bad"
)

const (
	// MaxBytes is the size of the largest game record or request.
	MaxBytes = 1 << 20
	// ErrTooLarge refuses input over MaxBytes.
	ErrTooLarge = overLimit(MaxBytes)
	// MaxBoardFile is the size of the largest file of boards.
	MaxBoardFile = 16 << 20
)

// The largest counts that a user may ask for.
const (
	MaxEnvs   = 1 << 24           // in a vector
	MaxDeals  = 1_000_000_000_000 // in a set
	MaxOrders = 1_000_000_000     // of one deal's stock in a run
)

type overLimit int64

func (overLimit) Unwrap() error { return bad.ErrInput }

func (limit overLimit) Error() string {
	size, unit := limit>>20, " MB"
	if size == 0 {
		size, unit = limit>>10, " KB"
	}
	return "the input is over the limit of " + strconv.Itoa(int(size)) + unit
}

// Read returns all of a stream, or refuses it after reading one byte past the limit.
func Read(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, overLimit(limit)
	}
	return data, err
}

// ReadFile is Read of a file.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file, limit)
}

// UTF8 returns a transformer that drops a byte order mark, and converts the UTF-16 that one announces.
func UTF8() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// Text returns data as UTF8 converts it, with invalid bytes replaced, unless it is over the limit.
func Text(data []byte, limit int) ([]byte, error) {
	if len(data) > limit {
		return nil, overLimit(limit)
	}
	data, _, err := transform.Bytes(UTF8(), data)
	if !utf8.Valid(data) { // a stream of requests would feel the slower call
		data = bytes.ToValidUTF8(data, []byte("\ufffd"))
	}
	return data, err
}
