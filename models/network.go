// Package models describes Golf's networks, runs them, and stores them as safetensors files.
//
// A [Network] is a list of layers over sets of nodes: a position's cards, its ranks, its actions,
// or the board as a whole. Training, the inference here and the ONNX export each execute that one
// description. This package does not import Gorgonia.
package models

// Nodes is a set of things in a position. A layer has one row for each.
type Nodes int

// The sets of nodes.
const (
	Cards   Nodes = iota // the tableau's cards, column by column from the exposed card
	Ranks                // ace to king
	Actions              // the seven columns, then the draw
	Board                // one node
	nodeSets
)

// A Relation links nodes. Through one, a node receives the sum of the nodes linked to it.
type Relation int

// The relations. Each comment says which nodes receive which.
const (
	Same      Relation = iota // a node: itself
	Above                     // a card: every card over it in its column
	Beneath                   // a card: every card under it
	OwnRank                   // a card: its rank
	OfRank                    // a rank: its cards
	Lower                     // a rank: the next lower one; under wrap, an ace the king
	Higher                    // a rank: the next higher one; under wrap, a king the ace
	AllRanks                  // the board: every rank
	RankBoard                 // a rank: the board
	Exposed                   // a column's action: its exposed card
	DrawBoard                 // the draw action: the board
	relations
)

// A Source is an earlier layer, by index, seen through a relation.
type Source struct {
	Layer int
	Via   Relation
}

// A Layer computes, for each of its nodes,
//
//	activation(bias + concat(In)·weight + Σ Add + Σ table[feature])
//
// It has a weight and a bias only if it has In, and a table only if it has Features.
type Layer struct {
	Name     string
	Nodes    Nodes
	Width    int
	In, Add  []Source
	Features *Features
	ReLU     bool
	// Gain scales the initial values of the weight or the table.
	Gain float64

	// Weight, Bias and Table are the layer's parameters. One that it lacks has no rows.
	Weight, Bias, Table Param
}

// A Param is a matrix within a network's flat vector of weights.
type Param struct {
	Name               string
	Offset, Rows, Cols int
}

// Of returns the parameter's part of a flat vector: of weights, gradients or moments.
func (p Param) Of(flat []float32) []float32 { return flat[p.Offset:][:p.Rows*p.Cols] }

// A Head is one of a network's outputs.
type Head int

// The heads.
const (
	// Stay has, for each card, the log-odds that it is still in the tableau at the end.
	Stay Head = iota
	// Outcome has one number: the log-odds of a win in a value network, and the expected return in
	// a policy network.
	Outcome
	// Scores has a logit for each action.
	Scores
)

// A Network is layers in the order of evaluation.
type Network struct {
	Layers []Layer
	Params []Param
	// Size is the length of the flat vector of weights.
	Size int
	// Heads has the layer of each output.
	Heads map[Head]int
	// Wraps says that kings and aces are neighbours.
	Wraps bool

	uses [relations]bool
}

// add appends a layer, gives it its parameters and returns its index.
func (n *Network) add(l Layer) int {
	inputs := 0
	for _, s := range l.In {
		inputs += n.Layers[s.Layer].Width
		n.uses[s.Via] = true
	}
	for _, s := range l.Add {
		n.uses[s.Via] = true
	}
	if inputs > 0 {
		l.Weight, l.Bias = n.param(l.Name+".weight", inputs, l.Width), n.param(l.Name+".bias", 1, l.Width)
	}
	if l.Features != nil {
		l.Table = n.param(l.Name+".table", l.Features.Size, l.Width)
	}
	n.Layers = append(n.Layers, l)
	return len(n.Layers) - 1
}

func (n *Network) param(name string, rows, cols int) Param {
	const cacheLine = 16 // floats
	p := Param{Name: name, Offset: n.Size, Rows: rows, Cols: cols}
	n.Params = append(n.Params, p)
	n.Size += (rows*cols + cacheLine - 1) &^ (cacheLine - 1)
	return p
}

// head appends a linear output layer, which starts close to zero.
func (n *Network) head(h Head, name string, nodes Nodes, width int, in ...Source) {
	n.Heads[h] = n.add(Layer{Name: name, Nodes: nodes, Width: width, In: in, Gain: 0.05})
}
