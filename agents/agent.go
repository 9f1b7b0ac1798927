// Package agents holds the players of Golf, from greedy to exact, and the registry that names them.
package agents

import (
	"context"
	"io"

	"github.com/golfgym/golfgym/env/golf"
)

// An Agent chooses moves. Its choice is a legal action, and depends on the view and the random
// stream alone: never on time, on a cache or on earlier calls. It is not asked about a finished
// game. One goroutine uses an Agent at a time, possibly for several games in turn. If it is an
// io.Closer, whoever made it closes it.
type Agent interface {
	Act(ctx context.Context, view golf.View, rng *golf.Rand) (golf.Action, error)
}

// Close closes the agent if it is an io.Closer.
func Close(agent Agent) error {
	if closer, ok := agent.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// Func makes a function an Agent.
type Func func(view golf.View, rng *golf.Rand) golf.Action

// Act calls f.
func (f Func) Act(_ context.Context, view golf.View, rng *golf.Rand) (golf.Action, error) {
	return f(view, rng), nil
}

// A Batcher is an Agent that decides faster for many games at once.
type Batcher interface {
	Agent
	// ActBatch sets actions[i] to what Act would return for views[i] and rngs[i].
	ActBatch(ctx context.Context, views []golf.View, rngs []golf.Rand, actions []golf.Action) error
}

// An Estimate is a choice with the value of every legal action behind it.
type Estimate struct {
	Action    golf.Action
	Values    golf.Values
	Objective golf.Objective
	Exact     bool // the values are those of best play, not estimates of them
	// ShortOfMemory says that the values are estimates because the solver had too little memory.
	// That takes Config.Approximate.
	ShortOfMemory bool
}

// An Estimator is an Agent that can say what each action is worth.
type Estimator interface {
	Agent
	// Estimate returns the action that Act would, with its values.
	Estimate(ctx context.Context, view golf.View, rng *golf.Rand) (Estimate, error)
}

// A Peeker is an Agent that sees the stock's order. It is a bound and not a fair player: its Act
// returns an error, and every output labels it.
type Peeker interface {
	Agent
	// Line returns the moves from the position to the end of the game.
	Line(ctx context.Context, position golf.Position) ([]golf.Action, error)
}

// A Player is a named way to make agents: each worker of a comparison gets one of its own.
type Player struct {
	// Label names the player in output. Players that share one are seeds of one method.
	Label string
	// Spec is the player's specification without its label. Its random streams derive from it.
	Spec string
	// Digest identifies the weights that the player uses, if it has any. Shards and resumed
	// runs must agree on it.
	Digest string
	// ModelPath is the file or folder that its option model names, if any.
	ModelPath string
	// TrainingDeals is its model's record of the sets that it was trained on.
	TrainingDeals string
	// Objective is what its agents play for.
	Objective golf.Objective
	// Peeks says that its agents are Peekers.
	Peeks bool
	// Fits, unless nil, returns the error that a game from the view would meet for want of memory,
	// or because the player's model is for other rules.
	Fits func(ctx context.Context, start golf.View) error
	// New makes an agent. It is safe for concurrent use.
	New func() (Agent, error)

	rebuild func(Task) (Player, error) // set by Parse
}

// A Task is what a player is wanted for.
type Task struct {
	Rules golf.Rules
	// Objective, unless nil, replaces the player's own.
	Objective *golf.Objective
	// Work, unless 0, replaces the work of expert. Other players ignore it.
	Work float64
	// Approximate turns on Config.Approximate.
	Approximate bool
}

// For returns the player for a task, under the same label. One that came from Parse is built again,
// and any other is returned as it is. A player with no choice of objective keeps its own, which the
// result's Objective shows.
func (p Player) For(task Task) (Player, error) {
	if p.rebuild == nil {
		return p, nil
	}
	other, err := p.rebuild(task)
	other.Label = p.Label
	return other, err
}

// Player makes f a player of that name. Workers share f, so it must be safe for concurrent use.
func (f Func) Player(name string) Player {
	return Player{Label: name, Spec: name, New: func() (Agent, error) { return f, nil }}
}

// Streams returns the root of the player's random streams under a seed. Split it by a deal's key
// and then by the order for one game's stream. It is unrelated to every shuffle's stream.
func (p Player) Streams(seed uint64) golf.Rand { return golf.NewRand("agent:" + p.Spec).Split(seed) }
