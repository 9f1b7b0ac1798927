// Package train makes models: by afterstate TD ([Value]), by PPO ([PPO]), by imitation
// ([Imitate]), or by an [Algorithm] of your own.
//
// An algorithm plays and learns. [Run] does the rest: the budget, the learning-rate schedule,
// held-out scores, checkpoints, metrics and the run's folder.
package train

import (
	"context"
	"time"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/models"
)

// An Algorithm is a pointer to a struct that embeds [Settings]. Its fields with a `flag` tag are
// its settings too: a run records them, and refuses to resume with others.
//
// State that outlives an iteration, other than the model and the optimiser's, goes into
// checkpoints through encoding.BinaryMarshaler and BinaryUnmarshaler. An algorithm that is an
// io.Closer is closed when the run ends.
type Algorithm interface {
	// Describe returns the algorithm's name and the kind of model that it trains.
	Describe() (name string, kind models.Kind)
	// Start prepares a new or a resumed run. A checkpoint's state is restored after it.
	Start(t *Trainer) error
	// Iterate plays a little, counts it with t.Played, and learns from it. Its games come from
	// t.Dealer and, for a run to repeat, all of its randomness from t.Rand. It returns the context's
	// error only if it has changed nothing.
	Iterate(ctx context.Context, t *Trainer) error

	shared() *Settings
}

// Settings are the settings that every algorithm has.
type Settings struct {
	Rules     golf.Rules     `flag:"rules" help:"standard, queens or wrap, optionally with +no-starter or +must-play"`
	Objective golf.Objective `flag:"objective" help:"cards (the fewest left) or win (the most games won)"`
	Seed      uint64         `flag:"seed" help:"seed of the weights, the deals and every random choice"`
	Steps     int64          `flag:"steps" range:"0 1e15" help:"train for this many actions; such a run repeats exactly"`
	Time      time.Duration  `flag:"time" help:"train for this long; 2m unless steps are given"`

	Deals     string `flag:"deals" help:"the games to train on: a stream such as train or train@5x5r9, or a set such as train:1-100 or a board file"`
	Reshuffle bool   `flag:"reshuffle" help:"give each game of a set a new order of its stock"`

	Net   string `flag:"net" help:"the network (graph by default)"`
	Width int    `flag:"width" range:"0 1024" help:"channels of a layer; 0 for the network's usual width"`
	Depth int    `flag:"depth" range:"0 32" help:"rounds of messages, or dense layers; 0 for the network's usual depth"`
	Init  string `flag:"init" help:"a model or checkpoint to start from; the network keeps its width, and by default its design and depth"`

	Batch     int     `flag:"batch" range:"1 16384" help:"positions in an update"`
	Epochs    int     `flag:"epochs" range:"1 1000" help:"passes over each iteration's positions"`
	Optimizer string  `flag:"optimizer" help:"muon (with Adam for embeddings, biases and heads) or adam"`
	Rate      float64 `flag:"rate" range:"0 1e30" help:"peak learning rate"`
	Warmup    float64 `flag:"warmup" range:"0 1" help:"share of the run in which the rate rises; it then falls to zero"`
	Clip      float64 `flag:"max-grad-norm" range:"0 1e30" help:"bound on the gradient's norm; 0 for none"`
	Decay     float64 `flag:"weight-decay" range:"0 1" help:"decoupled weight decay"`

	Evals      int `flag:"evals" range:"1 1000" help:"times that the model is scored on held-out deals"`
	EvalDeals  int `flag:"eval-deals" range:"1 1e7" help:"held-out deals in a score: validation:1-N, at the size that is trained on"`
	EvalOrders int `flag:"eval-orders" range:"0 1e4" help:"orders of each held-out deal's stock; 0 for enough to make 1,000 games, and at most 4"`

	given map[string]bool // the settings that Configure has set
}

func (s *Settings) shared() *Settings { return s }

// DefaultSettings returns the settings that the algorithms start from.
func DefaultSettings() Settings {
	return Settings{Deals: defaultDeals, Reshuffle: true, Batch: 256, Epochs: 1, Optimizer: "muon", Rate: 0.008, Warmup: 0.01, Decay: 0.02, Evals: 8, EvalDeals: storedDeals}
}

// storedDeals is how many validation deals have a built-in exact value.
const storedDeals = 250

const defaultDeals = "train"

// defaultTime is the length of a run that has no other budget.
const defaultTime = 2 * time.Minute
