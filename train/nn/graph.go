// Package nn trains the networks of package models with Gorgonia.
//
// A [Graph] is a network as a Gorgonia expression graph, with one fused, vectorised op a layer. A
// [Learner] runs graphs on every core and steps an optimiser, with results that do not depend on
// the number of workers.
package nn

import (
	"fmt"
	"maps"
	"slices"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/simd"
	"github.com/golfgym/golfgym/models"
)

// A Graph is a model as Gorgonia nodes, for batches up to a fixed size. Its parameters share the
// model's memory. It is for one goroutine at a time.
type Graph struct {
	model    *models.Model
	capacity int
	batch    *models.Batch
	expr     *gorgonia.ExprGraph
	layers   gorgonia.Nodes
	params   gorgonia.Nodes
	gradient []float32
	tape     tape
}

// NewGraph builds the forward pass for batches of up to that many positions.
func NewGraph(m *models.Model, capacity int) *Graph {
	g := &Graph{model: m, capacity: capacity, batch: m.Network.NewBatch(), expr: gorgonia.NewGraph(), gradient: make([]float32, len(m.Weights))}
	for i := range m.Network.Layers {
		g.layers = append(g.layers, g.addLayer(i))
	}
	return g
}

func (g *Graph) addParam(p models.Param) *gorgonia.Node {
	node := gorgonia.NewMatrix(g.expr, tensor.Float32, gorgonia.WithName(p.Name), gorgonia.WithShape(p.Rows, p.Cols),
		gorgonia.WithValue(matrixOf(p.Of(g.model.Weights), p.Rows, p.Cols)))
	g.params = append(g.params, node)
	return node
}

// nodeOp returns an op whose output has a row a node. Run gets the rows of the current batch.
func (g *Graph) nodeOp(name string, nodes models.Nodes, cols int, run func(out simd.Matrix, in [][]float32)) *op {
	rows := g.capacity * nodes.Places()
	return newOp(name, make([]float32, rows*cols), rows, cols, func(out []float32, in [][]float32) {
		run(simd.Dense(out, g.batch.Rows(nodes), cols), in)
	})
}

// Head returns an output of the network, for a cost written with Gorgonia's own ops. It has a row
// a node, and room for a full batch of full tableaus: rows past the current batch's mean nothing.
func (g *Graph) Head(h models.Head) *gorgonia.Node { return g.layers[g.model.Network.Heads[h]] }

// A Loss returns the loss of position i of a batch from the network's outputs, and writes its
// derivative by each output into grad, which starts as zeros.
type Loss func(i int, out, grad models.Outputs) float64

// Fuse returns the sum of a loss over the batch, as a 1×1 matrix made by one op.
func (g *Graph) Fuse(loss Loss) *gorgonia.Node {
	net := g.model.Network
	heads := slices.Sorted(maps.Keys(net.Heads))
	var inputs gorgonia.Nodes
	var slopes [][]float32
	for _, h := range heads {
		inputs, slopes = append(inputs, g.Head(h)), append(slopes, make([]float32, g.Head(h).Shape().TotalSize()))
	}
	forward := newOp("loss", make([]float32, 1), 1, 1, func(out []float32, in [][]float32) {
		i, sum := 0, 0.0
		of := func(all [][]float32) models.Outputs {
			return func(h models.Head) []float32 { return g.batch.Output(h, all[slices.Index(heads, h)], i) }
		}
		for _, s := range slopes {
			clear(s)
		}
		for outputs, grads := of(in), of(slopes); i < g.batch.Len(); i++ {
			sum += loss(i, outputs, grads)
		}
		out[0] = float32(sum)
	})
	forward.differentiate = func(_ gorgonia.Nodes, output, grad *gorgonia.Node) (grads gorgonia.Nodes) {
		for k, h := range heads {
			l := &net.Layers[net.Heads[h]]
			// The loss is an input only so that it runs first.
			grads = append(grads, g.nodeOp("d loss "+l.Name, l.Nodes, l.Width, func(out simd.Matrix, in [][]float32) {
				for i := range out.Data {
					out.Data[i] = in[0][0] * slopes[k][i]
				}
			}).apply(grad, output))
		}
		return grads
	}
	return forward.apply(inputs...)
}

// Minimise has Gorgonia differentiate the sum of a cost matrix, and compiles the graph. The cost
// must depend on every head. Call it once, before Run.
func (g *Graph) Minimise(cost *gorgonia.Node) error {
	shape := cost.Shape()
	ones := gorgonia.NewMatrix(g.expr, tensor.Float32, gorgonia.WithName("d cost"), gorgonia.WithShape(shape...),
		gorgonia.WithValue(tensor.Ones(tensor.Float32, shape...)))
	if _, err := gorgonia.Backpropagate(gorgonia.Nodes{cost}, gorgonia.Nodes{ones}, g.params); err != nil {
		return fmt.Errorf("differentiating the network: %w", err)
	}
	var err error
	g.tape, err = newTape(g.expr)
	return err
}

// Run makes a forward and a backward pass. The gradient that it returns is laid out as the model's
// weights are, and is valid until the next call.
func (g *Graph) Run(views []golf.View) ([]float32, error) {
	if len(views) > g.capacity {
		return nil, fmt.Errorf("a batch of %d positions in a graph for %d", len(views), g.capacity)
	}
	g.batch.Set(views)
	return g.gradient, g.tape.run()
}

// Value returns what a node of the graph, such as the cost, held in the last Run.
func (g *Graph) Value(node *gorgonia.Node) gorgonia.Value {
	for _, in := range g.tape {
		if in.node == node {
			return in.result
		}
	}
	return nil
}
