package report_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/eval/report"
)

const shortDecks = `{"held-out": "validation:1-250@4x4r6", "eval-orders": "4"}`

// trained returns a player from a run with those rows of step, seconds, cards, win rate and regret.
func trained(t *testing.T, label, settings string, rows ...string) agents.Player {
	t.Helper()
	dir, table := t.TempDir(), "step,seconds,eval/cards,eval/win_rate,eval/regret\n"+strings.Join(rows, "\n")
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "settings.json"), []byte(settings), 0o600),
		os.WriteFile(filepath.Join(dir, "metrics.csv"), []byte(table), 0o600)); err != nil {
		t.Fatal(err)
	}
	return agents.Player{Label: label, ModelPath: dir}
}

// draw returns the curves, after checking that the figures are XML, and the texts of the first.
func draw(t *testing.T, players ...agents.Player) (c report.Curves, texts string) {
	t.Helper()
	c, err := report.DrawCurves(players)
	if err != nil {
		t.Fatal(err)
	}
	for _, figure := range [][]byte{c.Time, c.Steps} {
		texts = ""
		for in := xml.NewDecoder(bytes.NewReader(figure)); ; {
			token, err := in.Token()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil || bytes.Contains(figure, []byte("NaN")) {
				t.Fatalf("%v in %s", err, figure)
			}
			if text, ok := token.(xml.CharData); ok {
				texts += string(text) + "\n"
			}
		}
	}
	return c, texts
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestSeedsAreJoinedOverTheStretchThatAllCover(t *testing.T) {
	a := trained(t, "mine", shortDecks, "100,1,9,0,7", "200,2,7,0,5", "300,3,5,0,3")
	b := trained(t, "mine", shortDecks, "100,2,8,0,6", "300,6,4,0,2")
	again := agents.Player{Label: "searching", ModelPath: filepath.Join(a.ModelPath, "model.safetensors")}
	c, texts := draw(t, a, agents.Player{Label: "greedy"}, b, again)
	want := strings.ReplaceAll(`method,seeds,scored_on,metric,against,spent,mean,lowest,highest,optimal
*steps,100.00,8.5000,8.0000,9.0000,2.0000
*steps,200.00,6.5000,6.0000,7.0000,2.0000
*steps,300.00,4.5000,4.0000,5.0000,2.0000
*seconds,2.00,7.5000,7.0000,8.0000,2.0000
*seconds,2.50,6.7500,6.0000,7.5000,2.0000
*seconds,3.00,6.0000,5.0000,7.0000,2.0000
`, "*", `mine,2,"standard rules, validation:1-250@4x4r6, 4 orders each",eval/cards,`)
	if string(c.Table) != want || c.Notes != nil {
		t.Errorf("got %v and\n%s", c.Notes, c.Table)
	}
	contains(t, texts, "mine (2 seeds)", "best play (2.00)")
}

func TestSeedsWithNothingInCommonStayApart(t *testing.T) {
	const wins = `{"eval-deals": "9", "objective": "win"}`
	c, texts := draw(t, trained(t, "mine", wins, "0,0,9,0.25,7"), trained(t, "mine", wins, "900,9,4,0.5,2"))
	contains(t, string(c.Table), "mine,1,", "eval/win_rate,steps,0.00,0.2500,0.2500,0.2500,\n", "steps,900.00,0.5000")
	if contains(t, texts, "share of games won"); strings.Count(texts, "mine") != 1 {
		t.Errorf("the legend repeats the method:\n%s", texts)
	}
}

func TestRunsScoredOnDifferentGamesAreNotOneCurve(t *testing.T) {
	for other, want := range map[string]string{
		`{"eval-deals": "1000"}`:                                                          "(standard rules, validation:1-1000)",
		strings.Replace(shortDecks, "4x4r6", "5x5r9", 1):                                  "@5x5r9",
		strings.Replace(shortDecks, `"4"`, `"2"`, 1):                                      "2 orders",
		strings.Replace(shortDecks, `"eval-orders"`, `"rules": "wrap", "eval-orders"`, 1): "wrap rules",
	} {
		c, texts := draw(t, trained(t, "mine", shortDecks, "100,1,9,0,7"), trained(t, "mine", other, "100,1,5,0,"))
		contains(t, strings.Join(c.Notes, ""), "different deals", "not drawn as one curve", want)
		if strings.Count(texts, "mine (1 seed)") != 2 || strings.Count(texts, "best play") != 1 {
			t.Errorf("%s:\n%s", other, texts)
		}
	}
}

func TestARunThatCannotBeReadIsNamed(t *testing.T) {
	for want, p := range map[string]agents.Player{
		"not been scored":     trained(t, "a", shortDecks),
		"metrics.csv: line 2": trained(t, "a", shortDecks, "1,1,many,0,0"),
		"from 0 to 35":        trained(t, "a", shortDecks, "1,1,-3,0,0"),
		`no "held-out"`:       trained(t, "a", "{}", "1,1,9,0,0"),
		"settings.json":       trained(t, "a", "{", "1,1,9,0,0"),
	} {
		c, _ := draw(t, p)
		if contains(t, strings.Join(c.Notes, ""), want, p.ModelPath); c.Table != nil {
			t.Errorf("%s: drew %s", want, c.Table)
		}
	}
}

func TestCurvesKeepLabelsAsText(t *testing.T) {
	const label = `=1+1;"</text><script>&`
	c, texts := draw(t, trained(t, label+"\uffff", `{"held-out": "<script>\u0001"}`, "100,1,9,0,7"))
	contains(t, texts, label+" (1 seed)", "rules, <script>\n")
	contains(t, string(c.Table), `"'=1+1;""</text>`)
	page := render(t, c.HTML, play("1-5", deals.Shard{}, "greedy"))
	if contains(t, page, "Learning curves", "<polyline"); strings.Contains(page, "<script") {
		t.Error("the page has a script")
	}
}

func FuzzRunFolder(f *testing.F) {
	f.Add(shortDecks, "100,1,9,0,7\n200,2,7,0,5")
	f.Add("eval-deals: 9\nobjective: win\nrules: wrap", "0,0,9,0.25,\n900,9,4,0.5,")
	f.Fuzz(func(t *testing.T, settings, rows string) {
		draw(t, trained(t, "mine", settings, rows), trained(t, "mine", shortDecks, "100,2,8,0,6", "300,6,4,0,2"))
	})
}
