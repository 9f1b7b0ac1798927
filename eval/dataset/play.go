package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/env"
	"github.com/golfgym/golfgym/env/golf"
)

// A chunk is the games from first to end-1. Game g is order g mod Orders of deal g / Orders.
type chunk struct{ first, end int64 }

const (
	maxChunk = 512
	quick    = 50 * time.Millisecond
)

// A game is what its rows are made from.
type game struct {
	deal   int64
	order  int
	start  golf.Position
	moves  [golf.DeckCards]golf.Action
	length int
	values []golf.Values // by move, if they were asked for
}

// A player is one worker's agent.
type player struct {
	*Options
	agent agents.Agent
}

func newPlayer(o *Options) (*player, error) {
	agent, err := o.Player.New()
	return &player{o, agent}, err
}

func (p *player) Close() error { return agents.Close(p.agent) }

func (p *player) play(ctx context.Context, c chunk) ([]game, error) {
	games := make([]game, c.end-c.first)
	for i := range games {
		g, n := &games[i], c.first+int64(i)
		g.deal, g.order = n/int64(p.Orders), int(n%int64(p.Orders))
		g.start = p.Deals.Game(g.deal, g.order, p.Seed)
	}
	together := 1 // one game after another suits an exact agent, which keeps a table for the deal
	if _, ok := p.agent.(agents.Batcher); ok {
		together = len(games)
	}
	for some := range slices.Chunk(games, together) {
		if err := p.lockstep(ctx, some); err != nil {
			return nil, err
		}
	}
	if p.Values != nil {
		return games, p.addValues(ctx, games)
	}
	return games, nil
}

// addValues values every move of some games, with one solve for those that start alike.
func (p *player) addValues(ctx context.Context, games []game) error {
	for first, end := 0, 0; first < len(games); first = end {
		start := *games[first].start.View()
		views := []golf.View{start}
		for ; end < len(games) && *games[end].start.View() == start; end++ {
			position := games[end].start
			for _, action := range games[end].moves[:games[end].length] {
				views = append(views, *position.View())
				position.Apply(action)
			}
		}
		values, err := p.Values.Following(ctx, views, p.Objective, nil)
		if err != nil {
			return fmt.Errorf("solving deal %s: %w", p.Deals.Name(games[first].deal), err)
		}
		values = values[1:]
		for i := first; i < end; i++ {
			games[i].values, values = values[:games[i].length], values[games[i].length:]
		}
	}
	return nil
}

// lockstep plays games together, a move of each at a time.
func (p *player) lockstep(ctx context.Context, games []game) error {
	n, streams := len(games), p.Player.Streams(p.Seed)
	live, starts, rngs, actions := make([]*game, n), make([]golf.Position, n), make([]golf.Rand, n), make([]golf.Action, n)
	for i := range games {
		g := &games[i]
		live[i], starts[i], rngs[i] = g, g.start, streams.Split(p.Deals.Key(g.deal)).Split(uint64(g.order))
	}
	agent := p.agent
	if peeker, ok := agent.(agents.Peeker); ok {
		line, err := peeker.Line(ctx, starts[0])
		if err != nil {
			return p.blame(live[0], err)
		}
		copy(games[0].moves[:], line)
		agent = agents.Func(func(golf.View, *golf.Rand) golf.Action { return games[0].moves[games[0].length] })
	}
	var lanes env.Lockstep
	for lanes.Reset(starts); ctx.Err() == nil; {
		lanes.Retire(func(lane, _ int) {
			n--
			live[lane], rngs[lane] = live[n], rngs[n]
		})
		if n == 0 {
			break
		}
		if err := agents.ActBatch(ctx, agent, lanes.Views(), rngs[:n], actions[:n]); err != nil {
			one, _ := errors.AsType[*agents.BatchError](err)
			return p.blame(live[cmp.Or(one, &agents.BatchError{}).Index], err)
		}
		if lane, err := lanes.Step(actions[:n]); err != nil {
			return p.blame(live[lane], errors.New(err.Error())) // the agent's fault, and not bad input
		}
		for lane, g := range live[:n] {
			g.moves[g.length] = actions[lane]
			g.length++
		}
	}
	return ctx.Err()
}

func (p *player) blame(g *game, err error) error {
	return fmt.Errorf("agent %s, deal %s, order %d, move %d: %w", p.Player.Label, p.Deals.Name(g.deal), g.order, g.length+1, err)
}
