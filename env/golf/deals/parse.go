package deals

import (
	"cmp"
	"math"
	"math/big"
	"os"
	"strings"
	"time"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/input"
)

const forms = "write 1-10000, train:1-100, validation:1-100, pysol:1-2000, kpat:7, daily, daily:2027-01-01..2027-12-31 or a board file, with @5x5r9 after it for short decks"

// Parse reads a comma-separated list of deals, ranges and board files, such as "1-100,pysol:3,daily".
// A folder or a pattern stands for its files. A prefix does not carry across a comma, but a size such
// as "@5x5r9" shortens every item since the last size. It refuses a board that names other rules, or
// that does not give its stock's order.
func Parse(spec string, rules golf.Rules) (*Set, error) { return Options{Rules: &rules}.Parse(spec) }

// Options says which boards a Set may take from files.
type Options struct {
	// Rules are those that the user asked for. If nil, they are those that the board files name,
	// and otherwise Standard.
	Rules *golf.Rules
	// Unordered admits boards that do not give their stock's order. Read such a set with Board
	// or View, or reshuffle it: Position, and order 0 of Game, panic rather than invent an order.
	Unordered bool
}

// Parse is the function Parse under these options.
func (o Options) Parse(spec string) (*Set, error) {
	items := strings.Split(spec, ",")
	if rest, _, _ := cutSize(spec); exists(spec) || exists(rest) {
		items = []string{spec} // a file's name may hold a comma
	}
	var parts []part
	files := pickedFiles{}
	sized := 0 // the parts that have had their size
	for _, item := range items {
		p, size, err := o.parseItem(strings.TrimSpace(item), files)
		if err != nil {
			return nil, err
		}
		for parts = append(parts, p); size != nil && sized < len(parts); sized++ {
			if err := parts[sized].shorten(*size); err != nil {
				return nil, err
			}
		}
	}
	return newSet(parts, *cmp.Or(o.Rules, new(golf.Rules)))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (o *Options) parseItem(item string, files pickedFiles) (p part, size *golf.Size, err error) {
	if !exists(item) {
		if item, size, err = cutSize(item); err != nil {
			return nil, nil, err
		}
	}
	if p, err = parsePart(item); p == nil && err == nil {
		p, err = o.readFiles(item, files)
	}
	return p, size, err
}

func newSet(parts []part, rules golf.Rules) (*Set, error) {
	set := &Set{rules: rules, parts: parts, starts: []int64{0}}
	for i, p := range parts {
		total := set.starts[i] + p.len()
		if total > input.MaxDeals {
			return nil, bad.Input("too many deals: the limit is %d", int64(input.MaxDeals))
		}
		set.starts = append(set.starts, total)
	}
	return set, nil
}

// Named returns the one deal of that name, such as "pysol:3" or "daily", and the name that means it
// on any day. It never opens a file, so the name may come from anyone.
func Named(name string, rules golf.Rules) (golf.Board, string, error) {
	const longest = 80
	name = strings.TrimSpace(name[:min(len(name), longest)])
	p, err := parseSized(name)
	if err != nil {
		return golf.Board{}, "", err
	}
	if p == nil || p.len() != 1 {
		return golf.Board{}, "", bad.Input("unknown deal %q: write one deal, such as 17, 17@5x5r9, pysol:17, kpat:7, daily or daily:2027-01-02", name)
	}
	return p.board(0, rules), p.name(0), nil
}

// cutSize splits the size, if there is one, from the end of an item. An @ in a path is no size.
func cutSize(item string) (rest string, size *golf.Size, err error) {
	rest, text, found := strings.CutLast(item, "@")
	if !found || strings.ContainsAny(text, `./\*?[#`) {
		return item, nil, nil
	}
	parsed, err := golf.ParseSize(text)
	return strings.TrimSpace(rest), &parsed, err
}

// parseSized is parsePart for an item that may have a size.
func parseSized(item string) (part, error) {
	item, size, err := cutSize(item)
	if err != nil {
		return nil, err
	}
	p, err := parsePart(item)
	if p != nil && size != nil {
		err = p.shorten(*size)
	}
	return p, err
}

// parsePart reads a range of named deals. It returns nil for an item that is not of their form.
func parsePart(item string) (part, error) {
	text := strings.ToLower(item)
	if text == "" {
		return nil, bad.Input("empty deal range: %s", forms)
	}
	if text == "daily" {
		text += ":" + dayName(dayNumber(time.Now()))
	}
	if numbers, ok := strings.CutPrefix(text, "pysol:"); ok {
		// PySolFC shows its numbers as #12345, and takes ms12345 for FreeCell's shuffle of any number.
		numbers = strings.TrimSpace(strings.ReplaceAll(numbers, "#", ""))
		if strings.HasPrefix(numbers, "ms") {
			return parseSpan(msSource, item, strings.ReplaceAll(numbers, "ms", ""))
		}
		text = "pysol:" + numbers
	}
	colon := strings.Index(text, ":") + 1
	for _, src := range sources {
		if src.prefix == text[:colon] && (colon > 0 || strings.Trim(text, "0123456789-. ") == "") {
			return parseSpan(src, item, text[colon:])
		}
	}
	return nil, nil
}

func parseSpan(src *source, item, text string) (part, error) {
	separator := "-"
	if src == dailySource || strings.Contains(text, "..") {
		separator = ".."
	}
	from, to, isRange := strings.Cut(text, separator)
	if !isRange {
		to = from
	}
	first, err := src.parseNumber(item, from)
	if err != nil {
		return nil, err
	}
	last, err := src.parseNumber(item, to)
	if err != nil {
		return nil, err
	}
	count := new(big.Int).Sub(last, first)
	if count.Sign() < 0 {
		return nil, bad.Input("reversed deal range %q: write %s%s%s%s", item, src.prefix, to, separator, from)
	}
	if count.Cmp(big.NewInt(input.MaxDeals)) > 0 {
		count.SetInt64(input.MaxDeals)
	}
	low := new(big.Int).And(first, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	return &span{source: src, first: first, low: low, count: count.Int64() + 1}, nil
}

func (src *source) parseNumber(item, text string) (*big.Int, error) {
	text = strings.TrimSpace(text)
	if src == dailySource {
		day, err := time.Parse("2006-1-2", strings.NewReplacer("/", "-", ".", "-").Replace(text))
		if err != nil || day.Unix() < 0 {
			return nil, bad.Input("bad date %q in %q: write a day from 1970 on as year-month-day, such as daily:2027-01-02", text, item)
		}
		return new(big.Int).SetUint64(dayNumber(day)), nil
	}
	const longest = 30 // digits; above every source's range, and cheap to convert
	n, ok := new(big.Int).SetString(text[:min(len(text), longest)], 10)
	if !ok || len(text) > longest {
		return nil, bad.Input("bad deal range %q: %s", item, forms)
	}
	if n.Cmp(src.least) < 0 || n.Cmp(src.most) > 0 {
		return nil, bad.Input("no deal %s%v: the numbers run from %v to %v", src.prefix, n, src.least, src.most)
	}
	return n, nil
}
