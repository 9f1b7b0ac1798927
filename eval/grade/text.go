package grade

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/golfgym/golfgym/env/golf"
)

// A Table writes grades for people, a line each as they come.
type Table struct {
	Out io.Writer

	rows, winnable, hinted, hintWins int64
}

const tableRow = "%-18s %-13s %-16s %4s %11s  %s\n"

// Add writes one grade, after the heading if it is the first.
func (t *Table) Add(g *Grade) error {
	var b strings.Builder
	if t.rows++; t.rows == 1 {
		fmt.Fprintf(&b, tableRow, "deal", "seeing stock", "following hints", "par", "difficulty", "best line seeing stock (columns from 1, d = draw)")
	}
	if g.Seer.Wins {
		t.winnable++
	}
	hints := "-"
	if g.Hints != nil {
		hints = g.Hints.score()
		if t.hinted++; g.Hints.Wins {
			t.hintWins++
		}
	}
	fmt.Fprintf(&b, tableRow, g.Deal, g.Seer.score(), hints, strconv.Itoa(g.Par), strconv.Itoa(g.Difficulty)+"%", g.Seer.line())
	_, err := io.WriteString(t.Out, b.String())
	return err
}

// Finish writes the totals, given how many deals were graded, kept or not.
func (t *Table) Finish(graded int64) error {
	text := fmt.Sprintf("\n%d of %d deals listed. Of these, someone who sees the stock can win %d", t.rows, graded, t.winnable)
	if t.hinted > 0 {
		text += fmt.Sprintf(";\nfollowing the hints, without seeing it, wins %d", t.hintWins)
	}
	_, err := io.WriteString(t.Out, text+".\n")
	return err
}

func (o *Outcome) score() string {
	if o.Wins {
		return "wins"
	}
	return strconv.Itoa(o.Cards) + " left"
}

func (o *Outcome) line() string {
	line := make([]byte, len(o.Moves))
	for i, a := range o.Moves {
		line[i] = [golf.Actions]byte{'1', '2', '3', '4', '5', '6', '7', 'd'}[a]
	}
	return string(line)
}
