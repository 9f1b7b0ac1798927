package review

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/env/golf/notation"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/input"
	"github.com/golfgym/golfgym/internal/jsonread"
)

// recordVersion is the version of the game record that this release writes.
const recordVersion = 1

// A Record is one game, finished or not. As JSON it is the position at the start, with the fields
// "version" and "moves" and those that say where it came from.
type Record struct {
	Board golf.Board // at the start, with the stock in the order that the game met
	Moves []golf.Action

	// The rest says where the game came from, and has no effect on its review.
	Deal   string
	Order  int // of the stock, as in deals.Set.Game
	Seed   uint64
	Player string
	// Peeks says that the player saw the stock's order.
	Peeks bool
}

// UnmarshalJSON reads what ParseRecord reads.
func (r *Record) UnmarshalJSON(data []byte) (err error) {
	*r, err = ParseRecord(data, nil)
	return err
}

// ParseRecord reads a record and checks its moves. A record without a position is the named deal as
// dealt. No file is ever opened, so the data may come from anyone. The rules asked for, if not nil,
// apply where the record names none, and must not contradict it.
func ParseRecord(data []byte, asked *golf.Rules) (Record, error) {
	data, err := input.Text(data, input.MaxBytes)
	if err != nil {
		return Record{}, err
	}
	var doc document
	err = doc.read(data)
	if doc.inner != nil && doc.isReview { // the JSON of a Review holds its record
		data, doc = doc.inner, document{}
		err = doc.read(data)
	}
	// A later version may have changed any other field, so this comes before their errors.
	if doc.Version != 0 && doc.Version != recordVersion {
		return Record{}, bad.Input("the game record has version %d, and this release reads version %d", doc.Version, recordVersion)
	}
	if err != nil {
		return Record{}, bad.Input("not a game record: %.200w", err)
	}
	return doc.record(data, asked)
}

// A document is the fields of a record, apart from the cards.
type document struct {
	Version int
	Record
	Rules *golf.Rules

	hasPosition, isReview bool
	inner                 []byte
}

// read goes on past a bad field, and returns the first error.
func (d *document) read(data []byte) (first error) {
	targets := map[string]any{"version": &d.Version, "deal": &d.Deal, "order": &d.Order, "seed": &d.Seed, "player": &d.Player,
		"sees_stock": &d.Peeks, "moves": jsonread.Items(d.readMove)}
	err := jsonread.Into(data, jsonread.Members(func(name string, value []byte) error {
		if string(value) == "null" {
			return nil
		}
		switch name = strings.ToLower(name); name {
		case "rules":
			d.Rules = new(golf.Rules)
			targets[name] = d.Rules
		case "deal":
			if _, err := strconv.ParseUint(string(value), 10, 64); err == nil { // 17 stands for "17"
				d.Deal = string(value)
				return nil
			}
		case "moves":
			d.Moves = []golf.Action{}
		case "columns":
			d.hasPosition = true
		case "record":
			d.inner = value
		case "best_seeing_stock":
			d.isReview = true
		}
		if target := targets[name]; target != nil && first == nil || name == "version" {
			if err := jsonread.Into(value, target); err != nil {
				first = fmt.Errorf("%q: %w", name, err)
			}
		}
		return nil
	}))
	return cmp.Or(err, first)
}

func (d *document) readMove(item []byte) error {
	a := -1
	if jsonread.Into(item, &a) != nil || a < 0 || a > math.MaxUint8 {
		return fmt.Errorf("move %d is %.20s, and not an action from 0 to 7", len(d.Moves)+1, strings.Join(strings.Fields(string(item)), " "))
	}
	d.Moves = append(d.Moves, golf.Action(a))
	return nil
}

func (d *document) record(data []byte, asked *golf.Rules) (r Record, err error) {
	r = d.Record
	var entry notation.Entry
	switch {
	case d.Moves == nil:
		return r, bad.Input(`the game record has no "moves": list the actions, 0 to 6 for the columns and 7 for a draw`)
	case strings.ContainsFunc(d.Deal+d.Player, unicode.IsControl):
		return r, bad.Input(`the game record's "deal" and "player" must be one line of text each`)
	case d.hasPosition:
		entry, err = notation.ParseJSON(data)
	case d.Deal == "":
		return r, bad.Input(`the game record has neither a "deal" nor a position`)
	case d.Order != 0:
		return r, bad.Input(`a game record with an "order" needs its position`)
	default:
		entry.HasRules = d.Rules != nil
		entry.Board, r.Deal, err = deals.Named(d.Deal, *cmp.Or(d.Rules, asked, new(golf.Rules)))
	}
	if err == nil {
		err = entry.Settle(asked)
	}
	if err != nil {
		return r, err
	}
	r.Board, r.Moves = entry.Board, append([]golf.Action(nil), d.Moves...)
	_, err = r.boards()
	return r, err
}

// boards returns the board before each move and after the last.
func (r *Record) boards() ([]golf.Board, error) {
	if _, err := r.Board.Position(); err != nil {
		return nil, err
	}
	boards := []golf.Board{r.Board}
	for i, a := range r.Moves {
		next, err := boards[i].After(a)
		if err != nil {
			return nil, bad.Input("move %d (action %d): %w", i+1, a, err)
		}
		boards = append(boards, next)
	}
	return boards, nil
}
