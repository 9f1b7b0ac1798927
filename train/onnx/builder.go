package onnx

import (
	"encoding/binary"
	"fmt"

	pb "github.com/advancedclimatesystems/gonnx/onnx"
)

// A builder assembles an ONNX graph. Each method returns the name of the value that it adds.
type builder struct{ graph pb.GraphProto }

func (b *builder) op(kind string, attribute *pb.AttributeProto, inputs ...string) string {
	name := fmt.Sprint(kind, len(b.graph.Node))
	node := &pb.NodeProto{Name: name, OpType: kind, Input: inputs, Output: []string{name}}
	if attribute != nil {
		node.Attribute = []*pb.AttributeProto{attribute}
	}
	b.graph.Node = append(b.graph.Node, node)
	return name
}

func (b *builder) do(kind string, inputs ...string) string { return b.op(kind, nil, inputs...) }

func attribute(name string, value int64) *pb.AttributeProto {
	return &pb.AttributeProto{Name: name, Type: pb.AttributeProto_INT, I: value}
}

func (b *builder) constant(kind pb.TensorProto_DataType, values any, shape []int) string {
	t := &pb.TensorProto{Name: fmt.Sprint("constant", len(b.graph.Initializer)), DataType: int32(kind)}
	t.RawData, _ = binary.Append(nil, binary.LittleEndian, values) // fails only for other types
	for _, n := range shape {
		t.Dims = append(t.Dims, int64(n))
	}
	b.graph.Initializer = append(b.graph.Initializer, t)
	return t.Name
}

func (b *builder) floats(values []float32, shape ...int) string {
	return b.constant(pb.TensorProto_FLOAT, values, shape)
}

func (b *builder) ints(values []int64, shape ...int) string {
	return b.constant(pb.TensorProto_INT64, values, shape)
}

func (b *builder) list(values ...int64) string { return b.ints(values, len(values)) }

// series is the list of f(0) to f(n-1).
func (b *builder) series(n int, f func(i int) int) string {
	values := make([]int64, n)
	for i := range values {
		values[i] = int64(f(i))
	}
	return b.list(values...)
}

// pick gathers along the axis after the batch.
func (b *builder) pick(x, indices string) string {
	return b.op("Gather", attribute("axis", 1), x, indices)
}

func (b *builder) toFloat(x string) string {
	return b.op("Cast", attribute("to", int64(pb.TensorProto_FLOAT)), x)
}

// batchOf describes a matrix with a row for each position.
func batchOf(name string, kind pb.TensorProto_DataType, cols int64) []*pb.ValueInfoProto {
	shape := &pb.TensorShapeProto{Dim: []*pb.TensorShapeProto_Dimension{
		{Value: &pb.TensorShapeProto_Dimension_DimParam{DimParam: "batch"}},
		{Value: &pb.TensorShapeProto_Dimension_DimValue{DimValue: cols}},
	}}
	tensor := &pb.TypeProto_TensorType{TensorType: &pb.TypeProto_Tensor{ElemType: int32(kind), Shape: shape}}
	return []*pb.ValueInfoProto{{Name: name, Type: &pb.TypeProto{Value: tensor}}}
}
