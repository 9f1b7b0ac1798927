package agents_test

import (
	"context"
	"fmt"
	"log"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
)

func ExampleParse() {
	player, err := agents.Parse("mine=Rollout: must-play=TRUE, n=100", agents.Config{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(player.Label, "is", player.Spec)
	// Output: mine is rollout:must-play=true
}

func ExampleFinish() {
	board, _, _ := deals.Named("pysol:1", golf.Standard)
	position, _ := board.Position()
	player, _ := agents.Parse("greedy", agents.Config{})
	agent, _ := player.New()
	if _, err := agents.Finish(context.Background(), agent, &position, player.Streams(0)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(position.View().Cards(), "cards left")
	// Output: 18 cards left
}
