package hint

import (
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/bug"
	"github.com/golfgym/golfgym/models"
)

// WithModel returns an Advisor whose default agents play the model in a file's bytes, alone and
// with no scout. A policy model plays only as neural. The two Advisors share one solver, and so one
// memory budget.
func (a *Advisor) WithModel(file []byte) (_ *Advisor, err error) {
	defer bug.Catch(&err)
	m, err := models.Decode(file)
	if err != nil {
		return nil, err
	}
	options := a.options
	options.Agents, options.Players, options.Config.Rules = nil, nil, m.Rules
	if m.Architecture.Kind == models.Policy {
		options.Agents = []string{"neural"}
	}
	options.Config.Models = func(rules golf.Rules, _ models.Kind) (*models.Model, error) {
		if !m.Suits(rules) {
			return nil, bad.Input("the model was trained for %v rules, not %v", m.Rules, rules)
		}
		return m, nil
	}
	return NewAdvisor(options)
}
