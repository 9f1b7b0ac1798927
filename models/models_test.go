package models_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/internal/testgames"
	"github.com/golfgym/golfgym/models"
	"github.com/golfgym/golfgym/models/shipped"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ExamplePlanner() {
	model, err := shipped.Model(golf.Standard, models.Value)
	if err != nil {
		panic(err)
	}
	set, err := deals.Parse("pysol:2", golf.Standard)
	if err != nil {
		panic(err)
	}
	position := set.Position(0)
	values := models.NewPlanner(model, golf.FewestCards).Actions(position.View())
	fmt.Println(values.Best(golf.FewestCards) == golf.Draw)
	// Output: false
}

func small(rules golf.Rules) *models.Model {
	return must(models.New(models.Info{Architecture: models.Architecture{Kind: models.Value, Net: "graph", Width: 16, Depth: 2}, Rules: rules}, 1))
}

func valuesOf(m *models.Model, views ...golf.View) []float32 {
	values := make([]float32, len(views))
	models.NewEvaluator(m).Afterstates(views, values)
	return values
}

func TestAValueDependsOnItsAfterstateAlone(t *testing.T) {
	for _, rules := range golf.RuleSets() {
		m, views := small(rules), testgames.Views(rules, 50)
		for i, together := range valuesOf(m, views...) {
			board := views[i].Board()
			slices.Reverse(board.Columns[:])
			others := valuesOf(m, views[i].Afterstate(), must(board.View()))
			if others[0] != together || math.Abs(float64(others[1]-together)) > 1e-4 {
				t.Fatalf("%v in a batch, %v alone and without the waste, %v with the columns reversed:\n%v", together, others[0], others[1], views[i])
			}
			if views[i].Stock() == 0 && together != float32(views[i].Cards()) {
				t.Fatalf("%v with no stock:\n%v", together, views[i])
			}
		}
	}
}

func TestPlannerMatchesPlainRecursion(t *testing.T) {
	for _, rules := range []golf.Rules{golf.Standard, golf.Wrap | golf.MustPlay} {
		m := small(rules)
		planner := models.NewPlanner(m, golf.FewestCards)
		var value func(v golf.View, a golf.Action) float32
		value = func(v golf.View, a golf.Action) float32 {
			if a == golf.Draw {
				return valuesOf(m, v)[0]
			}
			v.Play(a)
			best := float32(math.Inf(1))
			if v.Over() {
				best = float32(v.Cards())
			}
			for next := range v.Legal().All() {
				best = min(best, value(v, next))
			}
			return best
		}
		views := testgames.Views(rules, 60)
		for _, v := range slices.Concat(views, views) { // the second time from memory
			for a, got := range planner.Actions(&v) {
				if legal := v.Legal().Has(golf.Action(a)); legal == math.IsNaN(got) || legal && got != float64(value(v, golf.Action(a))) {
					t.Fatalf("action %d has the value %v in\n%v", a, got, v)
				}
			}
		}
	}
}

func TestAScoutCostsLittleAndLeavesEveryActionAValue(t *testing.T) {
	for _, rules := range golf.RuleSets() {
		m := must(shipped.Model(rules, models.Value))
		alone := *m
		alone.Scout = nil
		scouted, warm, full := models.NewPlanner(m, golf.FewestCards), models.NewPlanner(m, golf.FewestCards), models.NewPlanner(&alone, golf.FewestCards)
		views, lost, missed, actions := testgames.Views(rules, 300), 0.0, 0.0, 0.0
		for _, v := range slices.Backward(views) {
			warm.Actions(&v)
		}
		for _, v := range views {
			got, choices, want := scouted.Actions(&v), warm.Choices(&v), full.Actions(&v)
			best := got.Best(golf.FewestCards)
			if v.Over() {
				continue
			}
			if choices.Best(golf.FewestCards) != best || choices[best] != got[best] {
				t.Fatalf("%v for every action, and %v for the contenders:\n%v", got, choices, v)
			}
			for a := range v.Legal().All() {
				missed, actions = missed+math.Abs(got[a]-want[a]), actions+1
			}
			lost += want[best] - want[want.Best(golf.FewestCards)]
		}
		if lost, missed = lost/float64(len(views)), missed/actions; !(lost < 0.01 && missed < 0.1) {
			t.Errorf("%v: by the network's own values the scout loses %.3f cards a move, and is off by %.3f an action", rules, lost, missed)
		}
	}
}

// The fixtures were written by format version 1. They pin each network's design, not only the file.
func TestStoredModelsStillGiveTheirOutputs(t *testing.T) {
	for name, want := range map[string]float64{"v1-value-graph": -5.7834, "v1-policy-graph": 1.3409, "v1-policy-mlp": 6.8204} {
		path := filepath.Join("testdata", name+".safetensors")
		m, sum := must(models.Load(path)), 0.0
		models.NewEvaluator(m).Each(testgames.Views(m.Rules, 20), func(_ int, out models.Outputs) {
			for head := range m.Network.Heads {
				for k, x := range out(head) {
					sum += float64(x) * math.Cos(float64(k))
				}
			}
		})
		if math.Abs(sum-want) > 1e-3 || !strings.HasPrefix(m.Command, "golfgym train") || m.Steps == 0 {
			t.Errorf("%s: outputs sum to %.4f, want %v; %q, %d steps", name, sum, want, m.Command, m.Steps)
		}
		if !bytes.Equal(must(m.Encode()), must(os.ReadFile(path))) {
			t.Errorf("%s does not survive a round trip", name)
		}
	}
}

func TestBadFilesAreRefusedByCause(t *testing.T) {
	good := must(small(golf.Standard).Encode())
	edit := func(old, with string) []byte { return bytes.Replace(good, []byte(old), []byte(with), 1) }
	for cause, data := range map[string][]byte{
		"not a safetensors file": []byte("a note, not a model"),
		"truncated":              good[:len(good)-5],
		"not a golfgym model":    edit("golfgym model", "another model"),
		`version "7"`:            edit(`"version":"1"`, `"version":"7"`),
		"unknown network":        edit("graph", "plant"),
		"float32 tensor":         edit(`width\":16`, `width\":99`),
		"unknown rule set":       edit("standard", "strident"),
		"not a finite number":    append(slices.Clone(good[:len(good)-4]), 0, 0, 0xc0, 0x7f),
	} {
		if _, err := models.Decode(data); !errors.Is(err, golf.ErrBadInput) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want bad input: %s", err, cause)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(must(must(models.New(models.Info{Architecture: models.Architecture{Kind: models.Policy, Net: "graph", Width: 1, Depth: 1}}, 1)).Encode()))
	views := testgames.Views(golf.Standard, 2)
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := models.Decode(data)
		if err != nil {
			if !errors.Is(err, golf.ErrBadInput) {
				t.Fatal(err)
			}
			return
		}
		models.NewEvaluator(m).Each(views, func(_ int, out models.Outputs) {
			if len(out(models.Outcome)) != 1 {
				t.Fatal("no outcome")
			}
		})
	})
}

func BenchmarkAfterstates(b *testing.B) {
	views, values := testgames.Views(golf.Standard, 64), make([]float32, 64)
	e := models.NewEvaluator(must(shipped.Model(golf.Standard, models.Value)))
	for b.Loop() {
		e.Afterstates(views, values)
	}
	b.ReportMetric(float64(len(views)*b.N)/b.Elapsed().Seconds(), "positions/s")
}
