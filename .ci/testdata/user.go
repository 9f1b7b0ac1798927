// User is a program in another module: it plays one game through env and again through eval.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/env"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/eval"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	e := must(env.New(env.Config{Reward: env.Left}))
	e.Reset()
	var reward float32
	for !e.Done() {
		reward += must(e.Step(e.Mask().First())).Reward
	}
	result := must(eval.Compare(context.Background(), eval.Match{
		Players: []agents.Player{must(agents.Parse("greedy", agents.Config{}))},
		Deals:   must(deals.Parse(e.Deal(), golf.Standard)),
	}))
	if cards := result.Agents[0].Mean; cards != float64(-reward) {
		log.Fatalf("env left %v cards, and eval %v", -reward, cards)
	}
	fmt.Println("env and eval agree on deal", e.Deal())
}
