package hint_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/agents/exact"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/env/golf/notation"
	"github.com/golfgym/golfgym/hint"
	"github.com/golfgym/golfgym/internal/input"
	"github.com/golfgym/golfgym/internal/request"
	"github.com/golfgym/golfgym/models/shipped"
)

const (
	midgame = `{"waste":"6D","stock":["4S","9D","KH","2C","7H"],"columns":[[],["8C","7S"],["QD","3H","5C"],[],["JS","TC","8H"],["4D","7D"],[]]}`
	endgame = `{"waste":"9S","stock":[],"columns":[["JD","TH"],[],["8D"],["9C","TS"],[],[],["QC"]]}`
)

func newAdvisor(t testing.TB, specs ...string) *hint.Advisor {
	t.Helper()
	advisor, err := hint.NewAdvisor(hint.Options{Agents: specs, Config: agents.Config{Models: shipped.Model}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = advisor.Close() })
	return advisor
}

func text(h hint.Hint) []byte {
	data, _ := h.MarshalJSON()
	return data
}

func with(position, fields string) string { return "{" + fields + "," + position[1:] }

func ask(t *testing.T, advisor *hint.Advisor, position string) hint.Hint {
	t.Helper()
	entry, err := notation.ParseJSON([]byte(position))
	if err != nil {
		t.Fatal(err)
	}
	asked, err := request.Fields(entry.Extra).Hint(entry.Board)
	if err != nil {
		t.Fatal(err)
	}
	h, err := advisor.Hint(t.Context(), (*hint.Request)(&asked))
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// positions returns those of whole games, played at random but drawing only when stuck.
func positions(games uint64) (boards []golf.Board) {
	rng := golf.NewRand("test")
	for n := range games {
		deck := deals.Train.Deck(n)
		for board := deck.Board(golf.RuleSets()[n%3]); ; {
			view, _ := board.View()
			if view.Over() {
				break
			}
			boards = append(boards, board)
			action := golf.Draw
			if plays := view.Legal().Plays(); plays != 0 {
				action = plays.Pick(&rng)
			}
			board, _ = board.After(action)
		}
	}
	return boards
}

func TestValuesMatchTheReference(t *testing.T) {
	none := math.NaN()
	for position, want := range map[string]golf.Values{
		midgame: {none, 0.5, 1.83333, none, none, 0.5, none, 2},
		endgame: {1, none, 5, 1, none, none, none, none},
	} {
		for _, spec := range []string{"optimal", "expert"} {
			h := ask(t, newAdvisor(t, spec), position)
			for a, v := range want {
				if got := h.Values[a]; math.IsNaN(got) != math.IsNaN(v) || math.Abs(got-v) > 0.002 || !h.Exact {
					t.Errorf("%s: got %v (exact: %v), want %v", spec, h.Values, h.Exact, want)
				}
			}
		}
	}
}

func TestReasons(t *testing.T) {
	advisor := newAdvisor(t, "optimal", "greedy")
	for position, want := range map[string]string{
		`{"waste":"2","stock":[],"columns":[[],[],[],[],[],[],[]]}`:                                                  "The game is won: the tableau is clear.",
		`{"waste":"K","stock":[],"columns":[["Q"],[],[],[],[],[],[]]}`:                                               "The game is over with 1 card left: nothing plays and the stock is empty.",
		`{"waste":"K","stock":[],"columns":[["J","Q"],[],[],[],[],[],[]],"rules":"queens"}`:                          "Play the queen: its run clears the tableau.",
		`{"waste":"KC","stock":["4","9","6"],"columns":[["5"],[],[],[],[],[],[]]}`:                                   "Draw: nothing plays on the king of clubs, and 2 of the stock's 3 cards would start a run.",
		`{"waste":null,"stock":["4","9"],"columns":[["5"],[],[],[],[],[],[]]}`:                                       "Draw: the waste is empty, and 1 of the stock's 2 cards would start a run.",
		`{"waste":"4","stock":["9"],"columns":[["KD","5H"],[],[],[],[],[],[]],"agent":"greedy"}`:                     "Play the five of hearts to uncover the king of diamonds.",
		`{"waste":"4","stock":["2"],"columns":[["3"],["K"],[],[],[],[],[]],"agent":"greedy"}`:                        "Play the three to empty its column.",
		`{"waste":"9","stock":["2"],"columns":[["K","J","T"],[],[],[],[],[],[]]}`:                                    "Play the ten to start a run of 2 cards (10, J): this is a chance to take the ten, which plays on no card of the stock; drawing is worse by about 2 cards.",
		`{"waste":"Q","stock":["Q"],"columns":[["K"],["J"],[],[],[],[],[]],"objective":"win"}`:                       "Play the king: playing the jack in column 2 is just as good.",
		`{"waste":"Q","stock":["T"],"columns":[["KC"],["JS"],[],[],[],[],[]]}`:                                       "Play the king of clubs: playing the jack in column 2 would strand a king for good, and is worse by about 1 card.",
		`{"waste":"6","stock":["6","Q"],"columns":[["4"],["K","4"],["5"],[],[],[],[]],"rules":"standard+must-play"}`: "Play the five to start a run of 2 cards (5, 4): there is no other move.",
	} {
		if got := ask(t, advisor, position).Reason; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheObjectiveWinGivesChances(t *testing.T) {
	const position = `{"waste":"K","stock":["4","9"],"columns":[["5"],["J"],[],[],[],[],[]],"objective":"win"}`
	for _, spec := range []string{"optimal", "expert", "optimal:objective=win"} {
		advisor := newAdvisor(t, spec)
		if h := ask(t, advisor, position); h.Objective != golf.FewestCards || !h.Why.NoWin {
			t.Errorf("%s: a lost game has %v under %v", spec, h.Values, h.Objective)
		}
		if h := ask(t, advisor, strings.Replace(position, `"9"`, `"Q"`, 1)); h.Objective != golf.Win || h.Why.NoWin || h.Values[golf.Draw] != 1 {
			t.Errorf("%s: a sure win has %v", spec, h.Values)
		}
	}
}

func TestNeuralGivesChancesToWin(t *testing.T) {
	position := with(midgame, `"objective":"win"`)
	got, want := ask(t, newAdvisor(t, "neural"), position), ask(t, newAdvisor(t, "optimal"), position)
	if got.Objective != golf.Win || got.Exact || math.Abs(got.Values[got.Action]-want.Values[want.Action]) > 0.25 {
		t.Errorf("got %s, against %s", text(got), text(want))
	}
}

func TestAGameThatCannotBeWonIsPlayedForCards(t *testing.T) {
	const (
		lost = `{"waste":"6D","stock":["KH"],"columns":[["KS"],["KC","7S"],["2C","3C","4C","5C"],[],[],[],[]]}`
		want = "No win remains, so play the five of clubs to start a run of 4 cards (5, 4, 3, 2): playing the seven in column 2 takes only 1 card, and is worse by about 3 cards."
	)
	for spec, position := range map[string]string{
		"expert:work=5":         with(lost, `"objective":"win"`),
		"optimal:objective=win": lost,
		"neural:objective=win":  strings.Replace(lost, `["KH"]`, `[]`, 1),
	} {
		if h := ask(t, newAdvisor(t, spec), position); h.Action != 2 || h.Values[2] != 3 || h.Objective != golf.FewestCards || strings.Replace(h.Reason, "estimated to be ", "", 1) != want {
			t.Errorf("%s: got %s", spec, text(h))
		}
	}
}

func TestHintsIgnoreTheOrderAndFollowTheirOwnPlan(t *testing.T) {
	specs := []string{"neural", "rollout:n=5", "random"}
	advisor := newAdvisor(t, specs...)
	for _, board := range positions(3) {
		for _, agent := range specs {
			answer := func(b golf.Board) hint.Hint {
				return ask(t, advisor, with(string(notation.AppendJSON(nil, &b, "")), `"agent":"`+agent+`"`))
			}
			reversed, hidden := board, board
			reversed.Stock, hidden.Unordered = slices.Clone(board.Stock), true
			slices.Reverse(reversed.Stock)
			h := answer(board)
			for _, other := range []hint.Hint{answer(reversed), answer(hidden)} {
				if got, want := text(other), text(h); !reflect.DeepEqual(got, want) {
					t.Fatalf("got %s, want %s", got, want)
				}
			}
			next, err := board.After(h.Action)
			if err != nil {
				t.Fatal(err)
			}
			if then := answer(next); h.Action != golf.Draw && !then.Over && then.Action != append(h.Run, golf.Draw)[0] {
				t.Fatalf("%s planned %v and then advised %v", agent, h.Run, then.Action)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	advisor := newAdvisor(t, "greedy", "winner=optimal:objective=win")
	for fields, cause := range map[string]string{
		`"agent":"exec:true"`:                  "not enabled: choose greedy, winner",
		`"agent":"neural:model=a.safetensors"`: "not enabled",
		`"agent":7`:                            `"agent" must be`,
		`"seed":-1`:                            `"seed" must be`,
		`"objective":"fun"`:                    `"objective" must be`,
		`"objective":"win"`:                    "greedy gives no chances to win",
		`"objective":"cards","agent":"winner"`: "winner plays for the objective win",
	} {
		if _, err := advisor.Answer(t.Context(), nil, []byte(with(midgame, fields))); !errors.Is(err, golf.ErrBadInput) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", fields, err, cause)
		}
	}
	if _, err := hint.NewAdvisor(hint.Options{Agents: []string{"fair=seer"}}); !errors.Is(err, golf.ErrBadInput) {
		t.Errorf("seer: got %v", err)
	}
}

func TestStreamAnswersEachLineBeforeTheNext(t *testing.T) {
	advisor := newAdvisor(t, "greedy")
	in, requests := io.Pipe()
	answers, out := io.Pipe()
	done := make(chan error)
	go func() { done <- advisor.Stream(t.Context(), in, out) }()
	lines := bufio.NewScanner(answers)
	for _, c := range []struct{ line, want string }{
		{"\ufeff" + midgame + "\r", `{"action":1,"card":"7S"`},
		{`{"waste":`, `{"error":"invalid JSON`},
		{"", `{"error":`},
		{strings.Repeat("x", 3*input.MaxBytes), `{"error":"the input is over`},
		{endgame, `{"action":0,"card":"TH","run":[0,3,3,2],"values":null`},
	} {
		go func() { _, _ = io.WriteString(requests, c.line+"\n") }()
		if !lines.Scan() || !strings.HasPrefix(lines.Text(), c.want) || !json.Valid(lines.Bytes()) {
			t.Fatalf("%.40q: got %s, want %s", c.line, lines.Text(), c.want)
		}
	}
	requests.Close()
	if err := <-done; err != nil {
		t.Error(err)
	}
}

func FuzzAnswer(f *testing.F) {
	advisor := newAdvisor(f, "greedy", "neural")
	f.Add([]byte(with(midgame, `"agent":"neural","seed":1,"objective":"cards"`)))
	f.Add([]byte(with(endgame, `"rules":"wrap+must-play"`)))
	f.Add([]byte(`{"op":"deal","deal":17,"rules":"queens","id":[1]}`))
	f.Add([]byte(with(endgame, `"op":"review","moves":[0]`)))
	f.Add([]byte(with(endgame, `"op":"review","moves":[0.0],"work":0.5,"objective":"win"`)))
	f.Add([]byte(with(midgame, `"op":"winnable"`)))
	f.Add([]byte(with(midgame, `"op":"move","action":1`)))
	f.Add([]byte(`{"op":"par","deal":"3@3x3r5"}`))
	f.Add([]byte("\ufeff" + `{"op":"agents"}`))
	f.Fuzz(func(t *testing.T, request []byte) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond) // a deal's review would take seconds
		defer cancel()
		answer, err := advisor.Answer(ctx, nil, request)
		if !json.Valid(answer) || err != nil && ctx.Err() == nil && !errors.Is(err, golf.ErrBadInput) {
			t.Fatalf("got %s and %v", answer, err)
		}
	})
}

func BenchmarkHint(b *testing.B) {
	advisor, boards := newAdvisor(b, "neural"), positions(1000)
	for i := 0; b.Loop(); i++ {
		if _, err := advisor.Hint(b.Context(), &hint.Request{Board: boards[i%len(boards)]}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAWinAtOnceComesFirst(t *testing.T) {
	const position = `{"waste":"5H","stock":["7C","7D"],"columns":[["4S"],["5D","6C"],[],[],[],[],[]]}`
	for _, spec := range []string{"expert", "optimal", "neural", "mcts", "rollout", "heuristic", "expert:objective=win", "optimal:objective=win", "neural:objective=win"} {
		if h := ask(t, newAdvisor(t, spec), position); h.Action != 1 || !slices.Equal(h.Run, []golf.Action{1, 0}) {
			t.Errorf("%s: got %s", spec, text(h))
		}
	}
}

func TestTooLittleMemoryGivesEstimatesAndSaysSo(t *testing.T) {
	advisor, err := hint.NewAdvisor(hint.Options{
		Agents: []string{"expert:work=1000000", "optimal"},
		Config: agents.Config{Models: shipped.Model, Solver: exact.NewPool(1 << 20)},
	})
	if err != nil {
		t.Fatal(err)
	}
	board, _, _ := deals.Named("pysol:19", golf.Standard)
	for _, agent := range []string{"expert:work=1000000", "optimal"} {
		for _, objective := range []string{"cards", "win"} {
			fields := `"agent":"` + agent + `","objective":"` + objective + `"`
			h := ask(t, advisor, with(string(notation.AppendJSON(nil, &board, "")), fields))
			if h.Exact || h.Objective.String() != objective || !(h.Values[h.Action] > 0) || !strings.Contains(h.Reason, "too little memory") {
				t.Errorf("%s: got %s", fields, text(h))
			}
			if h := ask(t, advisor, with(midgame, fields)); !h.Exact || h.Why.ShortOfMemory {
				t.Errorf("%s: a small position got %s", fields, text(h))
			}
		}
	}
}
