package deals_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/internal/testgames"
)

func parse(t *testing.T, spec string) *deals.Set {
	t.Helper()
	set, err := deals.Parse(spec, golf.Standard)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// foreign.tsv holds other programs' deals. seeded.tsv freezes the project's own: never edit it.
func TestNamedDealsHaveTheirCards(t *testing.T) {
	for _, path := range []string{"testdata/foreign.tsv", "testdata/seeded.tsv"} {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
			set := parse(t, strings.Fields(want)[0])
			b := set.Board(0)
			got := set.Name(0) + "\t" + b.Waste.String()
			for _, cards := range append([][]golf.Card{b.Stock}, b.Columns[:]...) {
				got += "\t" + strings.Trim(fmt.Sprintf("%v", cards), "[]")
			}
			if p, err := b.Position(); got != want || err != nil || p != set.Position(0) {
				t.Errorf(" got %s (%v)\nwant %s", got, err, want)
			}
		}
	}
}

func TestNumbersAsPySolFCShowsThem(t *testing.T) {
	for spec, want := range map[string]string{
		"pysol:#12345": "pysol:12345", "PySol: #00000000000000040000": "pysol:40000", "pysol:#1-#3": "pysol:1-3",
		"pysol:#MS40000": "pysol:ms40000", "pysol:ms1-ms3": "pysol:ms1-3", "pysol:ms1-3": "pysol:ms1-3",
	} {
		if got := parse(t, spec).String(); got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
	if set := parse(t, "pysol:17,pysol:ms17"); set.Game(0, 1, 0) != set.Game(1, 1, 0) {
		t.Error("pysol:ms17 is another game than pysol:17")
	}
	if _, err := deals.Parse("pysol:ms8589934592", golf.Standard); !errors.Is(err, golf.ErrBadInput) {
		t.Errorf("a number past the last gave %v", err)
	}
}

func TestNoStarterPutsTheWasteOnTheStock(t *testing.T) {
	set, err := deals.Parse("pysol:1", golf.NoStarter)
	if err != nil {
		t.Fatal(err)
	}
	if b := set.Board(0); b.Waste != 0 || len(b.Stock) != 17 || fmt.Sprintf("%v", b.Stock[:2]) != "[TH 8H]" {
		t.Errorf("waste %v, stock %v", b.Waste, b.Stock)
	}
}

func TestOrdersAreFrozen(t *testing.T) {
	for _, c := range []struct {
		deal  string
		order int
		seed  uint64
		want  string
	}{
		{"pysol:1", 0, 9, "[8 2 J 7 6 8 8 Q 6 3 8 T 6 9 2 6]"},
		{"pysol:1", 1, 0, "[6 6 2 6 9 8 Q 3 T J 8 8 8 7 6 2]"},
		{"pysol:1", 2, 0, "[J 6 8 6 9 T Q 2 3 2 6 8 7 8 8 6]"},
		{"pysol:1", 1, 1, "[Q 6 6 T 9 2 2 8 J 8 7 8 6 6 8 3]"},
		{"17", 1, 0, "[5 3 7 4 2 6 3 8 J 7 K J Q Q 6 4]"},
	} {
		set := parse(t, "train:1-5,"+c.deal)
		game, dealt := set.Game(5, c.order, c.seed), set.Position(5)
		if got := fmt.Sprintf("%v", testgames.Board(game).Stock); got != c.want || *game.View() != *dealt.View() {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestADealIsTheSameInEverySet(t *testing.T) {
	set := parse(t, "1-3,train:1-3,validation:1-3,pysol:31999-32001,kpat:1-3,daily:2028-02-28..2028-03-01,"+
		"pysol:18446744073709551615-18446744073709551617")
	keys, views := map[uint64]bool{}, map[golf.Position]bool{}
	for i := range set.Len() {
		alone := parse(t, set.Name(i))
		if alone.Key(0) != set.Key(i) || alone.Game(0, 3, 4) != set.Game(i, 3, 4) {
			t.Errorf("%s differs on its own", set.Name(i))
		}
		keys[set.Key(i)], views[set.Position(i)] = true, true
	}
	if len(keys) != 21 || len(views) != 21 {
		t.Errorf("%d keys and %d positions for 21 deals", len(keys), len(views))
	}
}

func TestDailyIsTodayInUTC(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // whose clock starts at midnight UTC on 2000-01-01
		time.Sleep(24*time.Hour - time.Second)
		before := parse(t, "daily")
		time.Sleep(time.Second)
		if after := parse(t, "Daily"); before.String() != "daily:2000-01-01" || after.String() != "daily:2000-01-02" {
			t.Errorf("got %v and then %v", before, after)
		}
	})
}

func TestSpellings(t *testing.T) {
	for spec, want := range map[string]string{
		"1 - 3 , PySol:7": "1-3,pysol:7", "pysol:1,2": "pysol:1,2", "007": "7", "train:1..4": "train:1-4", "5-5": "5",
		"daily:2027/1/2": "daily:2027-01-02", "pysol:100000000000000000000": "pysol:100000000000000000000",
	} {
		if got := parse(t, spec).String(); got != want {
			t.Errorf("%q is %s, want %s", spec, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for spec, cause := range map[string]string{
		"": "empty deal range", "1,,2": "empty deal range", "9-3": "write 3-9", "0": "from 1 to", "-5": "bad deal range",
		"1-": "bad deal range", "pysol:": "bad deal range", "pysol:x": "bad deal range", "kpat:2147483648": "to 2147483647",
		"pysol:100000000000000000001": "no deal", "freecell:1": "unknown deals", "daily:2027-02-30": "bad date",
		"daily:1969-12-31": "from 1970", "daily:2027-01-02..2027-01-01": "reversed", "1-18446744073709551615": "too many",
		"1-999999999999,1-2": "too many",
	} {
		if _, err := deals.Parse(spec, golf.Standard); !errors.Is(err, golf.ErrBadInput) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want bad input with %q", spec, err, cause)
		}
	}
}

func TestDealingAllocatesNothing(t *testing.T) {
	set := parse(t, "1-10,kpat:1-10")
	if n := testing.AllocsPerRun(1, func() {
		for i := range set.Len() {
			set.Game(i, 1, 0)
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzParse(f *testing.F) {
	for _, spec := range []string{"1-10", "train:3,pysol:31999-32001", "kpat:7", "daily", "daily:2027-01-01..2027-12-31", "9-3",
		"1-9@5x5r9", "pysol:#12,validation:3@4x4r6,7", "pysol:ms40000"} {
		f.Add(spec)
	}
	f.Chdir(f.TempDir())
	f.Fuzz(func(t *testing.T, spec string) {
		if strings.ContainsAny(spec, `/\`) {
			t.Skip("it could name a file outside the empty folder")
		}
		set, err := deals.Parse(spec, golf.Standard)
		if err != nil {
			if !errors.Is(err, golf.ErrBadInput) || strings.Contains(err.Error(), "\n") {
				t.Fatalf("%q is not one line of bad input", err)
			}
			return
		}
		again, last := parse(t, set.String()), set.Len()-1
		if again.Len() != set.Len() || again.Position(last) != set.Position(last) || parse(t, set.Name(last)).Key(0) != set.Key(last) {
			t.Fatalf("%q does not mean the same as %q", set, spec)
		}
	})
}
