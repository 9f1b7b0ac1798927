package exact

import (
	"slices"
	"strconv"
	"testing"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/cpu"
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

func TestPeekMatchesTheReference(t *testing.T) {
	for _, row := range readRows(t, "testdata/seer.tsv") {
		p := deal(t, row[0], row[1])
		cards, moves := Peek(p)
		if strconv.Itoa(cards) != row[2] {
			t.Errorf("%v: got %d", row, cards)
		}
		checkLine(t, p, cards, moves)
	}
}

func TestPeekMatchesBruteForceAtEveryLevel(t *testing.T) {
	rng := golf.NewRand("peek")
	var peekers []*Peeker
	for _, level := range cpu.Levels() {
		peekers = append(peekers, &Peeker{sweeper: sweeper{kernels: byLevel[level]}})
	}
	for _, rules := range allRules() {
		for i := range 40 {
			p := randomPosition(&rng, rules, rng.IntN(23), rng.IntN(13))
			if i < 3 && rules.Has(golf.MustPlay) {
				deck := golf.ShuffledDeck(rng.Split(0))
				p = deck.Position(rules)
			}
			want := fewestCards(p, map[golf.View]bool{})
			_, line := Peek(p)
			for level, peeker := range peekers {
				cards, moves := peeker.Peek(p)
				if cards != want || !slices.Equal(moves, line) {
					t.Fatalf("%v, %v: got %d by %v, want %d by %v\n%v", rules, cpu.Level(level), cards, moves, want, line, p.View())
				}
				checkLine(t, p, cards, moves)
			}
		}
	}
}
