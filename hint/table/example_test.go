package table_test

import (
	"fmt"

	"github.com/golfgym/golfgym/hint/table"
)

func ExampleMove() {
	game, err := table.Move(nil, []byte(`{"action": 0, "waste": "TH", "stock": ["8H"], "columns": [["QD", "JS"], [], [], [], [], [], []]}`))
	fmt.Printf("%s %v\n", game, err)
	// Output: {"rules":"standard","waste":"JS","stock":["8H"],"columns":[["QD"],[],[],[],[],[],[]],"legal":[0,7],"cards":1,"over":false} <nil>
}
