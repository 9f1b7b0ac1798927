package onnx_test

import (
	"fmt"

	pb "github.com/advancedclimatesystems/gonnx/onnx"
	"google.golang.org/protobuf/proto"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/models"
	"github.com/golfgym/golfgym/models/shipped"
	"github.com/golfgym/golfgym/train/onnx"
)

func ExampleEncode() {
	model, err := shipped.Model(golf.Queens, models.Policy)
	if err != nil {
		panic(err)
	}
	data, err := onnx.Encode(model, golf.Queens)
	if err != nil {
		panic(err)
	}
	var file pb.ModelProto
	if err := proto.Unmarshal(data, &file); err != nil {
		panic(err)
	}
	fmt.Println(file.Graph.InputNames(), file.Graph.OutputNames())
	// Output: [observation] [scores]
}
