package models_test

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/golfgym/golfgym/env/golf"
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

func small(rules golf.Rules) *models.Model {
	return must(models.New(models.Architecture{Kind: models.Value, Width: 16, Depth: 2}, rules, 1))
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

// The fixtures of version 1 pin each built-in design, not only the file.
func TestStoredModelsStillGiveTheirOutputs(t *testing.T) {
	for name, want := range map[string]float64{"v1-value-graph": -5.7834, "v1-policy-graph": 1.3409, "v1-policy-mlp": 6.8204, "v2-policy-odd": -17.1814, "v2-value-odd": 0.3891} {
		path := filepath.Join("testdata", name+".safetensors")
		m, sum := must(models.Load(path)), 0.0
		models.NewEvaluator(m).Each(testgames.Views(m.Rules, 20), func(_ int, out models.Outputs) {
			for head := range models.Scores + 1 {
				for k, x := range out(head) {
					sum += float64(x) * math.Cos(float64(k))
				}
			}
		})
		if trained := strings.HasPrefix(m.Command, "golfgym train") && m.Steps > 0; math.Abs(sum-want) > 1e-3 || trained != strings.HasPrefix(name, "v1") {
			t.Errorf("%s: outputs sum to %.4f, want %v; %q, %d steps", name, sum, want, m.Command, m.Steps)
		}
		data := must(m.Encode())
		if again := must(models.Decode(data)); !slices.Equal(again.Weights, m.Weights) || !bytes.Equal(must(again.Encode()), data) {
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
		`version "7"`:            edit(`"version":"2"`, `"version":"7"`),
		"float32 tensor":         edit(`"board.bias"`, `"board.bios"`),
		"unknown network":        bytes.Replace(must(os.ReadFile("testdata/v1-value-graph.safetensors")), []byte("graph"), []byte("plant"), 1),
		"unknown rule set":       edit("standard", "strident"),
		"not a finite number":    append(slices.Clone(good[:len(good)-4]), 0, 0, 0xc0, 0x7f),
	} {
		if _, err := models.Decode(data); !errors.Is(err, golf.ErrBadInput) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want bad input: %s", err, cause)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(must(must(models.New(models.Architecture{Kind: models.Policy, Width: 1, Depth: 1}, golf.Standard, 1)).Encode()))
	f.Add(must(os.ReadFile("testdata/v1-value-graph.safetensors")))
	f.Add(must(os.ReadFile("testdata/v2-policy-odd.safetensors")))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := models.Decode(data)
		if err == nil {
			run(t, m)
		} else if !errors.Is(err, golf.ErrBadInput) {
			t.Fatal(err)
		}
	})
}

// run checks that a model gives heads of the right sizes.
func run(t *testing.T, m *models.Model) {
	views := testgames.Views(golf.Standard, 3)
	models.NewEvaluator(m).Each(views, func(i int, out models.Outputs) {
		if m.Architecture.Kind == models.Policy && len(out(models.Scores)) != golf.Actions ||
			m.Architecture.Kind == models.Value && (len(out(models.Stay)) != views[i].Cards() || len(out(models.Outcome)) != 1) {
			t.Fatal("a head has the wrong size")
		}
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
