package eval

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

// maxLanes is the most games that a Batcher is asked about at once.
const maxLanes = 1024

// A line is the moves of one game, and whatever follows them.
type line [golf.DeckCards]golf.Action

// A table is one worker: an agent for each player, and the memory to play a chunk.
type table struct {
	match    *Match
	settings *Settings
	agents   []agents.Agent
	streams  []golf.Rand
	judge    judge // nil unless the match adjusts for luck

	// By game of the chunk:
	starts []golf.Position
	keys   []uint64
	lines  [][]line // by player first; kept for the judge only

	// By lane, each a game in flight:
	games   []int32
	lanes   env.Lockstep
	rngs    []golf.Rand
	actions []golf.Action
}

// A judge fills in the measures beyond the cards left, from the moves played.
type judge interface {
	judge(ctx context.Context, b *batch, starts []golf.Position, lines [][]line) error
}

func newTable(m *Match, s *Settings) (*table, error) {
	t := &table{match: m, settings: s, lines: make([][]line, len(m.Players))}
	for _, player := range m.Players {
		agent, err := player.New()
		if err == nil {
			t.agents, t.streams = append(t.agents, agent), append(t.streams, player.Streams(m.Seed))
			if _, peeks := agent.(agents.Peeker); peeks != player.Peeks {
				err = errors.New("its agents must be Peekers exactly if Player.Peeks is set")
			}
		}
		if err != nil {
			_ = t.Close() // the first error is the cause
			return nil, fmt.Errorf("agent %s: %w", player.Label, err)
		}
	}
	if s.Regret {
		t.judge = &regretJudge{solver: m.Regret, players: s.Players}
	} else if s.Luck {
		t.judge = &luckJudge{valuer: m.Luck(), players: s.Players}
	}
	return t, nil
}

func (t *table) Close() (err error) {
	for p, agent := range t.agents {
		if closeErr := agents.Close(agent); closeErr != nil && err == nil {
			err = fmt.Errorf("agent %s: %w", t.match.Players[p].Label, closeErr)
		}
	}
	return err
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// play plays a chunk with every player.
func (t *table) play(ctx context.Context, c chunk) (*batch, cost, error) {
	began := time.Now()
	set, orders := t.match.Deals, int64(t.settings.Orders)
	b := newBatch(t.settings, c, func(game int64) string { return set.Name(game / orders) })
	t.starts, t.keys = resize(t.starts, c.size), resize(t.keys, c.size)
	set.Games(c.first, t.settings.Orders, t.match.Seed, t.starts, t.keys)
	var took cost
	for p, agent := range t.agents {
		if t.judge != nil {
			t.lines[p] = resize(t.lines[p], c.size)
		}
		start := time.Now()
		if err := t.playAll(ctx, b, p); err != nil {
			return nil, took, err
		}
		b.players[p].effort.Time = time.Since(start)
		if _, ok := agent.(agents.Batcher); ok {
			took.batchers += b.players[p].effort.Time
		}
	}
	if t.judge != nil {
		start := time.Now()
		if err := t.judge.judge(ctx, b, t.starts, t.lines); err != nil {
			return nil, took, err
		}
		if t.settings.Regret {
			took.solver = time.Since(start)
		}
	}
	took.total = time.Since(began)
	return b, took, nil
}

func (t *table) playAll(ctx context.Context, b *batch, p int) (err error) {
	lanes := 1 // one game after another suits an agent that keeps a table for the deal
	if _, ok := t.agents[p].(agents.Batcher); ok {
		lanes = maxLanes
	}
	peeker, peeks := t.agents[p].(agents.Peeker)
	for g := 0; g < b.size && err == nil; {
		if peeks {
			err = t.follow(ctx, b, p, g, peeker)
			g++
		} else {
			err = t.lockstep(ctx, b, p, g, min(g+lanes, b.size))
			g += lanes
		}
	}
	return err
}

// lockstep plays the games from first to end-1 together, a move of each at a time.
func (t *table) lockstep(ctx context.Context, b *batch, p, first, end int) error {
	out := &b.players[p]
	t.seat(b, p, first, end)
	for move := 0; ; move++ {
		t.retire(out.cards)
		live := len(t.games)
		if live == 0 {
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		actions := t.actions[:live]
		if err := agents.ActBatch(ctx, t.agents[p], t.lanes.Views(), t.rngs[:live], actions); err != nil {
			return t.blameBatch(b, p, move, err)
		}
		if lane, err := t.lanes.Step(actions); err != nil {
			return t.blame(b, p, int(t.games[lane]), move, illegal(err))
		}
		out.effort.Moves += int64(live)
		if t.judge != nil {
			for lane, g := range t.games {
				t.lines[p][g][move] = actions[lane]
			}
		}
	}
}

func (t *table) seat(b *batch, p, first, end int) {
	n, orders := end-first, t.settings.Orders
	t.games, t.rngs, t.actions = resize(t.games, n), resize(t.rngs, n), resize(t.actions, n)
	t.lanes.Reset(t.starts[first:end])
	order := int((b.first + int64(first)) % int64(orders))
	for lane := range n {
		t.games[lane] = int32(first + lane)
		t.rngs[lane] = t.streams[p].Split(t.keys[first+lane]).Split(uint64(order))
		if order++; order == orders {
			order = 0
		}
	}
}

// retire scores the games that are over and takes them out of their lanes.
func (t *table) retire(cards []uint8) {
	t.lanes.Retire(func(lane, left int) {
		last := len(t.games) - 1
		cards[t.games[lane]] = uint8(left)
		t.games[lane], t.rngs[lane] = t.games[last], t.rngs[last]
		t.games = t.games[:last]
	})
}

// follow plays the line that a Peeker gives for game g.
func (t *table) follow(ctx context.Context, b *batch, p, g int, peeker agents.Peeker) error {
	position := t.starts[g]
	moves, err := peeker.Line(ctx, position)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return t.blame(b, p, g, 0, err)
	}
	for move, action := range moves {
		if err := position.Step(action); err != nil {
			return t.blame(b, p, g, move, illegal(err))
		}
	}
	if !position.View().Over() {
		return t.blame(b, p, g, len(moves), errors.New("its line stops before the game does"))
	}
	b.players[p].cards[g] = uint8(position.View().Cards())
	b.players[p].effort.Moves += int64(len(moves))
	return nil
}

// illegal keeps the text of an illegal move's error, but not its kind: the agent has failed, and
// the user's input was good.
func illegal(err error) error { return errors.New(err.Error()) }

func (t *table) blameBatch(b *batch, p, move int, err error) error {
	lane := 0
	if one, ok := errors.AsType[*agents.BatchError](err); ok && one.Index >= 0 && one.Index < len(t.games) {
		lane = one.Index
	} else if len(t.games) > 1 {
		err = fmt.Errorf("in a batch of %d games: %w", len(t.games), err)
	}
	return t.blame(b, p, int(t.games[lane]), move, err)
}

func (t *table) blame(b *batch, p, g, move int, err error) error {
	game := b.first + int64(g)
	where := b.deal(game)
	if orders := int64(t.settings.Orders); orders > 1 {
		where += fmt.Sprintf(", order %d", game%orders)
	}
	return fmt.Errorf("agent %s, deal %s, move %d: %w", t.settings.Players[p], where, move+1, err)
}
