package hint

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/agents/exact"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/bad"
)

// Options is what the operator of an Advisor chooses.
type Options struct {
	// Agents are the specifications of the agents on offer, and Players follow them. The first is the
	// default. With neither, the offer is expert, neural, heuristic and greedy, which are quick enough for anyone.
	Agents  []string
	Players []agents.Player
	// Config supplies the agents' models, solver and default work. Its Rules are set for each position, and
	// Approximate is always on.
	Config agents.Config
	// Rules, unless nil, are those of every request to Answer, and one that names others is refused.
	Rules *golf.Rules
	// Objective and Seed are the defaults of a Request.
	Objective *golf.Objective
	Seed      uint64
	// AllowWork lets a Request set Work. Leave it off where strangers send the requests.
	AllowWork bool
	// Admit, unless nil, may delay, limit or refuse the slow work of Answer. Each agent's hints are a kind
	// of work, as are review, par and winnable. The work runs under the context returned, and then calls done.
	Admit func(ctx context.Context, kind string) (_ context.Context, done func(), _ error)
}

// A Request asks for a hint.
type Request struct {
	Board golf.Board
	// Agent is the label of an agent on offer, or empty for the default.
	Agent string
	// Objective, unless nil, is what to play for. Of the built-in agents, expert, optimal and neural can play to win.
	Objective *golf.Objective
	// Seed, unless nil, seeds the agent's random choices.
	Seed *uint64
	// Work, unless 0, is the effort of expert, in place of its option work. It takes Options.AllowWork.
	Work float64
}

// An Advisor gives hints under any rules from a fixed list of agents, which it makes when first
// asked and then reuses. It is safe for concurrent use.
type Advisor struct {
	options Options
	labels  []string

	mu    sync.Mutex
	pools map[poolKey]*pool
}

type poolKey struct {
	agent int
	rules golf.Rules
	work  float64
	// objective, if forced, overrides the agent's own.
	objective golf.Objective
	forced    bool
}

func (k poolKey) playingFor(objective golf.Objective) poolKey {
	k.objective, k.forced = objective, true
	return k
}

// A pool holds a player's idle agents.
type pool struct {
	player  agents.Player
	streams golf.Rand // under the default seed
	idle    []agents.Agent
}

// NewAdvisor checks the agents, and refuses one that sees the stock. Close the Advisor after use.
func NewAdvisor(options Options) (*Advisor, error) {
	if options.Config.Solver == nil {
		options.Config.Solver = exact.NewPool(0)
	}
	a := &Advisor{options: options, pools: map[poolKey]*pool{}}
	count := len(options.Agents) + len(options.Players)
	if count == 0 { // these need no check, so no model is loaded before a hint needs it
		a.labels = []string{"expert", "neural", "heuristic", "greedy"}
		a.options.Agents = a.labels
	}
	for i := range count {
		key := poolKey{agent: i, rules: *cmp.Or(options.Rules, &options.Config.Rules)}
		p, err := a.pool(key)
		if err != nil {
			return nil, err
		}
		if slices.Contains(a.labels, p.player.Label) {
			return nil, bad.Input("two agents are named %q", p.player.Label)
		}
		a.labels = append(a.labels, p.player.Label)
		if i == 0 && playsToWin(options.Objective) {
			if _, err := a.pool(key.playingFor(golf.Win)); err != nil {
				return nil, err
			}
		}
	}
	return a, nil
}

// find returns the index of the agent that a request names.
func (a *Advisor) find(label string) (int, error) {
	if i := slices.IndexFunc(a.labels, func(l string) bool { return label == "" || strings.EqualFold(l, label) }); i >= 0 {
		return i, nil
	}
	return 0, bad.Input("agent %.40q is not enabled: choose %s", label, strings.Join(a.labels, ", "))
}

// Hint answers a request. A finished game is an answer and not an error.
func (a *Advisor) Hint(ctx context.Context, r *Request) (Hint, error) {
	view, err := r.Board.View()
	if err != nil {
		return Hint{}, err
	}
	index, err := a.find(r.Agent)
	if err != nil {
		return Hint{}, err
	}
	if r.Work != 0 && !a.options.AllowWork {
		return Hint{}, bad.Input(`a request cannot choose "work" here: leave it out`)
	}
	h, objective := Hint{Agent: a.labels[index], Over: view.Over()}, cmp.Or(r.Objective, a.options.Objective)
	if objective != nil {
		h.Objective = *objective
	}
	if !h.Over {
		key := poolKey{agent: index, rules: view.Rules(), work: r.Work}
		if playsToWin(objective) {
			key = key.playingFor(golf.Win)
		}
		if err := a.consult(ctx, key, r.Seed, view, &h); err != nil {
			return Hint{}, err
		}
		if objective != nil && h.Objective != *objective {
			return Hint{}, bad.Input("%s plays for the objective %v, not %v", h.Agent, h.Objective, *objective)
		}
		if h.cannotWin() {
			h = Hint{Agent: h.Agent, Why: Why{NoWin: true}}
			if err := a.consult(ctx, key.playingFor(golf.FewestCards), r.Seed, view, &h); err != nil {
				return Hint{}, err
			}
		}
		h.Card = exposed(&r.Board, &view, h.Action)
	}
	h.explain(&r.Board, &view)
	h.Reason = h.Why.String()
	return h, nil
}

func playsToWin(objective *golf.Objective) bool { return objective != nil && *objective == golf.Win }

func (a *Advisor) consult(ctx context.Context, key poolKey, seed *uint64, view golf.View, h *Hint) error {
	p, agent, err := a.borrow(key)
	if err != nil {
		return err
	}
	h.Objective = p.player.Objective
	stream := p.streams
	if seed != nil {
		stream = p.player.Streams(*seed)
	}
	if err := h.advise(ctx, agent, view, stream); err != nil {
		_ = agents.Close(agent) // it may be broken, and its own error is the one to report
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	p.idle = append(p.idle, agent)
	return nil
}

func (a *Advisor) borrow(key poolKey) (p *pool, agent agents.Agent, err error) {
	if p, agent, err = a.takeIdle(key); err == nil && agent == nil {
		agent, err = p.player.New()
	}
	return p, agent, err
}

func (a *Advisor) takeIdle(key poolKey) (p *pool, agent agents.Agent, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if p, err = a.pool(key); err == nil && len(p.idle) > 0 {
		last := len(p.idle) - 1
		agent, p.idle = p.idle[last], p.idle[:last]
	}
	return p, agent, err
}

// pool needs the lock, once the Advisor is shared.
func (a *Advisor) pool(key poolKey) (*pool, error) {
	if p := a.pools[key]; p != nil {
		return p, nil
	}
	player, err := a.player(key)
	switch {
	case err != nil:
		return nil, err
	case player.New == nil || player.Label == "":
		return nil, bad.Input("a player needs a Label and a New function")
	case player.Peeks:
		return nil, bad.Input("%s sees the stock's order, so it gives no hints: try expert or optimal", player.Label)
	case key.forced && key.objective == golf.Win && player.Objective != golf.Win:
		return nil, bad.Input("%s gives no chances to win: choose expert, optimal or neural", player.Label)
	}
	if key.work != 0 { // requests may choose any number of efforts, so only the latest keeps its agents
		maps.DeleteFunc(a.pools, func(k poolKey, _ *pool) bool { return k.work != 0 && k.work != key.work })
	}
	a.pools[key] = &pool{player: player, streams: player.Streams(a.options.Seed)}
	return a.pools[key], nil
}

func (a *Advisor) player(key poolKey) (player agents.Player, err error) {
	task := agents.Task{Rules: key.rules, Work: key.work, Approximate: true}
	if key.forced {
		task.Objective = &key.objective
	}
	if i := key.agent - len(a.options.Agents); i >= 0 {
		player = a.options.Players[i]
	} else {
		config := a.options.Config
		config.Rules, config.Approximate = task.Rules, task.Approximate
		if player, err = agents.Parse(a.options.Agents[key.agent], config); err != nil || !key.forced && key.work == 0 {
			return player, err
		}
	}
	if kind, _, _ := strings.Cut(player.Spec, ":"); key.work != 0 && kind != "expert" {
		return player, bad.Input(`"work" sets the effort of expert, and not of %s`, player.Label)
	}
	return player.For(task)
}

// Close releases the agents. No hint may be under way.
func (a *Advisor) Close() (err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, p := range a.pools {
		for _, agent := range p.idle {
			err = errors.Join(err, agents.Close(agent))
		}
		p.idle = nil
	}
	return err
}
