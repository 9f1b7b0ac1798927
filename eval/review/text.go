package review

import (
	"fmt"
	"math"
	"strings"

	"github.com/golfgym/golfgym/env/golf"
)

// String shows the review to people: the board, a line a move, and the account of the score.
func (r *Review) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\n%v\n", r.Record.title(), r.Record.Board)
	b.WriteString("move  played            cost   luck  outlook  better\n")
	for i, m := range r.Moves {
		played, cost, luck, better := fmt.Sprintf("%s from %v", m.Card, m.Action), "", "", ""
		if m.Action == golf.Draw {
			played, luck = "draw: "+m.Card, signed(m.Luck)
		}
		if m.Best != m.Action {
			cost, better = fmt.Sprintf("%.2f", m.Cost), fmt.Sprintf("%s from %v", m.BestCard, m.Best)
		}
		if m.Best != m.Action && m.Best == golf.Draw {
			better = "draw"
		}
		line := fmt.Sprintf("%4d  %-16s %5s %6s %8.2f  %s", i+1, played, cost, luck, m.Outlook, better)
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	fmt.Fprintf(&b, "\ndeal  %6.2f  what best play leaves on average, not knowing the stock's order\n", r.Expected)
	fmt.Fprintf(&b, "luck  %6s  what the order of the stock added\n", signed(r.Luck))
	fmt.Fprintf(&b, "skill %6s  what the moves added\n", signed(r.Skill))
	if r.Over {
		fmt.Fprintf(&b, "score %6.2f  cards left\n", r.Outlook)
	} else {
		fmt.Fprintf(&b, "sum   %6.2f  cards expected: the game is unfinished, with %d in the tableau\n", r.Outlook, r.Cards)
	}
	fmt.Fprintf(&b, "\nSomeone who saw the stock could have left %d.\n", r.Seer)
	return b.String()
}

// signed writes a number with its sign, and never -0.00.
func signed(x float64) string {
	if math.Abs(x) < 0.005 {
		x = 0
	}
	return fmt.Sprintf("%+.2f", x)
}

func (r *Record) title() string {
	parts := []string{r.Board.Rules.String() + " rules"}
	if r.Deal != "" {
		parts = []string{"deal " + r.Deal, parts[0]}
	}
	if r.Order != 0 {
		parts = append(parts, fmt.Sprintf("order %d of seed %d", r.Order, r.Seed))
	}
	if r.Player != "" {
		parts = append(parts, "played by "+r.Player)
	}
	if r.Peeks {
		parts = append(parts, "which sees the stock")
	}
	return strings.Join(parts, ", ")
}
