// Package onnx exports a policy model as an ONNX file, for frontends that can run only a network.
// It lives under train because the ONNX types import Gorgonia's tensors.
package onnx

import (
	"slices"

	pb "github.com/advancedclimatesystems/gonnx/onnx"
	"google.golang.org/protobuf/proto"

	"github.com/golfgym/golfgym/env"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/models"
)

const (
	input, output = "observation", "scores"
	// version is that of the graph's input and output, and of the guide.
	version = 1
	// illegal is the score of an illegal action.
	illegal = -1e9
)

// An exporter writes a network with a fixed number of nodes: a layer is batch × places × width,
// and the rows of removed cards are zero.
type exporter struct {
	builder
	model   *models.Model
	full    *models.Batch // a full tableau, whose links are those of every tableau
	slots   string        // batch × slots
	present string        // batch × cards × 1
	ownRank string        // batch × cards × ranks, one-hot
	layers  []string
}

// Encode returns the model as ONNX, opset 13. The input "observation" is int64, batch × 49 compact
// observations. The output "scores" is float32, batch × 8, and -1e9 for an illegal action.
func Encode(m *models.Model, rules golf.Rules) ([]byte, error) {
	if m.Architecture.Kind != models.Policy {
		return nil, bad.Input("a %s model needs search, so it cannot be exported: give a policy model from train ppo or train imitate", m.Architecture.Kind)
	}
	e := &exporter{model: m, full: m.Network.NewBatch()}
	deck := golf.SortedDeck()
	dealt := deck.Position(rules)
	e.full.Set([]golf.View{*dealt.View()})
	e.readObservation()
	last := m.Network.Heads[models.Scores]
	for i := range last + 1 {
		e.layers = append(e.layers, e.layer(&m.Network.Layers[i]))
	}
	e.do("Where", e.legal(rules), e.do("Reshape", e.layers[last], e.list(-1, golf.Actions)), e.floats([]float32{illegal}))
	e.graph.Node[len(e.graph.Node)-1].Output = []string{output}
	e.graph.Name = "golfgym policy"
	e.graph.Input, e.graph.Output = batchOf(input, pb.TensorProto_INT64, env.CompactSize), batchOf(output, pb.TensorProto_FLOAT, golf.Actions)
	return proto.MarshalOptions{Deterministic: true}.Marshal(&pb.ModelProto{
		IrVersion: 7, OpsetImport: []*pb.OperatorSetIdProto{{Version: 13}}, ProducerName: "golfgym", ModelVersion: version, Graph: &e.graph,
		MetadataProps: []*pb.StringStringEntryProto{{Key: "rules", Value: rules.String()}, {Key: "command", Value: m.Command}},
	})
}

// place returns the place of a node of a full tableau.
func place(nodes models.Nodes, node int) int {
	if nodes == models.Cards {
		return node%golf.ColumnCards*golf.Columns + node/golf.ColumnCards
	}
	return node
}

func (e *exporter) readObservation() {
	size := e.do("ReduceSum", e.pick(input, e.series(golf.Ranks, func(r int) int { return env.StockSlot + r })), e.list(1))
	e.slots = e.op("Concat", attribute("axis", 1), input, size, e.do("Sub", size, size))
	ranks := e.do("Unsqueeze", e.pick(input, e.series(golf.TableauCards, func(k int) int { return place(models.Cards, k) })), e.list(2))
	e.present = e.toFloat(e.do("Greater", ranks, e.list(0)))
	e.ownRank = e.toFloat(e.do("Equal", ranks, e.series(golf.Ranks, func(r int) int { return r + 1 })))
}

func (e *exporter) param(p models.Param) string {
	return e.floats(p.Of(e.model.Weights), p.Rows, p.Cols)
}

func (e *exporter) layer(l *models.Layer) string {
	var terms, in []string
	for _, s := range l.In {
		in = append(in, e.receive(l.Nodes, s))
	}
	if len(in) > 0 {
		terms = append(terms, e.do("MatMul", e.op("Concat", attribute("axis", 2), in...), e.param(l.Weight)), e.param(l.Bias))
	}
	for _, s := range l.Add {
		terms = append(terms, e.receive(l.Nodes, s))
	}
	if l.Features != nil {
		terms = append(terms, e.features(l))
	}
	out := terms[0]
	for _, term := range terms[1:] {
		out = e.do("Add", out, term)
	}
	if l.ReLU {
		out = e.do("Relu", out)
	}
	if l.Nodes == models.Cards {
		out = e.do("Mul", out, e.present)
	}
	return out
}

// receive multiplies a layer by a relation's adjacency matrix. Only the relations between cards
// and ranks differ between positions.
func (e *exporter) receive(into models.Nodes, s models.Source) string {
	x := e.layers[s.Layer]
	switch s.Via {
	case models.Same:
		return x
	case models.OwnRank:
		return e.do("MatMul", e.ownRank, x)
	case models.OfRank:
		swap := &pb.AttributeProto{Name: "perm", Type: pb.AttributeProto_INTS, Ints: []int64{0, 2, 1}}
		return e.do("MatMul", e.op("Transpose", swap, e.ownRank), x)
	}
	rows, cols := into.Places(), e.model.Network.Layers[s.Layer].Nodes.Places()
	adjacency, links := make([]float32, rows*cols), e.full.Links(s.Via, into)
	for i, to := range links.To {
		adjacency[int(to)*cols+int(links.From[i])]++
	}
	return e.do("MatMul", e.floats(adjacency, rows, cols), x)
}

// features joins every lookup's rows into one list, and gives the table a last row of zeros.
func (e *exporter) features(l *models.Layer) string {
	var a, b, starts, rows []int64
	shared := map[*int16]int64{}
	for node := range l.Nodes.Places() {
		for _, lookup := range l.Features.Lookups[place(l.Nodes, node)] {
			if _, ok := shared[&lookup.Rows[0]]; !ok {
				shared[&lookup.Rows[0]] = int64(len(rows))
				for _, row := range lookup.Rows {
					if row == models.NoRow {
						row = int16(l.Table.Rows)
					}
					rows = append(rows, int64(row))
				}
			}
			a, b, starts = append(a, int64(lookup.A)), append(b, int64(lookup.B)), append(starts, shared[&lookup.Rows[0]])
		}
	}
	shape := []int{l.Nodes.Places(), len(a) / l.Nodes.Places()}
	at := e.do("Add", e.pick(e.slots, e.ints(a, shape...)), e.do("Mul", e.pick(e.slots, e.ints(b, shape...)), e.list(models.SlotValues)))
	table := e.floats(slices.Concat(l.Table.Of(e.model.Weights), make([]float32, l.Width)), l.Table.Rows+1, l.Width)
	chosen := e.do("Gather", table, e.do("Gather", e.list(rows...), e.do("Add", at, e.ints(starts, shape...))))
	return e.op("ReduceSum", attribute("keepdims", 0), chosen, e.list(2))
}

// legal is the action mask, batch × 8.
func (e *exporter) legal(rules golf.Rules) string {
	const values = golf.Ranks + 1
	follows := e.series(values*values, func(i int) int {
		if rules.Follows(golf.Rank(i/values), golf.Rank(i%values)) {
			return 1
		}
		return 0
	})
	exposed := e.pick(input, e.series(golf.Columns, func(c int) int { return c }))
	plays := e.do("Gather", follows, e.do("Add", e.do("Mul", e.pick(input, e.list(env.WasteSlot)), e.list(values)), exposed))
	draw := e.do("Mul", e.pick(e.slots, e.list(models.SizeSlot)), e.do("ReduceSum", exposed, e.list(1)))
	if rules.Has(golf.MustPlay) {
		draw = e.do("Mul", draw, e.do("Sub", e.list(1), e.do("ReduceSum", plays, e.list(1))))
	}
	return e.do("Greater", e.op("Concat", attribute("axis", 1), plays, draw), e.list(0))
}
