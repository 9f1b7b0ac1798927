package models

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/network"
)

// A Kind says what a network is asked.
type Kind string

const (
	// Value networks rate an afterstate, with the heads Stay and Outcome.
	Value Kind = "value"
	// Policy networks rate each action of a position, with the heads Scores and Outcome.
	Policy Kind = "policy"
)

// An Architecture names a Design and its sizes.
type Architecture struct {
	Kind  Kind   `json:"kind"`
	Net   string `json:"net"`
	Width int    `json:"width"`
	Depth int    `json:"depth"`
}

func (a Architecture) String() string {
	return fmt.Sprintf("%s %s %d×%d", a.Kind, a.Net, a.Width, a.Depth)
}

// A Model is a network with its weights. Any number of goroutines may read one.
type Model struct {
	Architecture Architecture
	Rules        golf.Rules
	Objective    golf.Objective
	// Command is the command line that made the model, and Settings every setting of that run, as JSON.
	Command  string
	Settings []byte
	// Steps counts the actions played in training, including those of a model that it started from.
	Steps int64
	// TrainingDeals records the sets that it, or a model that it started from, was trained on, for
	// deals.Set.Among. It is empty for a model that has seen only streams.
	TrainingDeals string
	// ExactLabels says that an exact solver supplied some of its targets.
	ExactLabels bool
	// Network is for golfgym's own packages. It lays out the Weights.
	Network *network.Network
	Weights []float32
	// Scout, if it is not nil, is a much smaller value model, which rules out the poor ends of a
	// turn. It is no part of the model's file.
	Scout *Model
}

// New returns an untrained model, its weights drawn from the seed. The architecture names one of
// the designs, or the built-in "graph", "slim" or "mlp". Its zero values mean graph and the design's sizes.
func New(a Architecture, rules golf.Rules, seed uint64, designs ...Design) (*Model, error) {
	m := &Model{Architecture: a, Rules: rules}
	description, err := m.design(designs)
	if err == nil {
		err = m.initialise(description, seed)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// design describes the network that the model's architecture names, and fills in its zero values.
func (m *Model) design(designs []Design) (d network.Description, err error) {
	const maxDepth = 32
	a, byName, names := &m.Architecture, map[string]Design{}, Names(designs...)
	for _, design := range slices.Concat(builtIn, designs) {
		if byName[design.Name].Layers != nil || design.Layers == nil {
			return d, bad.Input("the design %q needs Layers, and a name that no other has", design.Name)
		}
		byName[design.Name] = design
	}
	a.Net = cmp.Or(a.Net, names[0])
	design, ok := byName[a.Net]
	if !ok {
		return d, bad.Input("unknown network %.64q: choose %s", a.Net, strings.Join(names, " or "))
	}
	a.Width, a.Depth = cmp.Or(a.Width, design.Width, 1), cmp.Or(a.Depth, design.Depth, 1)
	if a.Width < 1 || a.Width > network.MaxWidth || a.Depth < 1 || a.Depth > maxDepth {
		return d, bad.Input("a network of width %d and depth %d: the width is 1 to %d and the depth 1 to %d", a.Width, a.Depth, network.MaxWidth, maxDepth)
	}
	d.Wraps = m.Rules.Base() == golf.Wrap
	for _, l := range design.Layers(*a, m.Rules) {
		d.Layers = append(d.Layers, l.define(a.Width))
	}
	return d, nil
}

// setNetwork checks a description, and that it has the heads of the model's kind.
func (m *Model) setNetwork(d network.Description) (err error) {
	a := m.Architecture
	needs, ok := map[Kind][]Head{Value: {Stay, Outcome}, Policy: {Scores}}[a.Kind]
	if !ok {
		return bad.Input("unknown kind of model %.64q: the kinds are value and policy", a.Kind)
	}
	if err = network.CheckName(a.Net); err == nil {
		m.Network, err = network.New(d)
	}
	if err != nil {
		return bad.Input("the network %.64q: %w", a.Net, err)
	}
	for _, h := range needs {
		if m.Network.Heads[h] < 0 {
			return bad.Input("the network %q cannot be a %s model, as it has no layer %q; graph can", a.Net, a.Kind, network.HeadNames[h])
		}
	}
	return nil
}

// initialise gives the model a network that can be trained and stored, with random weights.
func (m *Model) initialise(d network.Description, seed uint64) error {
	if m.Architecture.Kind == Policy && !slices.ContainsFunc(d.Layers, func(l network.Definition) bool { return l.Name == "outcome" }) {
		for _, l := range tower("outcome_hidden", "outcome", 64, 2) {
			d.Layers = append(slices.Clip(d.Layers), l.define(0))
		}
	}
	if err := m.setNetwork(d); err != nil {
		return err
	}
	m.Weights = make([]float32, m.Network.Size)
	source := golf.NewRand("weights").Split(seed)
	rng := rand.New(&source)
	draw := func(p network.Param, gain float64, inputs int) {
		for i := range p.Of(m.Weights) {
			m.Weights[p.Offset+i] = float32(rng.NormFloat64() * gain / math.Sqrt(float64(inputs)))
		}
	}
	for i, l := range m.Network.Layers {
		lookups := 1
		for _, node := range l.Lookups {
			lookups = max(lookups, len(node))
		}
		draw(l.Weight, d.Layers[i].Gain, l.Weight.Rows)
		draw(l.Embedding, d.Layers[i].Gain, lookups)
	}
	if _, err := d.Text(); err != nil {
		return bad.Input("%w", err)
	}
	return nil
}

// Suits reports whether the model was trained for these rules, or for them without modifiers.
func (m *Model) Suits(rules golf.Rules) bool { return m.Rules == rules || m.Rules == rules.Base() }

// Adapt returns a start for training under other rules or as another kind. It has m's weights where
// they carry over, and elsewhere new ones from the seed. If a built-in design or one of those given
// made m, it lists the layers afresh. Any other network keeps the layers that it has.
func (m *Model) Adapt(rules golf.Rules, kind Kind, seed uint64, designs ...Design) (*Model, error) {
	next, description := *m, m.Network.Description
	next.Rules, next.Architecture.Kind, next.Scout = rules, kind, nil
	if again, err := New(m.Architecture, m.Rules, seed, designs...); err == nil {
		stored, _ := description.Text() // if it fails, so does initialise
		if designed, _ := again.Network.Description.Text(); designed == stored {
			description, _ = next.design(designs) // New accepted the name and the sizes
		}
	}
	if err := next.initialise(description, seed); err != nil {
		return nil, err
	}
	next.inherit(m)
	return &next, nil
}

// Redesign returns a start for training at another depth, or as a related design: one that begins
// with the same layer. Layers keep m's weights by their names. A new layer adds nothing to a residual
// stream at first, so a deeper graph network plays as m does.
func (m *Model) Redesign(net string, depth int, seed uint64, designs ...Design) (*Model, error) {
	next := *m
	next.Architecture.Net, next.Architecture.Depth, next.Scout = net, depth, nil
	description, err := next.design(designs)
	if err == nil {
		err = next.initialise(description, seed)
	}
	if err != nil {
		return nil, err
	}
	layers := next.Network.Layers
	if first := m.Network.Layers[0]; first.Name != layers[0].Name || first.Embedding != layers[0].Embedding {
		return nil, bad.Input("a %v network has no weights that a %v one can use", m.Architecture, next.Architecture)
	}
	for _, l := range layers {
		for _, added := range l.Add {
			clear(l.Weight.Of(next.Weights))
			clear(layers[added.Layer].Weight.Of(next.Weights))
		}
	}
	next.inherit(m)
	return &next, nil
}

// inherit copies the weights of each layer that the other model has too.
func (m *Model) inherit(other *Model) {
	for _, to := range m.Network.Layers {
		i := slices.IndexFunc(other.Network.Layers, func(l network.Layer) bool { return l.Name == to.Name })
		// The outcome means one thing in a value network and another in a policy.
		if i < 0 || to.Name == "outcome" && other.Architecture.Kind != m.Architecture.Kind {
			continue
		}
		if from := other.Network.Layers[i]; from.Width == to.Width && from.Weight.Rows == to.Weight.Rows {
			// One kind's embedding may have more rows than the other's, at its end.
			for _, pair := range [][2]network.Param{{to.Weight, from.Weight}, {to.Bias, from.Bias}, {to.Embedding, from.Embedding}} {
				copy(pair[0].Of(m.Weights), pair[1].Of(other.Weights))
			}
		}
	}
}
