package models

import (
	"cmp"
	"fmt"
	"maps"
	"os"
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
	MaxWidth   = 1024
	MaxDepth   = 32
	MaxWeights = 16 << 20
)

// nets has a builder for each value of Architecture.Net. What a released name builds is part of
// the file format, so a changed design takes a new name.
var nets = map[string]struct {
	build        func(*Network, Architecture, golf.Rules)
	width, depth int // the usual sizes
}{
	"graph": {graph, 32, 3},
	"mlp":   {mlp, 256, 2},
}

// Sized returns the architecture with its network's usual sizes in place of zeros.
func (a Architecture) Sized() Architecture {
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
	case a.Width < 1 || a.Width > MaxWidth || a.Depth < 1 || a.Depth > MaxDepth:
		return nil, bad.Input("a network of width %d and depth %d: the width is 1 to %d and the depth 1 to %d", a.Width, a.Depth, MaxWidth, MaxDepth)
	}
	n := &Network{Heads: map[Head]int{}, Wraps: rules.Base() == golf.Wrap}
	net.build(n, a, rules)
	if _, ok := n.Heads[Stay]; a.Kind == Value && !ok {
		return nil, bad.Input("the %s network makes policies only: a value model needs graph", a.Net)
	}
	if n.Size > MaxWeights {
		return nil, bad.Input("a network of %d weights: the limit is %d", n.Size, MaxWeights)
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

// graph passes messages along the columns, between cards and their ranks, and between
// neighbouring ranks. Its outputs do not depend on the order of the columns.
func graph(n *Network, a Architecture, rules golf.Rules) {
	x := os.Getenv("X")
	has := func(s string) bool { return strings.Contains(x, s) }
	w := a.Width
	ranks := n.add(Layer{Name: "ranks", Nodes: Ranks, Width: w, Features: rankFeatures(rules, a.Kind), Gain: 0.7})
	cards := n.add(Layer{Name: "cards", Nodes: Cards, Width: w, Features: cardFeatures(), Add: []Source{{ranks, OwnRank}}, ReLU: true, Gain: 0.7})
	column := func(l int) []Source {
		switch {
		case has("P"):
			return []Source{{l, Same}, {l, AllAbove}, {l, AllBeneath}}
		case has("Q"):
			return []Source{{l, Same}, {l, Above}, {l, Beneath}, {l, AllAbove}, {l, AllBeneath}}
		}
		return []Source{{l, Same}, {l, Above}, {l, Beneath}}
	}
	for i := range a.Depth {
		name := func(part string) string { return fmt.Sprint(part, i) }
		if has("A") {
			pooled := n.add(Layer{Name: name("pooled"), Nodes: Ranks, Width: w, Add: []Source{{ranks, Same}, {cards, OfRank}}})
			ranks = n.add(Layer{Name: name("ranks"), Nodes: Ranks, Width: w, In: []Source{{pooled, Same}, {pooled, Lower}, {pooled, Higher}}, ReLU: true, Gain: 0.5})
			cards = n.add(Layer{Name: name("cards"), Nodes: Cards, Width: w, In: column(cards), Add: []Source{{cards, Same}, {ranks, OwnRank}}, ReLU: true, Gain: 0.5})
			continue
		}
		pooled := n.add(Layer{Name: name("pooled"), Nodes: Ranks, Width: w, In: []Source{{cards, OfRank}}, Add: []Source{{ranks, Same}}, ReLU: true, Gain: 0.3})
		add := []Source{{pooled, Same}}
		if has("G") {
			board := n.add(Layer{Name: name("board"), Nodes: Board, Width: w, In: []Source{{pooled, AllRanks}}, ReLU: true, Gain: 0.1})
			board = n.add(Layer{Name: name("board2"), Nodes: Board, Width: w, In: []Source{{board, Same}}, Gain: 0.3})
			add = append(add, Source{board, RankBoard})
		}
		ranks = n.add(Layer{Name: name("ranks"), Nodes: Ranks, Width: w, In: []Source{{pooled, Same}, {pooled, Lower}, {pooled, Higher}}, Add: add, ReLU: true, Gain: 0.5})
		message := n.add(Layer{Name: name("message"), Nodes: Ranks, Width: w, In: []Source{{ranks, Same}}, Gain: 0.5})
		if has("T") {
			hidden := n.add(Layer{Name: name("hidden"), Nodes: Cards, Width: w, In: column(cards), Add: []Source{{message, OwnRank}}, ReLU: true, Gain: 1})
			cards = n.add(Layer{Name: name("cards"), Nodes: Cards, Width: w, In: []Source{{hidden, Same}}, Add: []Source{{cards, Same}}, ReLU: true, Gain: 0.5})
			continue
		}
		cards = n.add(Layer{Name: name("cards"), Nodes: Cards, Width: w, In: column(cards), Add: []Source{{cards, Same}, {message, OwnRank}}, ReLU: true, Gain: 0.5})
	}
	board := n.add(Layer{Name: "board", Nodes: Board, Width: w, In: []Source{{ranks, AllRanks}}, ReLU: true, Gain: 0.1})
	n.head(Outcome, "outcome", Board, 1, Source{board, Same})
	if a.Kind == Value {
		n.head(Stay, "stay", Cards, 1, Source{cards, Same})
	} else {
		n.head(Scores, "scores", Actions, 1, Source{cards, Exposed}, Source{board, DrawBoard})
	}
}
