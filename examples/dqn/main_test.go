package main

import (
	"testing"

	"github.com/golfgym/golfgym/train"
)

func TestBeatsGreedy(t *testing.T) {
	const greedy = 11.6
	result, err := train.Run(t.Context(), newDQN(300_000), train.Options{Out: t.TempDir()})
	if err != nil || result.Score > greedy-0.5 {
		t.Fatalf("left %v cards, error %v", result.Score, err)
	}
	t.Logf("left %v cards", result.Score)
}
