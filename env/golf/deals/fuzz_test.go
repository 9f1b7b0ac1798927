package deals_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
)

// checkDealer fails unless the error is bad input, or the dealer deals and reads back as itself.
func checkDealer(t *testing.T, d *deals.Dealer, err error) {
	t.Helper()
	if err != nil {
		if !errors.Is(err, golf.ErrBadInput) {
			t.Fatalf("%q is not bad input", err)
		}
		return
	}
	text, _ := d.MarshalText()
	back, err := deals.ReadDealer(text)
	if err != nil || !back.Equal(d) {
		t.Fatalf("this does not read back (%v):\n%s", err, text)
	}
	if a, b := golf.NewRand("test"), golf.NewRand("test"); d.Deal(&a) != back.Deal(&b) || d.Name(7) != back.Name(7) {
		t.Fatalf("this reads back with other games:\n%s", text)
	}
}

func FuzzBoardFiles(f *testing.F) {
	f.Chdir(f.TempDir())
	writeBoards(f, "boards", "1-2")
	boards, _ := os.ReadFile("boards")
	for _, spec := range []string{"boards", "boards#2@5x5r9", "b*,3"} {
		f.Add(boards, spec, false)
	}
	f.Add([]byte("Waste: 2\nStock: 3 4\n1: A K\n"), "boards", true)
	f.Fuzz(func(t *testing.T, boards []byte, spec string, reshuffle bool) {
		if strings.ContainsAny(spec, `/\`) || strings.Contains(spec, "..") {
			t.Skip("it could name a file outside the folder")
		}
		if err := os.WriteFile("boards", boards, 0o600); err != nil {
			t.Fatal(err)
		}
		d, err := deals.NewDealer(spec, golf.Standard, reshuffle)
		checkDealer(t, d, err)
	})
}

func FuzzReadDealer(f *testing.F) {
	f.Chdir(f.TempDir())
	writeBoards(f, "boards", "1-2")
	for _, spec := range []string{"train@5x5r9", "pysol:3,boards@4x4r6,7-9"} {
		d, err := deals.NewDealer(spec, golf.Standard, true)
		if err != nil {
			f.Fatal(err)
		}
		text, _ := d.MarshalText()
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		d, err := deals.ReadDealer(text)
		checkDealer(t, d, err)
	})
}
