package agents

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strconv"

	"github.com/golfgym/golfgym/agents/exact"
	"github.com/golfgym/golfgym/agents/internal/lookahead"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/arena"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/models"
)

// defaultWork is the most that expert solves, in millions of the exact solver's states.
const defaultWork = 100

// expert looks further only while that may change its move, and solves the position where that is
// the better buy.
type expert struct {
	exactly     optimal
	search      *lookahead.Search
	always      float64 // it solves a position of this size whatever is at stake
	approximate bool    // it goes on without a solve that has too little memory
}

func buildExpert(o *Options, cfg Config) (Player, error) {
	if o.asked.Work != 0 || cfg.Work != 0 && o.values["work"] == "" { // as an option, it is checked and joins the Spec
		o.values["work"] = strconv.FormatFloat(cmp.Or(o.asked.Work, cfg.Work), 'g', -1, 64)
	}
	work, objective := o.Float("work", defaultWork, 0.001, 1_000_000), o.Objective(golf.FewestCards)
	m, err := chosenModel(o, cfg, models.Value)
	if err != nil {
		return Player{}, err
	}
	if m.Architecture.Kind != models.Value {
		return Player{}, bad.Input("expert needs a value model, and was given a %s model", m.Architecture.Kind)
	}
	exactly := optimal{cfg.solver(), objective, exact.Options{Work: int64(work * 1_000_000)}}
	if !cfg.Approximate {
		o.require(exactly.fits)
	}
	return Player{Digest: digest(m), TrainingDeals: m.TrainingDeals, New: func() (Agent, error) {
		budget := lookahead.NewBudget(work)
		return expert{exactly, lookahead.New(m, objective, budget), budget.Always, cfg.Approximate}, nil
	}}, nil
}

// fallingBack makes agents that solve every position for which there is memory.
func fallingBack(exactly optimal, m *models.Model) maker {
	return func() (Agent, error) {
		return expert{exactly, lookahead.New(m, exactly.objective, lookahead.NewBudget(defaultWork)), math.Inf(1), true}, nil
	}
}

func (e expert) Act(ctx context.Context, view golf.View, _ *golf.Rand) (golf.Action, error) {
	if !hasChoice(view.Legal()) {
		return view.Legal().First(), nil
	}
	estimate, err := e.decide(ctx, &view, e.search.Choice)
	return estimate.Action, err
}

func (e expert) Estimate(ctx context.Context, view golf.View, _ *golf.Rand) (Estimate, error) {
	return e.decide(ctx, &view, e.search.Values)
}

// decide solves the position, or else searches it and chooses by the values that report gives.
func (e expert) decide(ctx context.Context, view *golf.View, report func() golf.Values) (Estimate, error) {
	if err := ctx.Err(); err != nil {
		return Estimate{}, err
	}
	size, started := lookahead.Size(view), false
	solve := size <= e.always || view.Stock() == 0 || view.Over()
	if !solve && view.Stock() < golf.MaxStock {
		e.search.Start(view)
		var err error
		if solve, err = e.search.Run(ctx, size); err != nil {
			return Estimate{}, err
		}
		started = true
	}
	short := false
	if solve {
		estimate, err := e.exactly.Estimate(ctx, *view, nil)
		if short = e.approximate && errors.Is(err, arena.ErrMemory); !short && !errors.Is(err, exact.ErrTooMuchWork) {
			return estimate, err
		}
	}
	values, err := e.searched(ctx, view, started, report)
	if err != nil {
		return Estimate{}, err
	}
	estimate, err := estimated(view, values, e.exactly.objective)
	estimate.ShortOfMemory = short
	return estimate, err
}

// searched finishes the search of a position that will not be solved.
func (e expert) searched(ctx context.Context, view *golf.View, started bool, report func() golf.Values) (golf.Values, error) {
	if view.Stock() == golf.MaxStock { // the only move is to turn up a starter
		return overDraws(view, e.exactly.objective, func(next *golf.View) (golf.Values, error) {
			e.search.Start(next)
			return report(), nil
		})
	}
	if !started {
		e.search.Start(view)
	}
	_, err := e.search.Run(ctx, math.Inf(1))
	return report(), err
}
