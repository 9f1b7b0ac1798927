package golf_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
)

var update = flag.Bool("update", false, "rewrite the golden playthroughs")

// TestPlaythroughs plays pysol:3 greedily. The scores come from another implementation.
func TestPlaythroughs(t *testing.T) {
	for rules, score := range map[golf.Rules]int{golf.Standard: 12, golf.Queens: 11, golf.Wrap: 3} {
		set, err := deals.Parse("pysol:3", rules)
		if err != nil {
			t.Fatal(err)
		}
		b, p := set.Board(0), set.Position(0)
		var text strings.Builder
		fmt.Fprintf(&text, "pysol:3, %v rules\n\n%v\n", rules, b)
		for v := p.View(); !v.Over(); {
			var legal []string
			for a := range v.Legal().All() {
				legal = append(legal, a.String())
			}
			a, covered := v.Legal().First(), b.Waste
			if b, err = b.After(a); err != nil {
				t.Fatal(err)
			}
			p.Apply(a)
			fmt.Fprintf(&text, "%-8v  %v on %v  legal: %s\n", a, b.Waste, covered, strings.Join(legal, ", "))
		}
		fmt.Fprintf(&text, "\n%v\ncards left: %d\n", b, p.View().Cards())
		path := "testdata/playthrough-" + rules.String() + ".txt"
		if *update {
			if err := os.WriteFile(path, []byte(text.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); err != nil || text.String() != string(want) || p.View().Cards() != score {
			t.Errorf("want %s with %d cards left (%v), got\n%s", path, score, err, &text)
		}
	}
}
