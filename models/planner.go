package models

import (
	"math"

	"github.com/golfgym/golfgym/env/golf"
)

// A Planner values a turn with a value model: it lists every place where the run can stop, and
// asks the network about each. It remembers recent answers, so the model must not change, and it
// is for one goroutine at a time.
type Planner struct {
	evaluator *Evaluator
	objective golf.Objective
	runs      golf.Runs
	// memo holds a turn's values for its later moves, with room for many games in flight.
	memo    []memoEntry
	asked   int // of the network, while the memo is small
	missing []golf.View
	owners  []int // the end of each missing view
	fresh   []float32
	values  []float32
}

type memoEntry struct {
	after golf.View
	value float32
}

// The memo starts small, so that a single hint does not pay for it.
const (
	firstMemoSize = 1 << 8
	memoBits      = 13
)

// NewPlanner returns a planner for a value model.
func NewPlanner(m *Model, objective golf.Objective) *Planner {
	return &Planner{evaluator: NewEvaluator(m), objective: objective, memo: make([]memoEntry, firstMemoSize)}
}

func (p *Planner) entry(after *golf.View) *memoEntry {
	low, high := after.StockCounts()
	const odd = 0x9e3779b97f4a7c15
	hash := (((after.Row(0)*odd+low)*odd+high)*odd + uint64(after.Heights())) * odd
	return &p.memo[int(hash>>(64-memoBits))&(len(p.memo)-1)]
}

// Ends returns the ends of all runs from v and the value of each, valid until the next call.
func (p *Planner) Ends(v *golf.View) ([]golf.RunEnd, []float32) {
	ends := p.runs.Ends(v)
	p.values, p.missing, p.owners = resize(p.values, len(ends)), p.missing[:0], p.owners[:0]
	for i := range ends {
		after := ends[i].View.Afterstate()
		if e := p.entry(&after); e.after == after && !Settled(&after) {
			p.values[i] = e.value
		} else {
			p.missing, p.owners = append(p.missing, after), append(p.owners, i)
		}
	}
	if len(p.memo) == firstMemoSize {
		if p.asked += len(p.missing); p.asked > firstMemoSize/2 {
			p.memo = make([]memoEntry, 1<<memoBits)
		}
	}
	p.fresh = resize(p.fresh, len(p.missing))
	p.evaluator.Values(p.missing, p.objective, p.fresh)
	for k, i := range p.owners {
		p.values[i] = p.fresh[k]
		*p.entry(&p.missing[k]) = memoEntry{p.missing[k], p.fresh[k]}
	}
	return ends, p.values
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
