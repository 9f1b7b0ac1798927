package exact_test

import (
	"context"
	"fmt"
	"log"

	"github.com/golfgym/golfgym/agents/exact"
	"github.com/golfgym/golfgym/env/golf"
)

// Playing the five clears the tableau. Playing the seven first leaves the eight to chance.
var endgame = golf.Board{
	Columns: [golf.Columns][]golf.Card{{8, 6, 5}, {7}},
	Waste:   6,
	Stock:   []golf.Card{9, 13, 4},
}

func ExamplePool_Values() {
	view, err := endgame.View()
	if err != nil {
		log.Fatal(err)
	}
	values, err := exact.NewPool(0).Values(context.Background(), view, golf.FewestCards)
	if err != nil {
		log.Fatal(err)
	}
	for action := range view.Legal().All() {
		fmt.Printf("%v: %.2f\n", action, values[action])
	}
	// Output:
	// column 1: 0.00
	// column 2: 0.50
	// draw: 0.00
}

func ExamplePeek() {
	position, err := endgame.Position()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(exact.Peek(position))
	// Output: 0 [column 1 column 1 column 2 column 1]
}
