package env

import (
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/cpu"
)

// level selects the kernel of advance.
var level = cpu.Best()

// advancePlain is advance in plain Go. It steps environments from i on, and returns the first
// that needs step: one whose action is illegal, or that has one step or one card left. It reports
// every step as if the episode went on, and leaves the Batch's flags as they are.
func (v Vector) advancePlain(i int, actions []golf.Action, out *Batch) int {
	config := v.Config()
	pay := [2]float32{config.Reward.Of(0, 1, false), config.Reward.Of(golf.Draw, 1, false)}
	size := config.Observation.Size()
	actions = actions[:len(v)]
	for ; i < len(v); i++ {
		e, a := &v[i], actions[i]&7
		view := e.position.View()
		if !view.Legal().Has(a) || e.left < 2 || view.Cards() < 2 {
			break
		}
		e.position.Apply(a)
		e.left--
		config.Observation.Encode(out.Observations[i*size:], view)
		out.Masks[i], out.Cards[i], out.Rewards[i] = view.Legal(), uint8(view.Cards()), pay[(a+1)>>3]
	}
	return i
}
