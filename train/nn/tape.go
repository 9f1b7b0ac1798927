package nn

import (
	"fmt"
	"slices"

	"gorgonia.org/gorgonia"
)

// A tape is a Gorgonia graph's ops in the order of evaluation. It stands in for Gorgonia's tape
// machine, which moves every run to another thread and back: that idles a core for as long as a
// small batch takes.
type tape []*instruction

type instruction struct {
	node   *gorgonia.Node
	inputs []*instruction
	values []gorgonia.Value // of the inputs
	result gorgonia.Value
}

func newTape(g *gorgonia.ExprGraph) (t tape, err error) {
	nodes, err := gorgonia.Sort(g)
	if err != nil {
		return nil, err
	}
	byID := map[int64]*instruction{}
	for _, node := range slices.Backward(nodes) {
		in := &instruction{node: node}
		for children := g.From(node.ID()); children.Next(); {
			in.inputs = append(in.inputs, byID[children.Node().ID()])
		}
		in.values = make([]gorgonia.Value, len(in.inputs))
		byID[node.ID()], t = in, append(t, in)
	}
	return t, nil
}

func (t tape) run() (err error) {
	for _, in := range t {
		for i, input := range in.inputs {
			in.values[i] = input.result
		}
		op := in.node.Op()
		if reuser, ok := op.(gorgonia.UsePreallocDoer); ok && in.result != nil {
			in.result, err = reuser.UsePreallocDo(in.result, in.values...)
		} else if op != nil {
			in.result, err = op.Do(in.values...)
		} else {
			in.result = in.node.Value()
		}
		if err != nil {
			return fmt.Errorf("%v: %w", in.node.Name(), err)
		}
	}
	return nil
}
