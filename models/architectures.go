package models

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/bad"
)

// A Kind says what a network is asked.
type Kind string

const (
	// Value networks rate an afterstate, with the heads Stay and Outcome.
	Value Kind = "value"
	// Policy networks rate each action of a position, with the heads Scores and Outcome.
	Policy Kind = "policy"
)

// An Architecture names a network and its sizes.
type Architecture struct {
	Kind  Kind   `json:"kind"`
	Net   string `json:"net"`
	Width int    `json:"width"`
	Depth int    `json:"depth"`
}

// The largest sizes of a network.
const (
	maxWidth   = 1024
	maxDepth   = 32
	maxWeights = 16 << 20
)

// nets has a builder for each value of Architecture.Net. What a released name builds is part of
// the file format, so a changed design takes a new name.
var nets = map[string]struct {
	build        func(*Network, Architecture, golf.Rules)
	width, depth int // the usual sizes
}{
	"graph": {graph, 32, 6},
	"mlp":   {mlp, 256, 2},
}

// Sized returns the architecture with the usual network and sizes in place of zero values.
func (a Architecture) Sized() Architecture {
	a.Net = cmp.Or(a.Net, "graph")
	a.Width, a.Depth = cmp.Or(a.Width, nets[a.Net].width), cmp.Or(a.Depth, nets[a.Net].depth)
	return a
}

// Build describes the network for a rule set.
func (a Architecture) Build(rules golf.Rules) (*Network, error) {
	net, ok := nets[a.Net]
	switch {
	case !ok:
		return nil, bad.Input("unknown network %q: choose %s", a.Net, strings.Join(slices.Sorted(maps.Keys(nets)), " or "))
	case a.Kind != Value && a.Kind != Policy:
		return nil, bad.Input("unknown kind of model %q: the kinds are value and policy", a.Kind)
	case a.Width < 1 || a.Width > maxWidth || a.Depth < 1 || a.Depth > maxDepth:
		return nil, bad.Input("a network of width %d and depth %d: the width is 1 to %d and the depth 1 to %d", a.Width, a.Depth, maxWidth, maxDepth)
	}
	n := &Network{Heads: map[Head]int{}, Wraps: rules.Base() == golf.Wrap}
	net.build(n, a, rules)
	if _, ok := n.Heads[Stay]; a.Kind == Value && !ok {
		return nil, bad.Input("the %s network makes policies only: a value model needs graph", a.Net)
	}
	if n.Size > maxWeights {
		return nil, bad.Input("a network of %d weights: the limit is %d", n.Size, maxWeights)
	}
	return n, nil
}

func (a Architecture) String() string {
	return fmt.Sprintf("%s %s %d×%d", a.Kind, a.Net, a.Width, a.Depth)
}

// mlp is two towers of dense layers on the one-hot observation: one acts, the other predicts.
func mlp(n *Network, a Architecture, _ golf.Rules) {
	tower := func(name string) Source {
		top := n.add(Layer{Name: name + "0", Nodes: Board, Width: a.Width, Features: oneHotFeatures(), ReLU: true, Gain: 1})
		for i := 1; i < a.Depth; i++ {
			top = n.add(Layer{Name: fmt.Sprint(name, i), Nodes: Board, Width: a.Width, In: []Source{{top, Same}}, ReLU: true, Gain: 1.4})
		}
		return Source{top, Same}
	}
	n.head(Scores, "scores", Board, golf.Actions, tower("actor"))
	n.head(Outcome, "outcome", Board, 1, tower("critic"))
}

// graph passes messages in rounds: from cards to their ranks, between neighbouring ranks and
// through the board, and back to the cards and along their columns. Every node keeps a residual
// stream. Nothing in it depends on the order of the columns.
func graph(n *Network, a Architecture, rules golf.Rules) {
	hidden := func(name string, nodes Nodes, relu bool, gain float64, in []Source, add ...Source) int {
		return n.add(Layer{Name: name, Nodes: nodes, Width: a.Width, In: in, Add: add, ReLU: relu, Gain: gain})
	}
	ranks := n.add(Layer{Name: "ranks", Nodes: Ranks, Width: a.Width, Features: rankFeatures(rules, a.Kind), Gain: 0.7})
	cards := n.add(Layer{Name: "cards", Nodes: Cards, Width: a.Width, Features: cardFeatures(rules), Add: []Source{{ranks, OwnRank}}, ReLU: true, Gain: 0.7})
	for i := range a.Depth {
		name := func(part string) string { return fmt.Sprint(part, i) }
		pooled := hidden(name("pooled"), Ranks, true, 0.3, []Source{{cards, OfRank}}, Source{ranks, Same})
		board := hidden(name("board"), Board, true, 0.1, []Source{{pooled, AllRanks}})
		toRanks := hidden(name("to_ranks"), Board, false, 0.3, []Source{{board, Same}})
		ranks = hidden(name("ranks"), Ranks, true, 0.5, []Source{{pooled, Same}, {pooled, Lower}, {pooled, Higher}},
			Source{pooled, Same}, Source{toRanks, RankBoard})
		toCards := hidden(name("to_cards"), Ranks, false, 0.5, []Source{{ranks, Same}})
		cards = hidden(name("cards"), Cards, true, 0.5, []Source{{cards, Same}, {cards, Above}, {cards, Beneath}},
			Source{cards, Same}, Source{toCards, OwnRank})
	}
	board := hidden("board", Board, true, 0.1, []Source{{ranks, AllRanks}})
	n.head(Outcome, "outcome", Board, 1, Source{board, Same})
	if a.Kind == Value {
		n.head(Stay, "stay", Cards, 1, Source{cards, Same})
	} else {
		n.head(Scores, "scores", Actions, 1, Source{cards, Exposed}, Source{board, DrawBoard})
	}
}
