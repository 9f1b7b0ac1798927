// Package lookahead is expert's search. It compares the places where the present run can end, and
// looks closer at two of them only while the mistake that this may prevent is worth its cost.
//
// An end is known at a level. Level 0 is the scout's value, and level 1 adds a few playouts. Level 2
// adds the network's value and more playouts, and each further level looks one more draw ahead with
// both. Values are losses: cards left, or the chance not to win.
//
// Products in sums are converted to float64, so that no platform fuses them.
package lookahead

import (
	"cmp"
	"context"
	"math"

	"github.com/golfgym/golfgym/agents/internal/planner"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/models"
)

const (
	// Present is the highest level that looks at no draw.
	Present = 2
	// MaxDraws is the furthest that a search looks ahead. Solving is a better buy than a third draw.
	MaxDraws = 2
	// Levels is the number of levels.
	Levels = Present + MaxDraws + 1
	// cardsPerWin converts what is at stake under the objective Win.
	cardsPerWin = 6
	// stepGain is the share of a stake that the next level saves. A solve saves it all.
	stepGain = 0.2
	// solveSoon is how many times the next step's cost a solve may have, and still come before it.
	solveSoon = 15
)

// A Search values one turn at a time. What it finds out about an afterstate depends on that alone, so
// it is kept for the run's next card and the next turn. It serves one goroutine.
type Search struct {
	Weights   Weights
	model     *models.Model
	objective golf.Objective
	budget    Budget
	// The scout is the network itself if the model has none.
	scout, network *planner.Memo
	playouts       playouts
	known          map[question]Outlook

	view   golf.View
	ends   []end
	leader *end
	costs  [Levels]float64
	spent  float64

	runs       golf.Runs
	afters     []golf.View
	candidates [MaxDraws][]candidate
}

// An end is a place where the present run can stop.
type end struct {
	after    golf.View
	first    golf.Mask
	level    int
	outlooks Outlooks
	losses   [Levels]float64 // up to its level
	standing float64         // its last loss, less what its level changed for all ends
}

// New returns a search with a value model, which must not change meanwhile.
func New(m *models.Model, objective golf.Objective, budget Budget) *Search {
	s := &Search{Weights: shipped[objective], model: m, objective: objective, budget: budget,
		network: planner.NewMemo(m, objective), known: map[question]Outlook{}}
	if s.scout = s.network; m.Scout != nil {
		s.scout = planner.NewMemo(m.Scout, objective)
	}
	return s
}

// Start begins the search of a view that has from 1 to 16 cards in its stock.
func (s *Search) Start(view *golf.View) {
	if len(s.known) > maxKnown {
		clear(s.known)
	}
	s.view, s.costs, s.spent = *view, costs(view, len(s.model.Weights)), 0
	s.playouts.prepare(view)
	s.ends, s.afters = s.ends[:0], s.afters[:0]
	for i, e := range s.runs.Ends(view) {
		s.afters = append(s.afters, e.View.Afterstate())
		s.ends = append(s.ends, end{after: s.afters[i], first: e.First})
	}
	for i, value := range s.scout.Values(s.afters) {
		loss := s.underRules(&s.afters[i], value)
		s.ends[i].outlooks[0].Network, s.ends[i].losses[0] = loss, loss
	}
	s.elect()
}

// elect finds the leader.
func (s *Search) elect() {
	s.restate()
	s.leader = &s.ends[0]
	for i := range s.ends {
		if e := &s.ends[i]; e.after.Cards() == 0 || cmp.Less(e.standing, s.leader.standing) {
			s.leader = e // an end that wins is the last, and a damaged model's NaN stays in view
		}
	}
}

// restate sets the standings. Most of what a level changes is common to all ends of a turn, so that is
// taken out before ends of different levels are compared.
func (s *Search) restate() {
	var shifts, counts [Levels]float64
	for i := range s.ends {
		for e, level := &s.ends[i], 1; level <= e.level; level++ {
			shifts[level] += e.losses[level] - e.losses[level-1]
			counts[level]++
		}
	}
	for level := 1; level < Levels; level++ {
		shifts[level] = shifts[level-1] + shifts[level]/max(counts[level], 1)
	}
	for i := range s.ends {
		e := &s.ends[i]
		e.standing = e.losses[e.level] - shifts[e.level]
	}
}

func (s *Search) gap(e *end) float64 { return e.standing - s.leader.standing }

func (s *Search) won() bool { return s.leader.after.Cards() == 0 }

// stake returns the cards that it is expected to cost to prefer the leader to an end, given the
// turn's Difficulty. Errors fall off exponentially.
func (s *Search) stake(e *end, difficulty float64) float64 {
	doubt := difficulty * s.Weights.Doubt(e.level, s.leader.level, &e.after, &s.leader.after)
	stake := doubt / 2 * math.Exp(-s.gap(e)/doubt)
	if s.objective == golf.Win {
		return stake * cardsPerWin
	}
	return stake
}

// A step raises the leader and a rival to a level.
type step struct {
	rival *end
	level int
	cost  float64
}

// next returns the step that saves the most for its cost, if any is worth it, and the sum of all stakes.
func (s *Search) next() (best step, stakes float64) {
	if s.won() {
		return best, 0
	}
	most, difficulty := 1.0, s.Weights.Difficulty(&s.view, s.leader.losses[s.leader.level])
	for i := range s.ends {
		e := &s.ends[i]
		if e.first.Has(s.leader.first.First()) {
			continue // the choice between these two can wait for a later card
		}
		stake, level := s.stake(e, difficulty), min(e.level, s.leader.level)+1
		if stakes += stake; level == Levels {
			continue
		}
		cost := s.costs[level]
		if e.level == s.leader.level {
			cost *= 2
		}
		if worth := stepGain * stake * s.budget.Price / cost; worth > most && s.spent+cost <= s.budget.Steps {
			best, most = step{e, level, cost}, worth
		}
	}
	return best, stakes
}

// Run takes steps for as long as they are worth it, or until a solve of that Size is the better buy,
// which it reports. It can be called again to go on.
func (s *Search) Run(ctx context.Context, size float64) (solve bool, _ error) {
	for {
		next, stakes := s.next()
		if size <= min(stakes*s.budget.Price, s.budget.Solve) && (next.rival == nil || size <= solveSoon*next.cost) {
			return true, nil
		}
		if next.rival == nil {
			return false, nil
		}
		if err := ctx.Err(); err != nil {
			return false, err
		}
		s.spent += next.cost
		for _, e := range [...]*end{s.leader, next.rival} {
			if err := s.raise(ctx, e, next.level); err != nil {
				return false, err
			}
		}
		s.elect()
	}
}

// raise brings an end up to a level.
func (s *Search) raise(ctx context.Context, e *end, level int) error {
	s.survey(e, min(level, Present))
	for ; e.level < level; e.level++ {
		var err error
		if e.outlooks[e.level], err = s.Ahead(ctx, &e.after, e.level+1-Present); err != nil {
			return err
		}
		e.losses[e.level+1] = s.Weights.Loss(e.level+1, &e.outlooks)
	}
	return nil
}

// survey is raise for the levels that look at no draw.
func (s *Search) survey(e *end, level int) {
	for e.level < level {
		o := &e.outlooks[e.level]
		if e.level++; e.level == Present {
			s.afters = append(s.afters[:0], e.after)
			o.Network = s.underRules(&e.after, s.network.Values(s.afters)[0])
		}
		o.Playouts = s.played(&e.after, orders[e.level])
		e.losses[e.level] = s.Weights.Loss(e.level, &e.outlooks)
	}
}

// Choice returns values of which only the best action means anything. It is that of Values.
func (s *Search) Choice() golf.Values {
	values := golf.NoValues()
	values[s.leader.first.First()] = s.loss(s.leader.losses[s.leader.level])
	return values
}

// Values returns the value of each legal action. It ends the search.
func (s *Search) Values() golf.Values {
	// The scout's word is enough to pass an action over, but not to say what it is worth.
	var bests [golf.Actions]*end
	for i := range s.ends {
		e := &s.ends[i]
		for a := range e.first.All() {
			if bests[a] == nil || s.gap(e) < s.gap(bests[a]) {
				bests[a] = e
			}
		}
	}
	s.survey(s.leader, Present)
	for a := range (s.view.Legal() &^ s.leader.first).All() {
		s.survey(bests[a], Present)
	}
	s.restate()
	// The levels aim at best play, and the network at its own. A promise is for play between the two.
	best, scout, network := s.leader.losses[s.leader.level], s.leader.outlooks[0].Network, s.leader.outlooks[Present-1].Network
	best += float64(s.budget.shortfall() * (network - best))
	// The cost of must-play was fitted to a planner's values, which have the scout's share in them.
	if s.objective == golf.FewestCards && s.view.Rules().Has(golf.MustPlay) && !s.model.Rules.Has(golf.MustPlay) {
		best += float64(planner.ScoutWeight * (scout - network))
	}
	// No estimate promises a sure win or a sure loss, and the leader stays strictly ahead.
	const tiny = 1e-6
	worst := s.loss(s.objective.Final(s.view.Cards()))
	best = min(max(best, tiny), s.loss(s.objective.Final(s.leader.after.Cards()))-tiny)
	if s.won() {
		best = 0
	}
	all := golf.NoValues()
	for a := range s.view.Legal().All() {
		if all[a] = s.loss(best); !s.leader.first.Has(a) {
			all[a] = s.loss(min(best+max(s.gap(bests[a]), tiny), worst))
		}
	}
	return all
}
