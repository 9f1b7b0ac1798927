package deals_test

import (
	"testing"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
)

func TestGamesIsGameAndKeyInBulk(t *testing.T) {
	set, err := deals.Parse("1-21,pysol:31999-32001,train:5-30,daily", golf.Wrap|golf.NoStarter)
	if err != nil {
		t.Fatal(err)
	}
	for _, orders := range []int{1, 3} {
		const first = 2
		games, keys := make([]golf.Position, int(set.Len())*orders-first), make([]uint64, 200)
		set.Games(first, orders, 9, games, keys)
		for g, game := range games {
			if deal := int64((first + g) / orders); game != set.Game(deal, (first+g)%orders, 9) || keys[g] != set.Key(deal) {
				t.Fatalf("%d orders: game %d differs", orders, first+g)
			}
		}
	}
}
