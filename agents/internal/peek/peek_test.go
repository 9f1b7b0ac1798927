package peek

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/internal/cpu"
	"github.com/golfgym/golfgym/internal/testgames"
)

func checkLine(t *testing.T, p golf.Position, cards int, moves []golf.Action) {
	t.Helper()
	for _, a := range moves {
		if err := p.Step(a); err != nil {
			t.Fatalf("%v in %v", err, moves)
		}
	}
	if !p.View().Over() || p.View().Cards() != cards {
		t.Fatalf("%v does not end the game with %d cards:\n%v", moves, cards, p.View())
	}
}

func TestSolveMatchesTheReference(t *testing.T) {
	data, err := os.ReadFile("testdata/seer.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range slices.Collect(strings.Lines(string(data)))[1:] {
		row := strings.Fields(line)
		var rules golf.Rules
		err := rules.UnmarshalText([]byte(row[1]))
		if err != nil {
			t.Fatal(err)
		}
		set, err := deals.Parse(row[0], rules)
		if err != nil {
			t.Fatal(err)
		}
		p := set.Position(0)
		cards, moves := Solve(p)
		if strconv.Itoa(cards) != row[2] {
			t.Errorf("%v: got %d", row, cards)
		}
		checkLine(t, p, cards, moves)
	}
}

func TestSolveMatchesBruteForceAtEveryLevel(t *testing.T) {
	rng := golf.NewRand("peek")
	var solvers []*solver
	for _, level := range cpu.Levels(cpu.Wasm) {
		solvers = append(solvers, &solver{level: level})
	}
	for rules := range golf.Rules(16) {
		if !rules.Valid() {
			continue
		}
		for i := range 40 {
			deck := testgames.Deck(rng.Split(rng.Uint64()))
			board := deck.Board(rules)
			if i >= 3 || !rules.Has(golf.MustPlay) { // few other whole deals are within brute force
				for c := range board.Columns {
					board.Columns[c] = board.Columns[c][:rng.IntN(2+i%5)]
				}
				board.Stock = board.Stock[:rng.IntN(13)]
			}
			p, err := board.Position()
			if err != nil {
				t.Fatal(err)
			}
			want := fewestCards(p, map[golf.View]bool{})
			_, line := Solve(p)
			for _, s := range solvers {
				cards, moves := s.solve(p)
				if cards != want || !slices.Equal(moves, line) {
					t.Fatalf("%v, %v: got %d by %v, want %d by %v\n%v", rules, s.level, cards, moves, want, line, p.View())
				}
				checkLine(t, p, cards, moves)
			}
		}
	}
}

// fewestCards tries every line.
func fewestCards(p golf.Position, seen map[golf.View]bool) int {
	best := p.View().Cards()
	if seen[*p.View()] {
		return best
	}
	seen[*p.View()] = true
	for a := range p.View().Legal().All() {
		next := p
		next.Apply(a)
		best = min(best, fewestCards(next, seen))
	}
	return best
}

func BenchmarkPeek(b *testing.B) {
	for _, rules := range []golf.Rules{golf.Standard, golf.Wrap, golf.Standard | golf.MustPlay} {
		b.Run(rules.String(), func(b *testing.B) {
			for n := uint64(1); b.Loop(); n++ {
				deck := deals.Validation.Deck(n)
				Solve(deck.Position(rules))
			}
		})
	}
}
