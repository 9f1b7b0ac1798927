// Package planner values the actions of a turn with a value model.
package planner

import (
	"math"
	"slices"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/models"
)

// A Planner values a turn with a value model: it lists every place where the run can stop, and
// asks the network about each, or about those that the model's scout picks. It remembers recent
// answers, so the model must not change, and it is for one goroutine at a time.
type Planner struct {
	network, scout *Memo
	objective      golf.Objective
	runs           golf.Runs
	afters         []golf.View
	// The ends that the scout picked, and their places among all.
	picked []golf.RunEnd
	places []int
}

// These were tuned against exact values on validation deals.
const (
	// The contenders are at most scoutWidth ends: those that trail the scout's best by no more than
	// scoutMargin cards plus scoutSlack times its value.
	scoutWidth              = 12
	scoutMargin, scoutSlack = 0.2, 0.25
	// ScoutWeight is the scout's share in a value. Two networks err less than one.
	ScoutWeight = 0.15
)

// New returns a planner for a value model. It uses a scout only for FewestCards.
func New(m *models.Model, objective golf.Objective) *Planner {
	p := &Planner{network: NewMemo(m, objective), objective: objective}
	if m.Scout != nil && objective == golf.FewestCards {
		p.scout = NewMemo(m.Scout, objective)
	}
	return p
}

// Contenders returns the ends of runs from v that may be the best, and the value of each, valid
// until the next call. Without a scout they are all the ends.
func (p *Planner) Contenders(v *golf.View) ([]golf.RunEnd, []float32) { return p.ends(v, 0) }

// Ends is Contenders with an end for every legal action. Those that it adds never have the best value.
func (p *Planner) Ends(v *golf.View) ([]golf.RunEnd, []float32) { return p.ends(v, v.Legal()) }

// ends returns the contenders, and the scout's best end for each wanted action that leads to none.
func (p *Planner) ends(v *golf.View, wanted golf.Mask) ([]golf.RunEnd, []float32) {
	all := p.runs.Ends(v)
	if p.scout == nil {
		return all, p.network.Values(p.afterstates(all))
	}
	rough := p.scout.Values(p.afterstates(all))
	// The conversions here forbid fused multiply-adds.
	limit := float32(slices.Min(rough)*(1+scoutSlack)) + scoutMargin
	p.picked, p.places = p.picked[:0], p.places[:0]
	pick := func(among golf.Mask) int { // the best end that is left, of those that these actions lead to
		best := -1
		for i := range all {
			if (best < 0 || rough[i] < rough[best]) && (among == 0 || all[i].First&among != 0) && !slices.Contains(p.places, i) {
				best = i
			}
		}
		return best
	}
	take := func(i int) {
		p.picked, p.places, wanted = append(p.picked, all[i]), append(p.places, i), wanted&^all[i].First
	}
	for range min(scoutWidth, len(all)) {
		i := pick(0)
		if rough[i] > limit {
			break
		}
		take(i)
	}
	contenders := len(p.picked)
	for wanted != 0 {
		take(pick(wanted))
	}
	values := p.network.Values(p.afterstates(p.picked))
	for k := range values {
		values[k] += float32(ScoutWeight * (rough[p.places[k]] - values[k]))
	}
	behind := math.Nextafter32(slices.Min(values[:contenders]), golf.TableauCards)
	for k := contenders; k < len(values); k++ {
		values[k] = max(values[k], behind)
	}
	return p.picked, values
}

func (p *Planner) afterstates(ends []golf.RunEnd) []golf.View {
	p.afters = p.afters[:0]
	for i := range ends {
		p.afters = append(p.afters, ends[i].View.Afterstate())
	}
	return p.afters
}

// Actions returns the value of each legal action: that of the best end that it can lead to.
func (p *Planner) Actions(v *golf.View) golf.Values { return p.actions(p.Ends(v)) }

// Forecasts is Actions, scaled so that the best value is the network's own. A scout helps to rank
// the ends, but its values are those of a weaker player.
func (p *Planner) Forecasts(v *golf.View) golf.Values {
	ends, values := p.Ends(v)
	actions := p.actions(ends, values)
	blended := slices.Min(values)
	if p.scout == nil || !(blended > 0) {
		return actions
	}
	best := slices.Index(values, blended)
	own := p.network.Values(p.afterstates(ends[best : best+1]))[0]
	for a := range actions {
		actions[a] *= float64(own) / float64(blended)
	}
	return actions
}

// Choices is Actions for less work, with values only for the actions that lead to a contender.
func (p *Planner) Choices(v *golf.View) golf.Values { return p.actions(p.Contenders(v)) }

func (p *Planner) actions(ends []golf.RunEnd, values []float32) golf.Values {
	actions := golf.NoValues()
	for i := range ends {
		for a := range ends[i].First.All() {
			if value := float64(values[i]); math.IsNaN(actions[a]) || p.objective.Better(value, actions[a]) {
				actions[a] = value
			}
		}
	}
	return actions
}
