package typed

import (
	"regexp"
	"slices"
	"strings"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/show"
)

// A counting is what a bare digit means in a line of moves.
type counting uint8

const (
	actions counting = iota // 0 to 6 for the columns, 7 for a draw
	columns                 // from 1
	ranks                   // of cards that have no suit
)

// A reading is one way to understand a line of moves.
type reading struct {
	words []string
	counting
}

// Moves reads the moves of a game from a board, separated by commas or spaces. A move is the
// card played, as in TH or 10h; "draw" or "d", with or without the card drawn; "column 3"; or an
// action from 0 to 7. It also reads the moves that the commands print. Where digits may be actions
// or columns from 1, it takes the reading that is legal, and refuses the line if both are.
func Moves(text string, board golf.Board) ([]golf.Action, error) {
	words := moveWords(text)
	var (
		games    [][]golf.Action
		furthest []golf.Action
		failure  error
	)
	for _, r := range readings(words) {
		switch moves, err := r.play(board); {
		case err == nil:
			games = append(games, moves)
		case failure == nil || len(moves) > len(furthest):
			furthest, failure = moves, err
		}
	}
	if games = slices.CompactFunc(games, slices.Equal); len(games) > 1 {
		return nil, bad.Input(`the moves can be read in two ways, as %.60s or as %.60s: name the cards, or write "column 3"`, spell(games[0]), spell(games[1]))
	} else if len(games) == 1 {
		return games[0], nil
	}
	if _, err := (reading{words, columns}).play(board); err == nil {
		return nil, bad.Input(`%w; these numbers are actions, which count from 0: for columns from 1, write "column 3"`, failure)
	}
	return nil, failure
}

func spell(moves []golf.Action) string {
	names := make([]string, len(moves))
	for i, a := range moves {
		names[i] = a.String()
	}
	return `"` + strings.Join(names, ", ") + `"`
}

// moveWords splits a text into words, without the labels of a hint and the figures of a review.
func moveWords(text string) []string {
	// A row is matched to its last word, so that rows on one line are refused rather than dropped.
	reviewRow := regexp.MustCompile(`^(?:move played cost luck outlook better|` +
		`\d+~? (draw: \S+|\S+ from column \d)(?: [-+]?\d+\.\d\d)+(?: draw| \S+ from column \d)?)$`)
	var words []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = reviewRow.ReplaceAllString(strings.Join(strings.Fields(line), " "), "$1")
		words = append(words, strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(` ,;:[]"`, r) })...)
	}
	return slices.DeleteFunc(words, func(word string) bool { return is(word, "hint") || is(word, "then") })
}

func is(word, keyword string) bool { return strings.EqualFold(word, keyword) }
func isDraw(word string) bool      { return is(word, "draw") || is(word, "d") }

// isRank reports whether the word is a card without a suit, and no action.
func isRank(word string) bool {
	card, ok := Card(word)
	return ok && card.Suit() == 0 && !isDigit(word)
}

// readings returns the ways in which the words may be meant.
func readings(words []string) []reading {
	all := []reading{{words, actions}}
	switch {
	case slices.ContainsFunc(words, func(word string) bool { return is(word, "column") || word[0] == '(' }):
		return []reading{{words, ranks}} // a line that spells its columns out has no other numbers
	case slices.ContainsFunc(words, isDraw):
		return append(all, reading{words, columns}, reading{words, ranks})
	case slices.ContainsFunc(words, isRank):
		return append(all, reading{words, ranks})
	case len(words) != 1 || len(words[0]) == 1 || strings.Trim(words[0], "01234567dD") != "":
		return all
	}
	// A line without spaces has a character a move, and with a d in it is grade's. 2D is a card.
	word, letters := words[0], strings.Split(words[0], "")
	switch _, isCard := Card(word); {
	case isCard && strings.Contains(word, "D"):
		return all
	case isCard:
		return append(all, reading{letters, columns})
	case slices.ContainsFunc(letters, isDraw):
		return []reading{{letters, columns}}
	default:
		return []reading{{letters, columns}, {letters, actions}}
	}
}

// play returns the moves, or those before the first mistake.
func (r reading) play(board golf.Board) (moves []golf.Action, err error) {
	if len(r.words) > 1 && is(r.words[0], "on") && r.words[1] == board.Waste.String() {
		r.words = r.words[2:]
	}
	for len(r.words) > 0 {
		a, err := r.next(&board)
		if err != nil {
			return moves, bad.Input("move %d: %w", len(moves)+1, err)
		}
		if board, err = board.After(a); err != nil {
			return moves, bad.Input("move %d (action %d): %w", len(moves)+1, a, err)
		}
		moves = append(moves, a)
	}
	return moves, nil
}

// next takes the words of one move.
func (r *reading) next(board *golf.Board) (golf.Action, error) {
	word := r.words[0]
	if isDraw(word) {
		r.words = r.words[1:]
		if len(r.words) > 0 && r.names(r.words[0], show.Moved(board, golf.Draw)) {
			r.words = r.words[1:]
		}
		return golf.Draw, nil
	}
	if a, name, ok := r.spelledColumn(); ok {
		if card, _ := Card(name); name != "" && (card == 0 || card != show.Moved(board, a)) {
			return 0, bad.Input("%.20q is not the exposed card of %v", name, a)
		}
		return a, nil
	}
	r.words = r.words[1:]
	if a, ok := columnOf(word); ok && r.counting == columns {
		return a, nil
	}
	if isDigit(word) && r.counting == actions {
		return golf.Action(word[0] - '0'), nil
	}
	return r.cardMove(word, board)
}

// spelledColumn takes "column 7", "column 7 (2S)", "2S (7)" or "2S from column 7", and returns the
// column and the card's name, if there is one.
func (r *reading) spelledColumn() (a golf.Action, name string, ok bool) {
	var w [4]string
	copy(w[:], r.words)
	number, length := "", 2
	switch {
	case is(w[0], "column") && strings.HasPrefix(w[2], "("):
		number, name, length = w[1], strings.Trim(w[2], "()"), 3
	case is(w[0], "column"):
		number = w[1]
	case strings.HasPrefix(w[1], "("):
		number, name = strings.Trim(w[1], "()"), w[0]
	case is(w[1], "from") && is(w[2], "column"):
		number, name, length = w[3], w[0], 4
	}
	if a, ok = columnOf(number); ok {
		r.words = r.words[length:]
	}
	return a, name, ok
}

// cardMove returns the one move that puts the named card on the waste.
func (r *reading) cardMove(word string, board *golf.Board) (golf.Action, error) {
	var matches golf.Mask
	for a := range golf.Action(golf.Actions) {
		// A rank alone never stands for a draw: it would hide a mistake.
		if card := show.Moved(board, a); r.names(word, card) && (a != golf.Draw || card.Suit() != 0) {
			matches |= 1 << a
		}
	}
	switch {
	case matches == 0 && isDigit(word):
		return 0, bad.Input(`%s is a bare number among moves that are spelled out: name the card, or write "column 3" or draw`, word)
	case matches == 0:
		return 0, bad.Input("%.20q is not an exposed card, the card drawn, an action (0 to 6 for the columns, 7 for a draw) or draw", word)
	case matches.Count() == 1:
		return matches.First(), nil
	default:
		return 0, bad.Input(`%.20q is exposed in several columns: write "%v"`, word, matches.First())
	}
}

// names reports whether the word is the card's name, and not a number.
func (r *reading) names(word string, card golf.Card) bool {
	named, ok := Card(word)
	return ok && named == card && (r.counting == ranks || !isDigit(word))
}

func isDigit(word string) bool { return len(word) == 1 && word >= "0" && word <= "7" }

// columnOf reads a column's number, from 1.
func columnOf(word string) (golf.Action, bool) {
	if !isDigit(word) || word == "0" {
		return 0, false
	}
	return golf.Action(word[0] - '1'), true
}
