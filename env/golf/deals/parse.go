package deals

import (
	"math"
	"math/big"
	"strings"
	"time"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/bad"
)

// MaxDeals is the most deals that a Set holds.
const MaxDeals = 1_000_000_000_000

const forms = "write 1-10000, train:1-100, validation:1-100, pysol:1-2000, kpat:7, daily, daily:2027-01-01..2027-12-31 or a board file"

// Parse reads a comma-separated list of deals and ranges, such as "1-100,pysol:3,daily". A prefix
// does not carry across a comma.
func Parse(spec string, rules golf.Rules) (*Set, error) {
	set := &Set{rules: rules, starts: []int64{0}}
	for item := range strings.SplitSeq(spec, ",") {
		p, err := parsePart(strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		total := set.Len() + p.size()
		if total > MaxDeals {
			return nil, bad.Input("too many deals: the limit is %d", int64(MaxDeals))
		}
		set.parts, set.starts = append(set.parts, p), append(set.starts, total)
	}
	return set, nil
}

func parsePart(item string) (part, error) {
	text := strings.ToLower(item)
	if text == "" {
		return nil, bad.Input("empty deal range: %s", forms)
	}
	if text == "daily" {
		text += ":" + dayName(dayNumber(time.Now()))
	}
	colon := strings.Index(text, ":") + 1
	for _, src := range sources {
		if src.prefix == text[:colon] && (colon > 0 || strings.Trim(text, "0123456789-. ") == "") {
			return parseSpan(src, item, text[colon:])
		}
	}
	return nil, bad.Input("unknown deals %q: %s", item, forms)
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
	if count.Cmp(big.NewInt(MaxDeals)) > 0 {
		count.SetInt64(MaxDeals)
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
