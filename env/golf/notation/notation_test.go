package notation_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/env/golf/notation"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/input"
)

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parseOne(t *testing.T, text string) golf.Board {
	t.Helper()
	entries, err := notation.Parse([]byte(text))
	if err != nil || len(entries) != 1 {
		t.Fatalf("got %d boards and %v from\n%s", len(entries), err, text)
	}
	return entries[0].Board
}

func pysol3(t testing.TB) golf.Board {
	t.Helper()
	board, _, err := deals.Named("pysol:3", golf.Standard)
	if err != nil {
		t.Fatal(err)
	}
	return board
}

func asJSON(b golf.Board) string { return string(notation.AppendJSON(nil, &b, "")) }

func TestEveryFormGivesTheSameBoard(t *testing.T) {
	plain := sample(t, "deal3-pysol.txt")
	rows := strings.SplitAfter(plain, "\n")
	head, columns := rows[0]+rows[1], strings.Join(rows[2:], "")
	labelled := func(format string) (text string) {
		for c, row := range rows[2:9] {
			text += strings.ReplaceAll(format, "N", string(rune('1'+c))) + row
		}
		return head + text
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	forms := map[string]string{
		"UTF-16":         utf16,
		"carriage":       strings.ReplaceAll(plain, "\n", "\r"),
		"double spacing": strings.ReplaceAll(plain, "\n", "\n\n"),
		"spreadsheet":    strings.NewReplacer(": ", ";", " ", `";"`, "\n", ";;\n").Replace(plain),
		"no-break space": strings.ReplaceAll(plain, " ", "\u00a0"),
		"emoji suits":    strings.ReplaceAll(sample(t, "deal3-symbols.txt"), "♥", "♥\ufe0f"),
		"headers last":   columns + head,
		"title and note": "Deal 3\n======\n" + head + "Tableau:\n" + columns + "\nA hard one.\n",
		"header words":   "Hole 3\nHole 3: par 4\nDeal: 3\nRules of the club\n" + plain + "Played on Sunday at 10:30\nDeck from the attic\nWaste of time\n",
		"no colons":      "Hole 9\n" + strings.ReplaceAll(plain, ":", ""),
		"only colons":    strings.NewReplacer(": ", ":", " ", ":").Replace(plain),
		"comments":       "# mine\n" + strings.ReplaceAll(plain, "\n", " # see\n"),
		"numbers":        labelled("N: "),
		"named columns":  labelled("Column N: "),
		"JSON":           sample(t, "position.json"),
		"numeric ranks":  strings.NewReplacer(`"A`, `"1`, `"J`, `"11`, `"Q`, `"12`, `"K`, `"13`).Replace(sample(t, "deal3-solvitaire.json")),
		"JSON escapes":   strings.NewReplacer(`H"`, `\u2665"`, "stock", `\u0053tock`, ",", " ,\n", "[", "[ ").Replace(asJSON(pysol3(t))),
	}
	for _, name := range []string{"kpat.txt", "notepad.txt", "pysol.txt", "solver-display.txt", "solvitaire.json", "symbols.txt"} {
		forms[name] = sample(t, "deal3-"+name)
	}
	for name, text := range forms {
		if got := parseOne(t, text); !reflect.DeepEqual(got, pysol3(t)) {
			t.Errorf("%s: got %s", name, asJSON(got))
		}
	}
}

func TestEmptyPiles(t *testing.T) {
	const endgame = `{"rules":"standard","waste":"9S","stock":[],"columns":[["JD","TH"],[],["8D"],["9C","TS"],[],[],["QC"]]}`
	for text, want := range map[string]string{
		sample(t, "endgame-no-talon.txt"):                                endgame,
		"Waste: 9S\nStock: -\n\nJD TH\n-\n\n8D\n9C TS\n–\n-\nQC":         endgame,
		"Foundations: 9S\n: JD TH\n:\n: 8D\n: 9C TS\n: \n:\n: QC":        endgame,
		"Foundations: -\nTalon: [2]\n\n\n\n\n\n\nA\n":                    `{"rules":"standard","waste":null,"stock":["2"],"columns":[[],[],[],[],[],[],["A"]]}`,
		"Rules: Putt-Putt + must-play\nFoundations: K\n\n\n\n\n\n\n\n\n": `{"rules":"wrap+must-play","waste":"K","stock":[],"columns":[[],[],[],[],[],[],[]]}`,
		sample(t, "midgame-empty-columns.txt"): `{"rules":"standard","waste":"6D","stock":["4S","9D","KH","2C","7H"],` +
			`"columns":[[],["8C","7S"],["QD","3H","5C"],[],["JS","TC","8H"],["4D","7D"],[]]}`,
	} {
		if got := asJSON(parseOne(t, text)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestRulesFollowTheirBoardAndNoOther(t *testing.T) {
	var text []byte
	board, all := pysol3(t), []golf.Rules{golf.Wrap | golf.MustPlay, golf.Standard, golf.Queens}
	for _, board.Rules = range all {
		text = notation.AppendText(text, &board)
	}
	entries, err := notation.Parse(text)
	if err != nil || len(entries) != len(all) || !strings.HasPrefix(string(text), sample(t, "deal3-pysol.txt")) {
		t.Fatalf("got %d boards and %v from\n%s", len(entries), err, text)
	}
	for i, want := range all {
		if got := entries[i].Board.Rules; got != want {
			t.Errorf("board %d has the rules %v, want %v", i+1, got, want)
		}
	}
}

func TestAStockThatIsDeducedHasNoOrder(t *testing.T) {
	board, dealt := parseOne(t, sample(t, "deal3-ranks-no-stock-line.txt")), pysol3(t)
	got, _ := board.View()
	if want, _ := dealt.View(); got != want {
		t.Errorf("got\n%vwant\n%v", got, want)
	}
	if _, err := board.Position(); !errors.Is(err, bad.ErrUnordered) {
		t.Errorf("Position gave %v", err)
	}
}

func TestRefusals(t *testing.T) {
	plain := sample(t, "deal3-pysol.txt")
	const columns = `"columns":[["JD","5H"],[],["9H"],[],[],[],["4S"]]`
	for _, c := range []struct{ text, cause string }{
		{sample(t, "bad-duplicate-card.txt"), "KC appears twice"},
		{sample(t, "bad-five-kings.txt"), "5 kings"},
		{sample(t, "bad-column-missing.txt"), "six columns"},
		{"", "no board"},
		{plain + "-\n", "eight columns"},
		{strings.Replace(plain, "9C", "9X", 1), `line 3: unknown card "9X"`},
		{strings.Replace(plain, "AC\n", "AC ", 1), "line 3: 10 cards"},
		{strings.Replace(plain, "3C", "3C 2C", 1), "line 2: the waste has 2 cards"},
		{"Stock: 2C\n" + plain, "line 2: this repeats the header of line 1"},
		{plain + sample(t, "bad-column-missing.txt"), "board 2: the board has six"},
		{"Foundations: 9S\nJD TH\nXX\n8D\n\n\n\n\n", `line 3: unknown card "XX"`},
		{"Waste: 9S\nJD\n-\n-\n-\n-\n-\n-", `no "Stock:"`},
		{"Waste: 9S\nStock: 5\nJD\n-\n-\n-\n-\n-\n-", "line 2: 5 may be a card or the stock's size"},
		{"Waste: 8\nStock: 9\nJ\n-\n-\n-\n-\n-\n-", "write [9] for the card"},
		{"Waste: 8\nStock: 9 cards\nJ\n-\n-\n-\n-\n-\n-", "stock has 9 cards"},
		{"Tallon: 2S\nFoundations: 9S\nJD\n\n\n\n\n\n\n", `line 1: unknown header "Tallon"`},
		{"Foundations: 9\nJ\n\n\n\n\n\n\nDraw pile: 2", `line 9: unknown header "Draw pile"`},
		{"Talon 2X\nFoundations 9S\nJD\n\n\n\n\n\n\n", `unknown card "2X"`},
		{"Rules: queens\n" + plain + "Rules above: wrap\n", "line 11: the rules wrap contradict"},
		{"Rules warp\n" + plain, "unknown rule set"},
		{"Rules are wrap\n" + plain, "line 1"},
		{"Waste: 9S\nStock: 12\nJD\n-\n-\n-\n-\n-\n-", "contradictory counts"},
		{"Waste: 9S\nStock: -\nJD\n\n\n\n\n\n\n", "one column"},
		{"Waste: 9S\nStock: -\n2: JD\n-\n-\n-\n-\n-\n-", "column 2 stands where column 1"},
		{"{\n\"waste\": TH}", "line 2: invalid JSON"},
		{`{"waste":"TH","stock":[]}`, `no "columns"`},
		{`{"stock":[],` + columns + `}`, `no "waste"`},
		{`{"waste":"TH",` + columns + `}`, `no "stock"`},
		{`{"waste":"TH","stock":[],"columns":[[],[]]}`, "two columns"},
		{`{"waste":"14H","stock":[],` + columns + `}`, `waste: unknown card "14H"`},
		{`{"waste":"TH","stock":9,` + columns + `}`, "contradictory counts"},
		{`{"waste":"TH","stock":-1,` + columns + `}`, "whole number"},
		{`{"waste":"TH","stock":"2C",` + columns + `}`, "stock: want a list"},
		{`{"waste":"TH","stock":["2C"],"played":["3C"],` + columns + `}`, "contradictory counts"},
		{`{"waste":"TH","stock":1,"played":["TH"],` + columns + `}`, "without its top card"},
		{`{"waste":"TH","waste":"2H","stock":[],` + columns + `}`, "given twice"},
		{`{"rule":"wrap","waste":"TH","stock":[],` + columns + `}`, `write "rules"`},
		{`{"rules":"golf","waste":"TH","stock":[],` + columns + `}`, "unknown rule set"},
		{`{"a":` + strings.Repeat("[", 10000) + strings.Repeat("]", 10000) + "}", "exceeded max depth"},
		{`{"waste":"TH","stock":["2,3"],` + columns + `}`, "stock: unknown card"},
		{`{"waste":"TH","stock":[["2","3"]],` + columns + `}`, "stock: unknown card"},
		{`[{"waste":"TH","stock":[],` + columns + "},\n{}]", `board 2, from line 2: the position has no "columns"`},
		{`{"waste":"TH","stock":[],` + columns, "line 1: invalid JSON: unexpected EOF"},
		{strings.Repeat(" ", input.MaxBoardFile) + plain, "16 MB"},
	} {
		_, err := notation.Parse([]byte(c.text))
		if !errors.Is(err, golf.ErrBadInput) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.200q: got %v, want %q", c.text, err, c.cause)
		}
	}
}

func TestWholeGamesSurviveWritingAndReading(t *testing.T) {
	rng := golf.NewRand("test")
	for n := range uint64(20) {
		deck := deals.Train.Deck(n)
		var boards []golf.Board
		for board := deck.Board(golf.Standard | golf.NoStarter*golf.Rules(n%2)); ; {
			view, _ := board.View()
			hidden := board
			hidden.Unordered = true
			boards = append(boards, board, hidden, view.Board())
			if view.Over() {
				break
			}
			board, _ = board.After(view.Legal().Pick(&rng))
		}
		var text, lines []byte
		for _, board := range boards {
			text, lines = notation.AppendText(text, &board), append(notation.AppendJSON(lines, &board, `a "name"`), '\n')
		}
		array := "[" + strings.ReplaceAll(strings.TrimSpace(string(lines)), "\n", ",") + "]"
		for _, file := range [][]byte{text, lines, []byte(array)} {
			entries, err := notation.Parse(file)
			if err != nil || len(entries) != len(boards) {
				t.Fatalf("got %d boards of %d: %v", len(entries), len(boards), err)
			}
			for i, want := range boards {
				sameGame(t, entries[i].Board, want)
			}
		}
	}
}

// sameGame checks that the boards look the same, and that got has want's order or none.
func sameGame(t *testing.T, got, want golf.Board) {
	t.Helper()
	gotView, _ := got.View()
	wantView, _ := want.View()
	known := !want.Unordered || len(want.Stock) < 2
	if gotView != wantView || got.Unordered == known || !want.Unordered && asJSON(got) != asJSON(want) {
		t.Fatalf("got %s, want %s", asJSON(got), asJSON(want))
	}
}

func FuzzParse(f *testing.F) {
	names, _ := filepath.Glob("testdata/[a-z]*.*")
	for _, name := range names {
		f.Add([]byte(sample(f, filepath.Base(name))))
	}
	f.Add([]byte("Rules: wrap\nWaste: 2\nPlayed: 3 4\nStock: 12\n1: A\n2. -\nColumn 3: K\n"))
	f.Add([]byte(grid))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, err := notation.Parse(data)
		if err != nil && (!errors.Is(err, golf.ErrBadInput) || strings.Contains(err.Error(), "\n")) {
			t.Fatalf("not one line about bad input: %q", err)
		}
		if err == nil && len(entries) == 0 {
			t.Fatal("no boards and no error")
		}
		if entry, err := notation.ParseJSON(data); err == nil {
			entries = append(entries, entry)
		}
		for _, entry := range entries {
			if _, err := entry.Board.View(); err != nil {
				t.Fatalf("accepted an impossible board: %v", err)
			}
			// A grid may show an empty waste with cards gone, which "played" cannot say.
			if entry.Board.Waste != 0 || !entry.Board.Unordered {
				sameGame(t, parseOne(t, asJSON(entry.Board)), entry.Board)
			}
			if drawn := entry.Board.String(); parseOne(t, drawn).String() != drawn {
				t.Fatalf("this does not read back:\n%s", drawn)
			}
		}
	})
}

func BenchmarkParseJSON(b *testing.B) {
	line := []byte(asJSON(pysol3(b)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := notation.ParseJSON(line); err != nil {
			b.Fatal(err)
		}
	}
}
