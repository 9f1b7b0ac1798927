package review_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/notation"
	"github.com/golfgym/golfgym/internal/testgames"
	"github.com/golfgym/golfgym/internal/typed"
)

// spellings gives each line's actions, or the cause of its refusal, on a board with suits and without.
var spellings = [2]map[string]string{{
	"[0, 7, 2, 7, 7]":               "[0 7 2 7 7]",
	"4s draw 8D d DRAW":             "[0 7 2 7 7]",
	"4S;7;2\n7 7":                   "[0 7 2 7 7]",
	"4♠ draw 9C 8D d 2d draw: KS":   "[0 7 2 7 7]",
	"4S 9C 8D 2D KS":                "[0 7 2 7 7]",
	"1d3dd":                         "[0 7 2 7 7]",
	"1 d 3 d d":                     "[0 7 2 7 7]",
	"0 d 2 d d":                     "[0 7 2 7 7]",
	"07277":                         "[0 7 2 7 7]",
	"column 1, draw, Column 3 (8D)": "[0 7 2]",
	"1":                             "[1]",
	"1 d":                           "two ways",
	"2 2 3":                         "count from 0",
	"4S 7H":                         `move 2: "7H" is not an exposed card`,
	"4S draw KS":                    `move 3: "KS" is not an exposed card, the card drawn`,
	"4S (2)":                        "not the exposed card of column 2",
	"column 1 7":                    "bare number",
	"8D":                            "does not play",
	"8":                             "is not",
}, {
	"4 draw 9 8":   "[0 7 2]",
	"6 7 8":        "[1 1 2]",
	"draw 9 8 d 2": "[7 2 7]",
}}

func spellingBoards() [2]golf.Board {
	board := must(notation.ParseJSON([]byte(`{"rules":"queens","waste":"5H","stock":["9C","2D","KS"],
		"columns":[["JD","4S"],["7H","6C"],["8D"],[],[],[],[]]}`))).Board
	position := must(board.Position())
	return [2]golf.Board{board, testgames.Board(position)}
}

func TestMovesAsPeopleTypeThem(t *testing.T) {
	for i, board := range spellingBoards() {
		for text, want := range spellings[i] {
			moves, err := typed.Moves(text, board)
			if got := fmt.Sprintf("%d %v", moves, err); !strings.Contains(got, want) {
				t.Errorf("%q: got %s, want %s", text, got, want)
			}
		}
	}
}

func TestNoRowOfAReviewIsDropped(t *testing.T) {
	const table = `move  played            cost   luck  outlook  better
   1~ 4S from column 1  0.15            4.08  6C from column 2
   2  draw: 9C                -1.79     2.29
   3  8D from column 3  1.00            3.29  draw`
	board := spellingBoards()[0]
	for _, text := range []string{table, strings.ReplaceAll(table, "\n", "\r"), strings.ReplaceAll(table, " ", "\u00a0")} {
		if moves, err := typed.Moves(text, board); fmt.Sprintf("%d", moves) != "[0 7 2]" {
			t.Errorf("%q: got %d, %v", text, moves, err)
		}
	}
	_, rows, _ := strings.Cut(table, "\n")
	for _, text := range []string{table, rows} {
		if moves, err := typed.Moves(strings.ReplaceAll(text, "\n", " "), board); err == nil {
			t.Errorf("rows on one line gave %d", moves)
		}
	}
}

func FuzzParseMoves(f *testing.F) {
	for text := range spellings[0] {
		f.Add(text)
	}
	boards := spellingBoards()
	f.Fuzz(func(t *testing.T, text string) {
		for _, board := range boards {
			moves, err := typed.Moves(text, board)
			if err != nil && (!errors.Is(err, golf.ErrBadInput) || strings.Contains(err.Error(), "\n")) {
				t.Fatalf("got %q, want one line of bad input", err)
			}
			for _, a := range moves {
				if board, err = board.After(a); err != nil {
					t.Fatalf("accepted an illegal move: %v", err)
				}
			}
		}
	})
}
