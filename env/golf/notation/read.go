// Package notation reads and writes Golf boards: the project's JSON position, the text of PySolFC,
// KPatience and black-hole-solver, Solvitaire's JSON, the grid that golf.Board.String draws, and
// boards typed by hand.
//
// Every board that it returns can occur in a game. Where the text leaves the stock's order open,
// the board is marked Unordered.
package notation

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/input"
)

// The parts of a position, in JSON and in text.
const (
	rulesPart = iota
	wastePart
	stockPart
	playedPart
	columnsPart
	parts
)

// An Entry is a board as it was written.
type Entry struct {
	Board golf.Board
	// HasRules says that the text named Board.Rules. Otherwise they are Standard until Settle.
	HasRules bool
	// Extra holds the JSON text of each field that is no part of a position, by lower-case name.
	Extra map[string][]byte
}

// Settle applies the rules that the user asked for, if any, and refuses those that contradict the
// board's own.
func (e *Entry) Settle(asked *golf.Rules) error {
	switch {
	case asked == nil:
	case e.HasRules && e.Board.Rules != *asked:
		return bad.Input("the position's rules are %v, which contradicts the rules asked for, %v", e.Board.Rules, *asked)
	default:
		e.Board.Rules = *asked
	}
	return nil
}

// ReadFile is Parse of a file. Its errors name the file.
func ReadFile(path string) (entries []Entry, err error) {
	data, err := input.ReadFile(path, input.MaxBoardFile)
	if err == nil {
		entries, err = Parse(data)
	} else if !errors.Is(err, bad.ErrInput) {
		return nil, bad.Input("%w", err)
	}
	if err != nil {
		return nil, bad.Input("%s: %w", path, err)
	}
	return entries, nil
}

// Parse returns the boards, at least one, of a text in any of the forms. The text is UTF-8, or
// UTF-16 with a byte order mark, and at most 16 MB.
func Parse(data []byte) ([]Entry, error) {
	data, err := input.Text(data, input.MaxBoardFile)
	if err != nil {
		return nil, err
	}
	if isJSON(data) {
		return parseJSONValues(data)
	}
	return parseText(string(data))
}

// isJSON reports whether the text starts as an object or an array of objects does.
func isJSON(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(data, "[ \t\r\n"), []byte("{"))
}

// quote shows the user's text in a message, cut to a length that fits a line.
func quote(text string) string {
	const longest = 24
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return fmt.Sprintf("%q", text)
}

func unknownCard(text string) error {
	return bad.Input("unknown card %s: write a rank (A, 2 to 10, T, J, Q, K) and optionally a suit (C, D, H, S)", quote(text))
}
