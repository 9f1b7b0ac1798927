package models

import (
	"encoding/json"
	"math"
	"math/rand/v2"

	"github.com/golfgym/golfgym/env/golf"
)

// Info is what a model records about itself.
type Info struct {
	Architecture Architecture
	Rules        golf.Rules
	Objective    golf.Objective
	// Command is the command line that made the model, and Settings every setting of that run.
	Command  string
	Settings json.RawMessage
	// Steps counts the actions played in training, including those of a model that it started from.
	Steps int64
	// ExactLabels says that an exact solver supplied some of its targets.
	ExactLabels bool
}

// A Model is a network with its weights. Any number of goroutines may read one.
type Model struct {
	Info
	Network *Network
	// Weights holds every Param of the network.
	Weights []float32
	// Scout, if it is not nil, is a much smaller value model. A Planner lets it rule out the poor
	// ends of a turn. It is no part of the model's file.
	Scout *Model
}

// New returns an untrained model, its weights drawn from the seed.
func New(info Info, seed uint64) (*Model, error) {
	net, err := info.Architecture.Build(info.Rules)
	if err != nil {
		return nil, err
	}
	m := &Model{Info: info, Network: net, Weights: make([]float32, net.Size)}
	source := golf.NewRand("weights").Split(seed)
	rng := rand.New(&source)
	draw := func(p Param, gain float64, inputs int) {
		for i := range p.Of(m.Weights) {
			m.Weights[p.Offset+i] = float32(rng.NormFloat64() * gain / math.Sqrt(float64(inputs)))
		}
	}
	for _, l := range net.Layers {
		draw(l.Weight, l.Gain, l.Weight.Rows)
		if l.Features != nil {
			draw(l.Table, l.Gain, len(l.Features.Lookups[0]))
		}
	}
	return m, nil
}

// Suits reports whether the model was trained for these rules, or for them without modifiers.
func (i Info) Suits(rules golf.Rules) bool { return i.Rules == rules || i.Rules == rules.Base() }

// Adapt returns a model of the same network for other rules or of another kind, as a start for
// training. It has m's weights where they carry over, and elsewhere new ones from the seed.
func (m *Model) Adapt(rules golf.Rules, kind Kind, seed uint64) (*Model, error) {
	info := m.Info
	info.Rules, info.Architecture.Kind = rules, kind
	next, err := New(info, seed)
	if err != nil {
		return nil, err
	}
	// Both kinds have the same layers up to their heads, and a policy's table only has more rows.
	shared := len(m.Network.Layers)
	if kind != m.Architecture.Kind {
		shared -= len(m.Network.Heads)
	}
	for i, from := range m.Network.Layers[:shared] {
		to := next.Network.Layers[i]
		for _, pair := range [][2]Param{{to.Weight, from.Weight}, {to.Bias, from.Bias}, {to.Table, from.Table}} {
			copy(pair[0].Of(next.Weights), pair[1].Of(m.Weights))
		}
	}
	return next, nil
}
