package hint_test

import (
	"context"
	"fmt"

	"github.com/golfgym/golfgym/hint"
)

func ExampleAdvisor() {
	advisor, err := hint.NewAdvisor(hint.Options{Agents: []string{"optimal"}})
	if err != nil {
		panic(err)
	}
	defer advisor.Close()
	request, err := advisor.ParseRequest([]byte(`{"waste": "TH", "stock": ["8H", "2C"], "columns": [["JD", "5H"], [], ["9H"], [], [], [], ["4S"]]}`))
	if err != nil {
		panic(err)
	}
	h, err := advisor.Hint(context.Background(), &request)
	if err != nil {
		panic(err)
	}
	fmt.Println(h.Action, h.Card, h.Exact)
	// Output: column 3 9H true
}
