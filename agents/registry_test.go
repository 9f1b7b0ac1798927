package agents

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/models"
)

// withProbe has a kind of a user's own, with an option of each type.
func withProbe() Config {
	probe := Kind{Name: "probe", Build: func(o *Options, cfg Config) (Player, error) {
		o.Int("n", 100, 1, 1000)
		o.Text("file", "")
		o.Choice("goal", "cards", "win")
		o.Float("share", 0.5, 0, 1)
		return stateless(greedy{})(o, cfg)
	}}
	return Config{Kinds: []Kind{probe}, Exec: func(string, golf.Rules) (maker, error) { return func() (Agent, error) { return greedy{}, nil }, nil }}
}

func TestSpellingsShareOneSpec(t *testing.T) {
	cfg := withProbe()
	for _, c := range []struct{ text, label, spec string }{
		{" Greedy ", "Greedy", "greedy"},
		{"greedy:", "greedy:", "greedy"},
		{"left = greedy:must-play=False", "left", "greedy"},
		{"a=probe:n=100,goal=Cards", "a", "probe"},
		{"a=probe: N = '007' , must-play=1,goal=WIN,", "a", "probe:goal=win,must-play=true,n=7"},
		{`a=probe:file="x,y=z:1",n=2`, "a", `probe:file="x,y=z:1",n=2`},
		{`a=probe:file='C:\my models\a'`, "a", `probe:file=C:\my models\a`},
		{`a=probe:file='it''s "so"'`, "a", `probe:file="it's ""so"""`},
		{`a=EXEC: bot --x=1,y 'a b'`, "a", `exec:bot --x=1,y 'a b'`},
		{`exec:bot --x=1`, "exec:bot --x=1", `exec:bot --x=1`},
	} {
		p, err := Parse(c.text, cfg)
		if err != nil || p.Label != c.label || p.Spec != c.spec {
			t.Errorf("%s: label %q, spec %q, error %v; want %q and %q", c.text, p.Label, p.Spec, err, c.label, c.spec)
		}
	}
}

func TestBadSpecsNameTheCause(t *testing.T) {
	cfg := withProbe()
	for text, cause := range map[string]string{
		"":                        `unknown agent "": choose random, greedy`,
		"gready":                  "exec:COMMAND",
		"=greedy":                 "empty label",
		"a\nb=greedy":             "one line",
		"greedy:n=1":              `greedy has no option "n": choose must-play`,
		"greedy:must-play":        `"must-play" has no value`,
		"greedy:must-play=maybe":  "want true or false",
		"probe:n=0":               "from 1 to 1000",
		"probe:n=1,N=2":           "given twice",
		"probe:=1":                "no name",
		"probe:n=1,,goal=win":     "no name",
		"probe:file=":             "empty value",
		"probe:file=a,b":          "quote a value that holds a comma",
		`probe:file="a`:           "bad quote",
		`probe:file="a"b`:         "bad quote",
		"probe:goal=lose":         "want cards or win",
		"exec":                    "write exec:COMMAND",
		strings.Repeat("x", 9000): "the limit is 8192",
	} {
		if _, err := Parse(text, cfg); !errors.Is(err, golf.ErrBadInput) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q: got %v, want bad input with %q", text, err, cause)
		}
	}
}

func TestExecNeedsTheProgramsConsent(t *testing.T) {
	if _, err := Parse("exec:bot", Config{}); !errors.Is(err, golf.ErrBadInput) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestAKindNeedsAPlainNameOfItsOwn(t *testing.T) {
	build := stateless(greedy{})
	for cause, own := range map[string][]Kind{
		`two agents are named "greedy"`: {{Name: "greedy", Build: build}},
		`two agents are named "exec"`:   {{Name: "exec", Build: build}},
		`two agents are named "mine"`:   {{Name: "mine", Build: build}, {Name: "mine", Build: build}},
		"lower-case":                    {{Name: "my:Own", Build: build}},
		"needs a Build":                 {{Name: "mine"}},
		"no New":                        {{Name: "mine", Build: func(*Options, Config) (Player, error) { return Player{}, nil }}},
	} {
		if _, err := Parse("mine", Config{Kinds: own}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func TestForChangesTheObjectiveWhereThereIsAChoice(t *testing.T) {
	for _, c := range []struct {
		text, spec  string
		asked, gets golf.Objective
	}{
		{"best=optimal:must-play=true", "optimal:must-play=true,objective=win", golf.Win, golf.Win},
		{"optimal:objective=win", "optimal", golf.FewestCards, golf.FewestCards},
		{"probe:file='a,objective=b',share=.25", `probe:file="a,objective=b",share=0.25`, golf.Win, golf.FewestCards},
		{"exec:bot objective=cards", "exec:bot objective=cards", golf.Win, golf.FewestCards},
	} {
		player, err := Parse(c.text, withProbe())
		if err != nil {
			t.Fatal(err)
		}
		got, err := player.For(Task{Rules: golf.Wrap, Objective: &c.asked})
		if err != nil || got.Spec != c.spec || got.Label != player.Label || got.Objective != c.gets {
			t.Errorf("%s for %v is %s=%s for %v, error %v", c.text, c.asked, got.Label, got.Spec, got.Objective, err)
		}
	}
	if got, err := Func(nil).Player("mine").For(Task{Rules: golf.Wrap}); err != nil || got.Spec != "mine" {
		t.Errorf("got %q and %v", got.Spec, err)
	}
}

// drawer draws whenever it may, and has every optional interface.
type drawer struct{ closed bool }

func (*drawer) Act(_ context.Context, view golf.View, _ *golf.Rand) (golf.Action, error) {
	if view.Legal().Has(golf.Draw) {
		return golf.Draw, nil
	}
	return view.Legal().First(), nil
}

func (d *drawer) ActBatch(ctx context.Context, views []golf.View, _ []golf.Rand, actions []golf.Action) (err error) {
	actions[0], err = d.Act(ctx, views[0], nil)
	return err
}

func (d *drawer) Estimate(ctx context.Context, view golf.View, _ *golf.Rand) (Estimate, error) {
	a, err := d.Act(ctx, view, nil)
	return Estimate{Action: a}, err
}

func (d *drawer) Close() error {
	d.closed = true
	return nil
}

func TestMustPlayKeepsTheAgentsInterfaces(t *testing.T) {
	deck := deals.Validation.Deck(1)
	position := deck.Position(golf.Wrap)
	for position.View().Legal().Plays() == 0 {
		position.Apply(golf.Draw)
	}
	view, inner := *position.View(), &drawer{}
	agent, _ := handicap{mustPlay: true}.on(func() (Agent, error) { return inner, nil })()
	single, _ := agent.Act(t.Context(), view, nil)
	estimate, _ := agent.(Estimator).Estimate(t.Context(), view, nil)
	views, batch := []golf.View{view}, []golf.Action{golf.Draw}
	err := errors.Join(agent.(Batcher).ActBatch(t.Context(), views, nil, batch), agent.(io.Closer).Close())
	if want := view.Legal().First(); single != want || estimate.Action != want || batch[0] != want || err != nil {
		t.Errorf("chose %v, %v and %v (error %v), want %v", single, estimate.Action, batch[0], err, want)
	}
	if !inner.closed || views[0] != view {
		t.Errorf("closed: %v; the caller's view kept: %v", inner.closed, views[0] == view)
	}
	plain, _ := handicap{mustPlay: true}.on(func() (Agent, error) { return Func(nil), nil })()
	if _, ok := plain.(Estimator); ok {
		t.Error("an agent without estimates became an Estimator")
	}
}

func FuzzParse(f *testing.F) {
	cfg := withProbe()
	model, _ := models.New(models.Architecture{Kind: models.Value, Width: 1, Depth: 1}, golf.Standard, 1)
	file, _ := model.Encode()
	cfg.Models = func(golf.Rules, models.Kind) (*models.Model, error) { return model, nil }
	f.Chdir(f.TempDir())
	if err := os.WriteFile("seed-1.safetensors", file, 0o600); err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{"greedy", "a=probe:n=5,goal=win", `probe:file='a,''b',must-play=true`, "exec:a b", "tips:order=avoid-king+longest-run",
		"mine=neural:model=seed-*,scout=none", "expert:work=0.1,objective=cards,epsilon=0.1,scout=seed-1.safetensors"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.ContainsAny(text, `/\`) || strings.Contains(text, "..") {
			t.Skip("it could name a file outside the folder")
		}
		players, err := ParseAll(text, cfg)
		if err != nil && (!errors.Is(err, golf.ErrBadInput) || strings.Contains(err.Error(), "\n")) {
			t.Fatalf("got %q, want one line of bad input", err)
		}
		for _, p := range players {
			if again, err := Parse("a="+p.Spec, cfg); len(text) < maxSpecBytes/3 && (err != nil || again.Spec != p.Spec) {
				t.Fatalf("spec %q reads back as %q, error %v", p.Spec, again.Spec, err)
			}
		}
	})
}
