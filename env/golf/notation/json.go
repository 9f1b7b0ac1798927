package notation

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/valyala/fastjson"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/bad"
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

var parsers = sync.Pool{New: func() any { return new(fastjson.Parser) }}

// pooledBytes is the size of the largest input whose parser is kept, with its memory.
const pooledBytes = 16 << 10

// ParseJSON reads one JSON position, ours or Solvitaire's. It is the fast way in, for streams.
func ParseJSON(data []byte) (Entry, error) {
	if len(data) > MaxBytes {
		return Entry{}, ErrTooLarge
	}
	parser := parsers.Get().(*fastjson.Parser)
	if len(data) <= pooledBytes {
		defer parsers.Put(parser)
	}
	value, err := parser.ParseBytes(data)
	if err != nil {
		// The standard parser's message is one short line.
		if err = json.Unmarshal(data, new(json.RawMessage)); err == nil {
			err = errors.New("nested too deeply")
		}
		return Entry{}, bad.Input("invalid JSON: %w", err)
	}
	return entryOf(value)
}

// parseJSONValues reads positions that follow each other, or arrays of them.
func parseJSONValues(data []byte) (entries []Entry, err error) {
	lineAt := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			rest := bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n")
			offset := int64(len(data))
			if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(rest, &value)); ok {
				offset += syntax.Offset - 1 - int64(len(rest))
			}
			return nil, bad.Input("line %d: invalid JSON: %w", lineAt(offset), err)
		}
		values := []json.RawMessage{value}
		if value[0] == '[' {
			values = nil
			if err := json.Unmarshal(value, &values); err != nil {
				return nil, bad.Input("invalid JSON: %w", err)
			}
		}
		for _, one := range values {
			entry, err := ParseJSON(one)
			if err != nil && len(entries) > 0 {
				err = bad.Input("board %d, from line %d: %w", len(entries)+1, lineAt(decoder.InputOffset()-int64(len(value))), err)
			}
			if err != nil {
				return nil, err
			}
			entries = append(entries, entry)
		}
	}
}

// An object is a JSON position sorted into its parts.
type object struct {
	parts      [parts]*fastjson.Value
	solvitaire bool
	extra      map[string][]byte
	err        error
}

func (o *object) add(key []byte, value *fastjson.Value) {
	set := func(part int) {
		if o.parts[part] != nil {
			o.err = bad.Input("field %s is given twice", quote(string(key)))
		}
		o.parts[part] = value
	}
	switch name := strings.ToLower(string(key)); name {
	case "rules":
		set(rulesPart)
	case "waste", "hole":
		// Solvitaire may list an unused waste pile beside its hole.
		if pile, err := value.Array(); err != nil || len(pile) > 0 {
			set(wastePart)
		}
	case "stock":
		set(stockPart)
	case "played":
		set(playedPart)
	case "columns", "tableau piles":
		o.solvitaire = name != "columns"
		set(columnsPart)
	case "rule", "ruleset", "rule_set", "variant":
		o.err = bad.Input(`unknown field %s: write "rules"`, quote(string(key)))
	default:
		if o.extra == nil {
			o.extra = map[string][]byte{}
		}
		o.extra[strings.Clone(name)] = value.MarshalTo(nil)
	}
}

func entryOf(value *fastjson.Value) (e Entry, err error) {
	fields, err := value.Object()
	if err != nil {
		return e, bad.Input(`a position is a JSON object with "columns", "waste" and "stock"`)
	}
	var o object
	if fields.Visit(o.add); o.err != nil {
		return e, o.err
	}
	e.Extra = o.extra
	if rules := o.parts[rulesPart]; !isNull(rules) {
		name, err := rules.StringBytes()
		if err != nil {
			return e, bad.Input(`"rules" must be a name, such as "standard"`)
		}
		e.HasRules = true
		if e.Board.Rules, err = parseRules(string(name)); err != nil {
			return e, err
		}
	}
	return e, o.fill(&e.Board)
}

// parseRules is golf.ParseRules with a bound on how much of the text its message repeats.
func parseRules(text string) (golf.Rules, error) {
	const longest = 80
	if len(text) > longest {
		return 0, bad.Input("unknown rules %s", quote(text))
	}
	return golf.ParseRules(text)
}

func isNull(value *fastjson.Value) bool { return value == nil || value.Type() == fastjson.TypeNull }

func (o *object) fill(b *golf.Board) (err error) {
	if isNull(o.parts[columnsPart]) {
		return bad.Input(`the position has no "columns"`)
	}
	columns, err := o.parts[columnsPart].Array()
	if err != nil {
		return bad.Input(`"columns" must be a list of seven lists of cards`)
	}
	if len(columns) != golf.Columns {
		return bad.Input(`"columns" has %s, where there are seven: write [] for an empty one`, countColumns(len(columns)))
	}
	deck := make(cardStore, 0, golf.DeckCards)
	for c, column := range columns {
		if b.Columns[c], err = deck.list(column); err != nil {
			return bad.Input("column %d: %w", c+1, err)
		}
	}
	if waste := o.parts[wastePart]; waste == nil {
		return bad.Input(`the position has no "waste": give its top card, or null if it is empty`)
	} else if !isNull(waste) {
		if b.Waste, err = jsonCard(waste); err != nil {
			return bad.Input("waste: %w", err)
		}
	}
	var played []golf.Card
	if !isNull(o.parts[playedPart]) {
		if played, err = deck.list(o.parts[playedPart]); err != nil {
			return bad.Input("played: %w", err)
		}
	}
	return o.fillStock(b, played, &deck)
}

func (o *object) fillStock(b *golf.Board, played []golf.Card, deck *cardStore) (err error) {
	switch stock := o.parts[stockPart]; {
	case isNull(stock) && len(played) == 0 && !unplayed(b):
		return bad.Input(`the position has no "stock": list its cards, or give its size and "played"`)
	case isNull(stock):
		return deduceStock(b, played, anySize)
	case stock.Type() == fastjson.TypeNumber:
		size := stock.GetFloat64()
		if size < 0 || size > golf.MaxStock || size != float64(int(size)) {
			return bad.Input("stock: its size is a whole number from 0 to %d, not %s", golf.MaxStock, quote(stock.String()))
		}
		return deduceStock(b, played, int(size))
	default:
		if b.Stock, err = deck.list(stock); err != nil {
			return bad.Input("stock: %w", err)
		}
		if o.solvitaire {
			slices.Reverse(b.Stock)
		}
		return checkStock(b, played)
	}
}

// A cardStore holds all the piles of a board in one allocation.
type cardStore []golf.Card

func (s *cardStore) list(value *fastjson.Value) ([]golf.Card, error) {
	items, err := value.Array()
	if err != nil {
		return nil, bad.Input("want a list of cards, not %s", quote(value.String()))
	}
	if len(items) == 0 {
		return nil, nil
	}
	start := len(*s)
	for _, item := range items {
		card, err := jsonCard(item)
		if err != nil {
			return nil, err
		}
		*s = append(*s, card)
	}
	return slices.Clip((*s)[start:]), nil
}

func jsonCard(value *fastjson.Value) (golf.Card, error) {
	text := value.GetStringBytes()
	if text == nil {
		text = value.MarshalTo(nil)
	}
	card := cardOf(text)
	if card == 0 {
		return 0, unknownCard(string(text))
	}
	return card, nil
}
