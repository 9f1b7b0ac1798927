package agents_test

import (
	"strings"
	"testing"

	"github.com/golfgym/golfgym/env/golf"
)

// sketch reads ranks: the waste, the stock, and then each column from its buried card.
func sketch(t *testing.T, rules golf.Rules, text string) golf.View {
	t.Helper()
	var piles [2 + golf.Columns][]golf.Card
	for i, word := range strings.Fields(text) {
		for _, rank := range word {
			piles[i] = append(piles[i], golf.Card(strings.IndexRune("-A23456789TJQK", rank)))
		}
	}
	board := golf.Board{Rules: rules, Waste: piles[0][0], Stock: piles[1], Columns: [golf.Columns][]golf.Card(piles[2:])}
	view, err := board.View()
	if err != nil {
		t.Fatal(err)
	}
	return view
}

func TestTipsKeepTheRightColumns(t *testing.T) {
	for _, c := range []struct {
		order, board string
		want         golf.Mask
	}{
		{"none", "Q 2 K J 5", 0b011},
		{"none", "8 2 K J 5", 1 << golf.Draw},
		{"longest-run", "5 K 4 6 7 8 3", 0b010},
		{"avoid-king", "Q 2 K J 5J", 0b110},
		{"avoid-king", "Q 2 K 5", 0b001},
		{"prefer-king", "Q 2 K J", 0b001},
		{"avoid-stranded-king", "Q 2 K J QK", 0b110},
		{"avoid-stranded-king", "Q 2 K J Q", 0b011},
		{"uncover-next", "5 K 94 76 34", 0b110},
		{"tallest-column", "5 K 994 76 JJ4", 0b101},
		{"shortest-column", "5 K 994 76 JJ4", 0b010},
		{"count-cards", "5 337 4 6", 0b010},
		{"tallest-column+uncover-next", "5 K 994 76 J34", 0b100},
		{"uncover-next+tallest-column", "5 K 994 76 JJ4", 0b010},
	} {
		agent, _ := builtIn(t, "tips:order="+c.order, golf.Queens).New()
		view, rng := sketch(t, golf.Queens, c.board), golf.NewRand("test")
		var got golf.Mask
		for range 50 {
			a, _ := agent.Act(t.Context(), view, &rng)
			got |= 1 << a
		}
		if got != c.want {
			t.Errorf("%s on %s chooses among %08b, want %08b", c.order, c.board, got, c.want)
		}
	}
}
