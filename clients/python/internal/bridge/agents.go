package bridge

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/agents/exact"
	"github.com/golfgym/golfgym/agents/external"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/arena"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/batch"
	"github.com/golfgym/golfgym/internal/bug"
	"github.com/golfgym/golfgym/internal/parallel"
	"github.com/golfgym/golfgym/models/shipped"
)

// solver is shared by everything in the process, so that it has one memory budget.
var solver = sync.OnceValue(func() *exact.Pool { return exact.NewPool(0) })

func agentConfig(rules golf.Rules) agents.Config {
	return agents.Config{Rules: rules, Solver: solver(), Models: shipped.Model, Exec: external.Options{Stderr: os.Stderr}.Exec}
}

func parsePlayer(spec string, rules golf.Rules) (agents.Player, error) {
	return agents.Parse(spec, agentConfig(rules))
}

// A team is a player and its idle agents, which are kept between calls.
type team struct {
	agents.Player
	needsJobs atomic.Bool // it has been slow, or is a program that a cancel would end
	mu        sync.Mutex
	idle      []agents.Agent
}

var teams registry[team]

func names(*request) (any, error) { return agents.Names(), nil }

func openAgent(r *request) (any, error) {
	player, err := parsePlayer(r.Spec, r.Rules)
	if err != nil {
		return nil, err
	}
	if player.Peeks {
		return nil, bad.Input("%s needs the stock's order, which no observation has: it plays only in compare", player.Label)
	}
	t := &team{Player: player}
	t.needsJobs.Store(strings.HasPrefix(player.Spec, "exec:"))
	teams.put(r.Agent, t)
	return nil, nil
}

func closeAgent(r *request) (_ any, err error) {
	for _, agent := range teams.take(r.Agent).idle {
		err = errors.Join(err, agents.Close(agent))
	}
	return nil, err
}

// with lends an agent to f, and keeps it for later unless f fails.
func (t *team) with(f func(agents.Agent) error) (err error) {
	var agent agents.Agent
	t.mu.Lock()
	if last := len(t.idle) - 1; last >= 0 {
		agent, t.idle = t.idle[last], t.idle[:last]
	}
	t.mu.Unlock()
	if agent == nil {
		if agent, err = t.New(); err != nil {
			return err
		}
	}
	if err := f(agent); err != nil {
		return errors.Join(err, agents.Close(agent))
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.idle = append(t.idle, agent)
	return nil
}

// A part is some of a request's unfinished games, with the index of each one's observation.
type part struct {
	views []golf.View
	index []int
}

func (r *request) checkWorkers() error {
	if r.Workers < 0 || r.Workers > parallel.MaxWorkers {
		return bad.Input("%d workers: choose 1 to %d", r.Workers, parallel.MaxWorkers)
	}
	return nil
}

// inParts shares the observations among the workers, a few parts each.
func (r *request) inParts(ctx context.Context, work func(context.Context, part) error) error {
	if err := r.checkWorkers(); err != nil {
		return err
	}
	const partsEach, largest = 4, 1024
	n, workers := r.count(), parallel.Workers(r.Workers)
	size := min(max((n-1)/(partsEach*workers)+1, 1), largest)
	parts := (n + size - 1) / size
	return parallel.Map(ctx, workers, 0, int64(parts), nil,
		func(ctx context.Context, _ struct{}, k int64) (_ struct{}, err error) {
			defer bug.Catch(&err)
			p := part{make([]golf.View, 0, size), make([]int, 0, size)}
			var view golf.View
			for i := int(k) * size; i < min(int(k+1)*size, n); i++ {
				if err := r.view(&view, i); err != nil {
					return struct{}{}, err
				}
				if !view.Over() {
					p.views, p.index = append(p.views, view), append(p.index, i)
				}
			}
			return struct{}{}, work(ctx, p)
		},
		func(int64, struct{}) error { return nil })
}

// withAgents is inParts with an agent and, for each game, its random stream. It reports whether
// estimates stood in for a solve that had too little memory.
func (r *request) withAgents(ctx context.Context, work func(context.Context, agents.Agent, part, []golf.Rand) error) (bool, error) {
	t := teams.get(r.Agent)
	streams := t.Streams(r.seed())
	var short atomic.Bool
	err := r.inParts(ctx, func(ctx context.Context, p part) error {
		rngs := make([]golf.Rand, len(p.index))
		for k, i := range p.index {
			rngs[k] = streams.Split(r.Offset + uint64(i))
		}
		do := func(agent agents.Agent) error { return work(ctx, agent, p, rngs) }
		if err := t.with(do); !errors.Is(err, arena.ErrMemory) {
			return err
		}
		short.Store(true)
		player, err := t.For(agents.Task{Rules: r.Rules, Approximate: true})
		if err != nil {
			return err
		}
		return (&team{Player: player}).with(do)
	})
	return short.Load(), err
}

func act(ctx context.Context, r *request) (any, error) {
	actions, masks := exactly[int64](r.buffers[1], r.count()), all[wideMask](r.buffers[2])
	return r.withAgents(ctx, func(ctx context.Context, agent agents.Agent, p part, rngs []golf.Rand) error {
		for k, i := range p.index {
			if len(masks) > 0 && masks[i] != widen[p.views[k].Legal()] {
				return at(i, bad.Input("its mask is not that of %v rules: give the agent the environment's rules", r.Rules))
			}
		}
		chosen := make([]golf.Action, len(p.views))
		err := batch.Act(ctx, agent, p.views, rngs, chosen)
		for k, i := range p.index {
			actions[i] = int64(chosen[k])
		}
		return err
	})
}

func estimate(ctx context.Context, r *request) (any, error) {
	values := exactly[golf.Values](r.buffers[1], r.count())
	return r.withAgents(ctx, func(ctx context.Context, agent agents.Agent, p part, rngs []golf.Rand) error {
		none := bad.Input("%s has no estimates of its actions", teams.get(r.Agent).Label)
		estimator, ok := agent.(agents.Estimator)
		if !ok {
			return none
		}
		for k, i := range p.index {
			e, err := estimator.Estimate(ctx, p.views[k], &rngs[k])
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return at(i, err)
			}
			if !e.HasValues() {
				return none
			}
			values[i] = e.Values
		}
		return nil
	})
}

func solve(ctx context.Context, r *request) (any, error) {
	values := exactly[golf.Values](r.buffers[1], r.count())
	return nil, r.inParts(ctx, func(ctx context.Context, p part) (err error) {
		for k, i := range p.index {
			if values[i], err = solver().Values(ctx, p.views[k], r.Objective); err != nil {
				return at(i, err)
			}
		}
		return nil
	})
}
