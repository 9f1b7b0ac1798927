package agents_test

import (
	"errors"
	"testing"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/models"
	"github.com/golfgym/golfgym/models/shipped"
)

func TestOnlyTheShippedModelHasAScoutUnasked(t *testing.T) {
	const weights = "../models/shipped/weights/"
	parse := func(options string) (agents.Player, error) {
		return agents.Parse("neural:"+options, agents.Config{Models: shipped.Model})
	}
	digest := func(options string) string {
		player, err := parse(options)
		if err != nil {
			t.Fatal(err)
		}
		return player.Digest
	}
	model := "model=" + weights + "standard-value.safetensors"
	if digest("") == digest("scout=None") || digest("scout=none") != digest(model) ||
		digest("") != digest(model+",scout="+weights+"standard-scout.safetensors") {
		t.Error("an agent does not have the weights that its options name")
	}
	for _, options := range []string{
		"scout=missing", "scout=" + weights + "wrap-scout.safetensors", "scout=" + weights + "standard-policy.safetensors",
		"kind=policy,scout=" + weights + "standard-scout.safetensors",
	} {
		if _, err := parse(options); !errors.Is(err, golf.ErrBadInput) {
			t.Errorf("%s: %v", options, err)
		}
	}
}

func TestAModelThatOverflowsIsAnError(t *testing.T) {
	huge := func(rules golf.Rules, kind models.Kind) (*models.Model, error) {
		m, err := shipped.Model(rules, kind)
		for i := range m.Weights {
			m.Weights[i] *= 1e12
		}
		return m, err
	}
	deck := deals.Scoring.Deck(2)
	position := deck.Position(golf.Standard | golf.MustPlay)
	for _, spec := range []string{"neural", "expert:work=1"} {
		player, err := agents.Parse(spec, agents.Config{Models: huge})
		if err != nil {
			t.Fatal(err)
		}
		agent, _ := player.New()
		if action, err := agent.Act(t.Context(), *position.View(), nil); !errors.Is(err, golf.ErrBadInput) {
			t.Errorf("%s: %v, %v", spec, action, err)
		}
	}
}
