package settings

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// Whole is a flag of a whole number that is not negative, as people write one: 010 is ten, where
// pflag would read octal, and 1e6 and 1_000_000 are a million.
func Whole[T int | int64 | uint64](p *T) pflag.Value { return whole[T]{p} }

type whole[T int | int64 | uint64] struct{ p *T }

func (w whole[T]) Type() string   { return "int" }
func (w whole[T]) String() string { return fmt.Sprint(*w.p) }

func (w whole[T]) Set(text string) error {
	text = strings.ReplaceAll(strings.TrimSpace(text), "_", "")
	n, err := strconv.ParseUint(strings.TrimSuffix(text, ".0"), 10, 64) // as Python writes 1e6
	// Without an exponent, 1.000 may be one or a thousand.
	if x, floatErr := strconv.ParseFloat(text, 64); floatErr == nil && strings.ContainsAny(text, "eE") && x >= 0 && x <= 1<<53 && x == math.Trunc(x) {
		n, err = uint64(x), nil
	}
	if err != nil || T(n) < 0 || uint64(T(n)) != n {
		return errors.New("want a whole number from 0, such as 1000 or 1e6")
	}
	*w.p = T(n)
	return nil
}
