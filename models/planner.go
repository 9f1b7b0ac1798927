package models

import (
	"cmp"
	"math"
	"slices"

	"github.com/golfgym/golfgym/env/golf"
)

// A Planner values a turn with a value model: it lists every place where the run can stop, and
// asks the network about each, or about those that the model's scout ranks near the best. It
// remembers recent answers, so the model must not change, and it is for one goroutine at a time.
type Planner struct {
	network, scout *memo
	objective      golf.Objective
	runs           golf.Runs
	afters, near   []golf.View
	best           []int // the place in afters of each of near
}

// These were tuned against exact values on validation deals.
const (
	// The network values at most scoutWidth ends: those that trail the scout's best by no more than
	// scoutMargin cards plus scoutSlack times its value.
	scoutWidth              = 12
	scoutMargin, scoutSlack = 0.2, 0.25
	// scoutWeight is the scout's share in their values. Two networks err less than one.
	scoutWeight = 0.15
)

// NewPlanner returns a planner for a value model. It uses a scout only for FewestCards.
func NewPlanner(m *Model, objective golf.Objective) *Planner {
	p := &Planner{network: newMemo(m, objective), objective: objective}
	if m.Scout != nil && objective == golf.FewestCards {
		p.scout = newMemo(m.Scout, objective)
	}
	return p
}

// Ends returns the ends of all runs from v and the value of each, valid until the next call.
func (p *Planner) Ends(v *golf.View) ([]golf.RunEnd, []float32) {
	ends := p.runs.Ends(v)
	p.afters = p.afters[:0]
	for i := range ends {
		p.afters = append(p.afters, ends[i].View.Afterstate())
	}
	if p.scout == nil || len(ends) < 2 {
		return ends, p.network.values(p.afters)
	}
	return ends, p.refine(p.scout.values(p.afters))
}

// refine corrects the scout's best values by the network's. It moves the others by the mean
// correction, which keeps them behind the best. The conversions forbid fused multiply-adds.
func (p *Planner) refine(values []float32) []float32 {
	p.best, p.near = p.best[:0], p.near[:0]
	limit := float32(slices.Min(values)*(1+scoutSlack)) + scoutMargin
	for i, value := range values {
		if !(value > limit) {
			p.best = append(p.best, i)
		}
	}
	slices.SortStableFunc(p.best, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	p.best = p.best[:min(len(p.best), scoutWidth)]
	for _, i := range p.best {
		p.near = append(p.near, p.afters[i])
	}
	refined, mean := p.network.values(p.near), float32(0)
	for k, i := range p.best {
		correction := float32((1 - scoutWeight) * (refined[k] - values[i]))
		refined[k], mean = values[i]+correction, mean+correction/float32(len(p.best))
	}
	for i := range values {
		if after := &p.afters[i]; !Settled(after) {
			values[i] = min(values[i]+mean, float32(after.Cards()))
		}
	}
	for k, i := range p.best {
		values[i] = refined[k]
	}
	return values
}

// Actions returns the value of each legal action: that of the best end that it can lead to.
func (p *Planner) Actions(v *golf.View) golf.Values {
	actions := golf.NoValues()
	ends, values := p.Ends(v)
	for i := range ends {
		for a := range ends[i].First.All() {
			if value := float64(values[i]); math.IsNaN(actions[a]) || p.objective.Better(value, actions[a]) {
				actions[a] = value
			}
		}
	}
	return actions
}

// Value returns the value of the best action, or the result of a game that is over.
func (p *Planner) Value(v *golf.View) float64 {
	if v.Over() {
		return p.objective.Final(v.Cards())
	}
	actions := p.Actions(v)
	return actions[actions.Best(p.objective)]
}
