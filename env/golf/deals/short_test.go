package deals_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/env/golf/notation"
)

func setOf(t testing.TB, spec string, rules golf.Rules) *deals.Set {
	t.Helper()
	set, err := deals.Parse(spec, rules)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func refused(t *testing.T, err error, cause string) {
	t.Helper()
	if !errors.Is(err, golf.ErrBadInput) || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v, want one line with %q", err, cause)
	}
}

// writeBoards saves a set's boards as text.
func writeBoards(t testing.TB, path, spec string) {
	t.Helper()
	set, text := setOf(t, spec, golf.Standard), []byte{}
	for i := range set.Len() {
		text = notation.AppendText(text, new(set.Board(i)))
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text, 0o666)); err != nil {
		t.Fatal(err)
	}
}

// shortBoard follows the manual's words.
func shortBoard(deck golf.Deck, columns, height, ranks int, rules golf.Rules) golf.Board {
	cards := slices.DeleteFunc(deck[:], func(c golf.Card) bool { return int(c.Rank()) <= 13-ranks })
	b := golf.Board{Rules: rules}
	for k, card := range cards {
		switch {
		case k < columns*height:
			b.Columns[k%columns] = append(b.Columns[k%columns], card)
		case k == columns*height && !rules.Has(golf.NoStarter):
			b.Waste = card
		default:
			b.Stock = append(b.Stock, card)
		}
	}
	return b
}

func TestEverySizeFollowsItsDefinitionAndReadsBack(t *testing.T) {
	for n := range 7 * 5 * 13 * 2 {
		columns, height, ranks, rules := 1+n%7, 1+n/7%5, 1+n/35%13, golf.NoStarter*golf.Rules(n/455)
		suffix := fmt.Sprintf("@%dx%dr%d", columns, height, ranks)
		set, err := deals.Parse("1-9"+suffix, rules)
		if stock := 4*ranks - columns*height - 1; stock < 0 || stock > 16 {
			refused(t, err, map[bool]string{true: "too few cards", false: fmt.Sprint(stock, " cards in the stock")}[stock < 0])
			continue
		}
		games, keys := make([]golf.Position, 9), make([]uint64, 9)
		set.Games(0, 1, 0, games, keys)
		for i := range set.Len() {
			want := shortBoard(deals.Scoring.Deck(uint64(i+1)), columns, height, ranks, rules)
			position, _ := want.Position()
			named, name, _ := deals.Named(set.Name(i), rules)
			if !reflect.DeepEqual(set.Board(i), want) || !reflect.DeepEqual(named, want) || set.Position(i) != position || games[i] != position || keys[i] != set.Key(i) {
				t.Fatalf("%s is\n%v, want\n%v", name, set.Board(i), want)
			}
			if size := position.View().Size(); name != fmt.Sprint(i+1, size.Suffix()) || "@"+size.String() != suffix {
				t.Fatalf("%s has the name %s and the size %v", suffix, name, size)
			}
			unordered := position.View().Board()
			for _, text := range []string{want.String(), string(notation.AppendJSON(nil, &want, name)), string(notation.AppendText(nil, &want)),
				string(notation.AppendJSON(nil, &unordered, "")), string(notation.AppendText(nil, &unordered))} {
				entries, err := notation.Parse([]byte(text + "\n" + text))
				if err != nil || len(entries) != 2 {
					t.Fatalf("%s: %v in\n%s", name, err, text)
				}
				if view, _ := entries[1].Board.View(); view != *position.View() {
					t.Fatalf("%s reads back as\n%v from\n%s", name, view, text)
				}
			}
		}
	}
}

func TestASizeReachesBackToTheLastOne(t *testing.T) {
	for spec, want := range map[string]string{
		"1,pysol:2 @ 5X5R9":                    "1@5x5r9 pysol:2@5x5r9",
		"1@4x4r6,1@5x5r9,1":                    "1@4x4r6 1@5x5r9 1",
		"1,2@7x5r13,1@5x5r9":                   "1 2 1@5x5r9",
		"daily:2027-01-01..2027-01-02@4x4r6,3": "daily:2027-01-01@4x4r6 daily:2027-01-02@4x4r6 3",
	} {
		set, names, keys := setOf(t, setOf(t, spec, golf.Standard).String(), golf.Standard), []string{}, map[uint64]bool{}
		for i := range set.Len() {
			names, keys[set.Key(i)] = append(names, set.Name(i)), true
		}
		if _, err := set.Distinct(false); strings.Join(names, " ") != want || len(keys) != len(names) || err != nil {
			t.Errorf("%s: got %v with %d keys, %v", spec, names, len(keys), err)
		}
	}
	_, err := setOf(t, "pysol:1-9,kpat:9@5x5r9", golf.Standard).Distinct(false)
	refused(t, err, "pysol:9@5x5r9 is listed twice")
	for spec, cause := range map[string]string{"1@5x5": "bad size", "1@": "bad size", "1@5x5r9x": "bad size", "1@8x4r9": "1 to 7 columns", "@5x5r9": "empty"} {
		_, err := deals.Parse(spec, golf.Standard)
		refused(t, err, cause)
	}
}

func TestFoldersAndPatterns(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, spec := range map[string]string{"me@home/a.txt": "1-2", "me@home/b.board": "3", "me@home/.c.txt": "4", "me@home/old/d.txt": "5", "short[1].txt": "1-2@5x5r9"} {
		writeBoards(t, path, spec)
	}
	for spec, same := range map[string]string{"me@home": "1-3", "me@home/*.txt": "1-2", "me@home/*/*,me@home/b*": "5,3", "me@home@4x4r6": "1-3@4x4r6", "short[1].txt#2": "2@5x5r9"} {
		set, want := setOf(t, spec, golf.Standard), setOf(t, same, golf.Standard)
		for i := range max(set.Len(), want.Len()) {
			if set.Position(i) != want.Position(i) || setOf(t, set.Name(i), golf.Standard).Position(0) != want.Position(i) {
				t.Errorf("%s: %s is not %s", spec, set.Name(i), want.Name(i))
			}
		}
	}
	for spec, cause := range map[string]string{t.TempDir(): "empty", "*.json": "empty", "short[1].txt@4x4r6": "needs a whole deal", "[": "pattern"} {
		_, err := deals.Parse(spec, golf.Standard)
		refused(t, err, cause)
	}
}

func TestTrainingDealsAreKnownAgain(t *testing.T) {
	t.Chdir(t.TempDir())
	writeBoards(t, "trained.txt", "501-503")
	writeBoards(t, "copy.txt", "600,502")
	writeBoards(t, "numbered.txt", "600,pysol:8")
	record := ""
	for _, spec := range []string{"train", "11-20@5x5r9", "pysol:5-9,trained.txt"} {
		dealer, err := deals.NewDealer(spec, golf.Standard, true)
		if err != nil {
			t.Fatal(err)
		}
		record = dealer.AddTo(record)
	}
	for spec, want := range map[string]string{
		"1-1000@5x5r9": "11@5x5r9", "20-30@5x5r9": "20@5x5r9", "kpat:1-6": "kpat:5", "1-1000": "501", "copy.txt": "copy.txt#2", "numbered.txt": "numbered.txt#2",
		"21-1000@5x5r9": "", "1-500": "", "11-20@4x4r6": "", "train:1-100": "", "copy.txt#1": "",
	} {
		if got := setOf(t, spec, golf.Wrap).Among(record); got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}
