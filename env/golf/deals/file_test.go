package deals_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/env/golf/notation"
	"github.com/golfgym/golfgym/internal/bad"
)

const boardFiles = "../notation/testdata/"

func TestBoardFilesAreDeals(t *testing.T) {
	set, err := deals.Parse("pysol:3,"+boardFiles+"deal3-notepad.txt,"+boardFiles+"deal3-solvitaire.json", golf.Queens)
	if err != nil {
		t.Fatal(err)
	}
	if set.Position(1) != set.Position(0) || set.Game(1, 5, 0) != set.Game(2, 5, 0) {
		t.Error("one board in two forms gives different games")
	}
}

func TestABoardWithoutAnOrderIsNeverPlayed(t *testing.T) {
	spec := "pysol:3," + boardFiles + "deal3-ranks-no-stock-line.txt"
	if _, err := deals.Parse(spec, golf.Standard); !errors.Is(err, bad.ErrUnordered) {
		t.Errorf("got %v", err)
	}
	if set, err := (deals.Options{Unordered: true}).Parse(spec); err != nil || viewOf(t, set.Board(1)) != viewOf(t, set.Board(0)) {
		t.Errorf("its view is not the deal's: %v", err)
	}
}

func TestNamedTakesOneDealAndNoFile(t *testing.T) {
	for _, name := range []string{boardFiles + "deal3-pysol.txt", "1-2", ""} {
		if _, _, err := deals.Named(name, golf.Standard); !errors.Is(err, golf.ErrBadInput) {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func viewOf(t *testing.T, board golf.Board) golf.View {
	t.Helper()
	view, err := board.View()
	if err != nil {
		t.Fatal(err)
	}
	return view
}

func TestAFileOfTenThousandBoardsIsASet(t *testing.T) {
	numbered, err := deals.Parse("1-10000", golf.Standard)
	if err != nil {
		t.Fatal(err)
	}
	var text []byte
	for i := range numbered.Len() {
		text = append(notation.AppendJSON(text, new(numbered.Board(i)), numbered.Name(i)), '\n')
	}
	path := filepath.Join(t.TempDir(), "deals.jsonl")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	set, err := deals.Parse(path, golf.Standard)
	if err != nil {
		t.Fatal(err)
	}
	if last := numbered.Len() - 1; set.Len() != numbered.Len() || set.Position(last) != numbered.Position(last) {
		t.Errorf("the file has %d deals, or its last is another", set.Len())
	}
}
