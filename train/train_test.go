package train

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/metrics"
	"github.com/golfgym/golfgym/internal/network"
	"github.com/golfgym/golfgym/internal/settings"
	"github.com/golfgym/golfgym/models"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// configured returns a small, quick algorithm, changed by the flags.
func configured(name, flags string) Algorithm {
	a := builtIn(name)
	if err := settings.Flags(a).Parse(strings.Fields("--width 16 --depth 2 --evals 2 --eval-deals 20 " + flags)); err != nil {
		panic(err)
	}
	return a
}

func ExampleRun() {
	dir, err := os.MkdirTemp("", "run")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)

	value := NewValue()
	value.Steps, value.Width, value.Depth, value.Rate, value.Evals = 80_000, 16, 2, 0.02, 1
	result, err := Run(context.Background(), value, Options{Out: dir})
	if err != nil {
		panic(err)
	}
	fmt.Println("beats longest-run:", result.Score < 9)
	// Output: beats longest-run: true
}

func TestEachAlgorithmLearns(t *testing.T) {
	if testing.Short() {
		t.Skip("trains for seconds")
	}
	for _, c := range []struct {
		name, flags string
		limit       float64 // random leaves 24 cards, greedy 11.6 and longest-run 9.7; greedy wins 6% under wrap
	}{
		{"value", "--steps 60000 --games 32 --exact 3", 8.5},
		{"value", "--steps 60000 --games 32 --objective win --rules wrap", 0.15},
		{"ppo", "--steps 80000 --envs 64", 10},
		{"ppo", "--steps 80000 --envs 64 --objective win --rules wrap", 0.08},
		{"imitate", "--steps 50000 --games 32 --teacher rollout:n=64", 10},
		{"imitate", "--steps 30000 --games 32 --teacher pysol", 11.5},
	} {
		a := configured(c.name, c.flags+" --evals 1 --eval-deals 400 --rate 0.02 --batch 128")
		result := must(Run(t.Context(), a, Options{Out: t.TempDir()}))
		if t.Log(c.name, c.flags, result.Score); !a.shared().Objective.Better(result.Score, c.limit) {
			t.Errorf("%s %s scores %v, which is not better than %v", c.name, c.flags, result.Score, c.limit)
		}
		if m := result.Model; m.Steps != result.Steps || m.ExactLabels != strings.Contains(c.flags, "--exact") {
			t.Errorf("%s %s: the model records %d steps of %d, exact labels %v", c.name, c.flags, m.Steps, result.Steps, m.ExactLabels)
		}
	}
}

func TestPPOTeachesTheMLPToBeatGreedy(t *testing.T) {
	if testing.Short() {
		t.Skip("trains for seconds")
	}
	dir := t.TempDir()
	result := must(Run(t.Context(), configured("ppo", "--net mlp --width 32 --steps 1000000 --envs 128 --rate 0.02 --evals 1 --eval-deals 1000"), Options{Out: dir}))
	greedy := must(decodeCheckpoint(file(dir, checkpointFile))).state.Baselines[0]
	if greedy.Name != "greedy" || result.Score > greedy.Score-0.4 {
		t.Errorf("the model leaves %v cards, and %s %v on the same deals", result.Score, greedy.Name, greedy.Score)
	}
}

// ending is a context that ends after it has been asked so many times.
type ending struct {
	context.Context
	checks chan struct{}
}

func endingAfter(ctx context.Context, checks int) ending {
	return ending{ctx, make(chan struct{}, checks)}
}

func (e ending) Err() error {
	select {
	case e.checks <- struct{}{}:
		return nil
	default:
		return context.Canceled
	}
}

func file(dir, name string) []byte { return must(os.ReadFile(filepath.Join(dir, name))) }

func TestOneSeedGivesOneModelWhateverTheWorkersAndInterruptions(t *testing.T) {
	for name, c := range map[string]struct {
		flags  string
		checks int
	}{
		"value":   {"--steps 9000 --games 32 --width 32 --batch 512", 7},
		"ppo":     {"--steps 9000 --envs 70 --horizon 16", 7},
		"imitate": {"--steps 3000 --games 16 --teacher rollout:n=10", 1500},
	} {
		whole, broken, other := t.TempDir(), t.TempDir(), t.TempDir()
		must(Run(t.Context(), configured(name, c.flags), Options{Out: whole, Workers: 1}))
		must(Run(t.Context(), configured(name, c.flags+" --seed 1"), Options{Out: other}))
		stops := 0
		for ; ; stops++ {
			_, err := Run(endingAfter(t.Context(), c.checks*(stops+1)), configured(name, c.flags), Options{Out: broken, Workers: 2 + stops%2, Resume: true})
			if err == nil {
				break
			} else if !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
		}
		last := func(dir string) []float32 { return must(decodeCheckpoint(file(dir, checkpointFile))).model.Weights }
		if stops == 0 || !bytes.Equal(file(whole, modelFile), file(broken, modelFile)) || fmt.Sprint(last(whole)) != fmt.Sprint(last(broken)) {
			t.Errorf("%s: a run stopped %d times differs from an unbroken one", name, stops)
		}
		if fmt.Sprint(last(whole)) == fmt.Sprint(last(other)) {
			t.Errorf("%s: the seed changes nothing", name)
		}
	}
}

// sabotaged is Value with something done to it before each iteration.
type sabotaged struct {
	Value
	before func(*Trainer)
}

func (s *sabotaged) Iterate(ctx context.Context, t *Trainer) error {
	s.before(t)
	return s.Value.Iterate(ctx, t)
}

func sabotage(before func(*Trainer)) Algorithm {
	return &sabotaged{*configured("value", "--steps 4000 --games 8").(*Value), before}
}

func TestALossThatIsNotFiniteKeepsTheLastGoodModel(t *testing.T) {
	dir := t.TempDir()
	_, err := Run(t.Context(), sabotage(func(t *Trainer) {
		if t.Progress > 0.7 {
			t.Model.Weights[len(t.Model.Weights)-16] = float32(math.NaN())
		}
	}), Options{Out: dir, CheckpointEvery: 1})
	if !errors.Is(err, network.ErrNotFinite) {
		t.Fatalf("got %v", err)
	}
	if m := must(models.Load(filepath.Join(dir, modelFile))); m.Steps < 2000 || m.Steps > 2800 {
		t.Errorf("the model has %d steps", m.Steps)
	}
	must(Run(t.Context(), sabotage(func(*Trainer) {}), Options{Out: dir, Resume: true}))
}

func TestTwoRunsCannotShareAFolder(t *testing.T) {
	dir := t.TempDir()
	var second error
	must(Run(t.Context(), sabotage(func(*Trainer) {
		_, second = Run(t.Context(), configured("value", "--steps 1"), Options{Out: dir, Force: true})
	}), Options{Out: dir}))
	if !errors.Is(second, golf.ErrBadInput) || !strings.Contains(second.Error(), "another run") {
		t.Fatalf("got %v", second)
	}
}

// Released builds wrote these runs, and were stopped part of the way.
func TestStoredCheckpointsResume(t *testing.T) {
	for folder, name := range map[string]string{"v1-run": "ppo", "v1-value": "value", "v1-ppo": "ppo", "v1-imitate": "imitate"} {
		dir, a := t.TempDir(), builtIn(name)
		if err := errors.Join(os.CopyFS(dir, os.DirFS("testdata/"+folder)), Configure(a, dir, "", nil)); err != nil {
			t.Fatal(err)
		}
		before := must(decodeCheckpoint(file(dir, checkpointFile))).state
		result := must(Run(t.Context(), a, Options{Out: dir, Resume: true, Workers: 1}))
		first := fmt.Sprintf("\n%d,%.2f,", before.History[0].Step, before.History[0].Seconds)
		if steps := a.shared().Steps; before.Steps >= steps || result.Steps < steps || !bytes.Contains(file(dir, metricsFile), []byte(first)) {
			t.Errorf("%s: from %d to %d of %d steps:\n%s", folder, before.Steps, result.Steps, steps, file(dir, metricsFile))
		}
	}
}

// .ci/check_formats.py follows such a run with TensorBoard itself.
func TestEachStartAddsAnEventFileThatSortsLast(t *testing.T) {
	dir := t.TempDir()
	ahead := filepath.Join(dir, eventsFile(9_000_000_000)) // from a machine whose clock is wrong
	if err := os.WriteFile(ahead, []byte("events"), 0o600); err != nil {
		t.Fatal(err)
	}
	for i, o := range []Options{{Out: dir}, {Out: dir, Resume: true}, {Out: dir, Force: true}} {
		must(Run(t.Context(), configured("value", "--steps 1 --games 1 --eval-deals 1"), o))
		names := must(filepath.Glob(filepath.Join(dir, eventsPrefix+"*")))
		if len(names) != i+2 {
			t.Fatalf("start %d left %v", i+1, names)
		}
		for j, name := range names {
			if scored := bytes.Contains(must(os.ReadFile(name)), []byte(metrics.Cards)); scored != (j == i+1) {
				t.Errorf("start %d: %s has scores: %v", i+1, name, scored)
			}
		}
	}
}

func TestACheckpointLoadsAsItsLatestModel(t *testing.T) {
	const dir = "testdata/v1-run"
	want := must(decodeCheckpoint(file(dir, checkpointFile))).model
	if got := must(models.Load(filepath.Join(dir, checkpointFile))); !bytes.Equal(must(got.Encode()), must(want.Encode())) {
		t.Errorf("loaded a model of %d steps, and the latest has %d", got.Steps, want.Steps)
	}
}

func FuzzCheckpoint(f *testing.F) {
	f.Add(file("testdata/v1-run", checkpointFile))
	dir := f.TempDir()
	must(Run(f.Context(), configured("ppo", "--steps 200 --envs 4 --width 2 --depth 1 --deals 1-3@3x3r5"), Options{Out: dir}))
	f.Add(file(dir, checkpointFile))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := decodeCheckpoint(data)
		if err != nil {
			return
		}
		if _, err := decodeCheckpoint(must(c.encode())); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzConfigure(f *testing.F) {
	f.Add(file("testdata/v1-run", checkpointFile), file("testdata/v1-run", settingsFile))
	f.Add([]byte{}, []byte("algorithm: value\ndeals: train@5x5r9\ntime: 3s\nheld-out: validation:1-9\neval_orders: 2"))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, checkpoint, values []byte) {
		if err := errors.Join(os.WriteFile(filepath.Join(dir, checkpointFile), checkpoint, 0o600),
			os.WriteFile(filepath.Join(dir, settingsFile), values, 0o600)); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"value", "ppo", "imitate"} {
			a := builtIn(name)
			err := Configure(a, dir, "", nil)
			if err == nil {
				err = check(a)
			}
			if err != nil && !errors.Is(err, golf.ErrBadInput) {
				t.Errorf("%s: %q is not bad input", name, err)
			}
		}
	})
}
