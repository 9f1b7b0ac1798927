// Package table deals and moves for a frontend that holds no rules of its own.
//
// A game is a JSON position with three more fields: "legal" (the legal actions), "cards" (left in
// the tableau) and "over". It can be passed back as it is, for a move or a hint.
package table

import (
	"strconv"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/env/golf/notation"
	"github.com/golfgym/golfgym/internal/bad"
)

// Board returns a named deal and the name that means it on any day. An empty name is today's daily
// deal, and empty rules are the standard ones.
func Board(name, rulesName string) (golf.Board, string, error) {
	rules := golf.Standard
	if rulesName != "" {
		if err := rules.UnmarshalText([]byte(rulesName)); err != nil {
			return golf.Board{}, "", err
		}
	}
	if name == "" {
		name = "daily"
	}
	return deals.Named(name, rules)
}

// Deal appends the game that Board returns.
func Deal(dst []byte, name, rules string) ([]byte, error) {
	board, name, err := Board(name, rules)
	if err != nil {
		return dst, err
	}
	return appendGame(dst, &board, name)
}

// Move reads a JSON position with an "action", and appends the game after that move.
func Move(dst, request []byte) ([]byte, error) {
	entry, err := notation.ParseJSON(request)
	if err != nil {
		return dst, err
	}
	action, err := strconv.ParseUint(string(entry.Extra["action"]), 10, 8)
	if err != nil {
		return dst, bad.Input(`"action" must be 0 to 6 for a column, or 7 for a draw`)
	}
	board, err := entry.Board.After(golf.Action(action))
	if err != nil {
		return dst, err
	}
	return appendGame(dst, &board, "")
}

func appendGame(dst []byte, board *golf.Board, name string) ([]byte, error) {
	view, err := board.View()
	if err != nil {
		return dst, err
	}
	dst = notation.AppendJSON(dst, board, name)
	dst = append(dst[:len(dst)-1], `,"legal":[`...)
	for a := range view.Legal().All() {
		if a != view.Legal().First() {
			dst = append(dst, ',')
		}
		dst = append(dst, '0'+byte(a))
	}
	dst = strconv.AppendInt(append(dst, `],"cards":`...), int64(view.Cards()), 10)
	return append(strconv.AppendBool(append(dst, `,"over":`...), view.Over()), '}'), nil
}
