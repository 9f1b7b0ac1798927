package models

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/golfgym/golfgym/env"
	"github.com/golfgym/golfgym/env/golf"
)

// builtIn has the default design first. A file of format version 1 holds only their names and
// sizes, so a changed design takes a new name.
var builtIn = []Design{{"graph", 32, 6, graph{round: throughBoard}.layers}, {"slim", 16, 6, graph{round: twoRanksFar, linearDraw: true}.layers}, {"mlp", 256, 2, mlp}}

// Names lists the built-in designs, with the default first, and then your own.
func Names(own ...Design) (names []string) {
	for _, d := range slices.Concat(builtIn, own) {
		names = append(names, d.Name)
	}
	return names
}

// mlp is two towers of dense layers on the one-hot observation: one acts, the other predicts.
func mlp(a Architecture, _ golf.Rules) []Layer {
	return append(tower("actor", "scores", a.Width, a.Depth), tower("critic", "outcome", a.Width, a.Depth)...)
}

func tower(name, head string, width, depth int) []Layer {
	layers := []Layer{{Name: name + "0", Width: width, Features: OneHot(), Activation: "relu"}}
	for i := 1; i < depth; i++ {
		layers = append(layers, Layer{Name: fmt.Sprint(name, i), Width: width, In: []string{layers[i-1].Name}, Activation: "relu", Gain: 1.4})
	}
	return append(layers, Layer{Name: head, In: []string{layers[depth-1].Name}})
}

// A graph is a network that passes messages in rounds. Every node keeps a residual stream. Nothing in
// it depends on the order of the columns.
type graph struct {
	// round adds the layers of one round, and returns the names of the new ranks and cards.
	round func(layer layerFunc, ranks, cards string) (newRanks, newCards string)
	// linearDraw scores the draw without the layer "board", most of whose ReLUs die in a long run.
	linearDraw bool
}

// A layerFunc adds a layer to the present round, and returns its name.
type layerFunc func(name, nodes, activation string, gain float64, in []string, add ...string) string

// throughBoard passes messages from cards to their ranks, between neighbouring ranks and through the
// board, and back to the cards and along their columns.
func throughBoard(layer layerFunc, ranks, cards string) (newRanks, newCards string) {
	pooled := layer("pooled", "ranks", "relu", 0.3, []string{"of_rank:" + cards}, ranks)
	board := layer("board", "board", "relu", 0.1, []string{"all_ranks:" + pooled})
	toRanks := layer("to_ranks", "board", "", 0.3, []string{board})
	ranks = layer("ranks", "ranks", "relu", 0.5, alongRanks(pooled), pooled, "rank_board:"+toRanks)
	toCards := layer("to_cards", "ranks", "", 0.5, []string{ranks})
	return ranks, layer("cards", "cards", "relu", 0.5, alongColumn(cards), cards, "own_rank:"+toCards)
}

// twoRanksFar leaves out the board. Its messages go two ranks far, to the cards that compete for the
// same draws, and reach the cards before those pass theirs along the columns.
func twoRanksFar(layer layerFunc, ranks, cards string) (newRanks, newCards string) {
	pooled := layer("pooled", "ranks", "relu", 0.3, []string{"of_rank:" + cards}, ranks)
	near := layer("near", "ranks", "relu", 0.5, alongRanks(pooled), pooled)
	ranks = layer("ranks", "ranks", "relu", 0.5, alongRanks(near), near)
	told := layer("told", "cards", "relu", 0, nil, cards, "own_rank:"+layer("to_cards", "ranks", "", 0.5, []string{ranks}))
	return ranks, layer("cards", "cards", "relu", 0.5, alongColumn(told), told)
}

func alongRanks(layer string) []string  { return []string{layer, "lower:" + layer, "higher:" + layer} }
func alongColumn(layer string) []string { return []string{layer, "above:" + layer, "beneath:" + layer} }

func (g graph) layers(a Architecture, rules golf.Rules) []Layer {
	ranks, cards := "ranks", "cards"
	layers := []Layer{
		{Name: ranks, Nodes: "ranks", Features: rankFeatures(rules, a.Kind), Gain: 0.7},
		{Name: cards, Nodes: "cards", Features: cardFeatures(rules), Add: []string{"own_rank:ranks"}, Activation: "relu", Gain: 0.7},
	}
	for i := range a.Depth {
		ranks, cards = g.round(func(name, nodes, activation string, gain float64, in []string, add ...string) string {
			layers = append(layers, Layer{Name: name + strconv.Itoa(i), Nodes: nodes, In: in, Add: add, Activation: activation, Gain: gain})
			return layers[len(layers)-1].Name
		}, ranks, cards)
	}
	layers = append(layers, Layer{Name: "board", In: []string{"all_ranks:" + ranks}, Activation: "relu", Gain: 0.1}, Layer{Name: "outcome", In: []string{"board"}})
	if a.Kind == Value {
		return append(layers, Layer{Name: "stay", Nodes: "cards", In: []string{cards}})
	}
	draw := "board"
	if g.linearDraw {
		draw = "draw"
		layers = append(layers, Layer{Name: draw, In: []string{"all_ranks:" + ranks}, Gain: 0.01})
	}
	return append(layers, Layer{Name: "scores", Nodes: "actions", In: []string{"exposed:" + cards, "draw_board:" + draw}})
}

func reads(slots ...int) func(int) []int { return func(int) []int { return slots } }

// cardFeatures is a card's depth, and how far its rank is from that of each other card in its
// column: which is what makes a column a ready run, or buries a card that this one needs. Its own
// rank reaches it from the rank's node.
func cardFeatures(rules golf.Rules) []Feature {
	const near, far = 3, 7 // distances past near share the row far
	distance := func(own, other int) int {
		d := other - own
		if rules.Base() == golf.Wrap {
			d = (d+2*golf.Ranks+golf.Ranks/2)%golf.Ranks - golf.Ranks/2
		}
		switch {
		case other == 0:
			return -1
		case d < -near || d > near:
			return far
		}
		return near + d
	}
	features := []Feature{{golf.ColumnCards, reads(NodeSlot), func(card, _ int) int { return card / golf.Columns }}}
	for offset := 1 - golf.ColumnCards; offset < golf.ColumnCards; offset++ {
		pair := func(card int) []int {
			if other := card + offset*golf.Columns; other >= 0 && other < golf.TableauCards {
				return []int{card, other}
			}
			return nil
		}
		if offset != 0 {
			features = append(features, Feature{far + 1, pair, distance})
		}
	}
	return features
}

// rankFeatures is the stock's size and its counts at and beside a rank; which rank it is, except
// under wrap, where all ranks are alike; and for a policy, where the waste is.
func rankFeatures(rules golf.Rules, kind Kind) []Feature {
	wraps := rules.Base() == golf.Wrap
	features := []Feature{{golf.MaxStock + 1, reads(SizeSlot), func(size, _ int) int { return size }}}
	for _, step := range []int{-1, 0, 1} {
		const none = golf.Suits + 1
		beside := func(rank int) []int { return []int{env.StockSlot + (rank+step+golf.Ranks)%golf.Ranks, NodeSlot} }
		features = append(features, Feature{none + 1, beside, func(count, rank int) int {
			if !wraps && (rank+step < 0 || rank+step >= golf.Ranks) {
				return none
			}
			return count
		}})
	}
	features = append(features, Feature{golf.Ranks, reads(NodeSlot), func(rank, _ int) int {
		if wraps {
			return golf.Ranks / 2
		}
		return rank
	}})
	if kind == Value {
		return features
	}
	return append(features, Feature{golf.Ranks + 1, reads(env.WasteSlot, NodeSlot), func(waste, rank int) int {
		distance := (rank + 1 - waste + 2*golf.Ranks) % golf.Ranks
		beside := distance == 1 || distance == golf.Ranks-1
		if waste == 0 || beside && !rules.Follows(golf.Rank(waste), golf.Ace+golf.Rank(rank)) {
			return golf.Ranks
		}
		return distance
	}})
}

// OneHot returns features that make a layer a dense one on the observation env.OneHot: the
// embedding has a row for each of its bytes, and a last one that is always on, as a bias.
func OneHot() (features []Feature) {
	for slot, high := range env.Compact.High() {
		features = append(features, Feature{int(high), reads(slot), func(value, _ int) int { return value - 1 }})
	}
	return append(features, Feature{1, reads(NodeSlot), func(_, _ int) int { return 0 }})
}
