// Package shipped embeds the project's trained models: a value model and a policy model for each
// rule set. It is a package of its own so that a program can leave them out.
package shipped

import (
	"embed"
	"fmt"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/models"
)

//go:embed weights
var files embed.FS

// Model returns a new copy of the model of a rule set. Modifiers get the model of their base rules.
func Model(rules golf.Rules, kind models.Kind) (*models.Model, error) {
	data, err := files.ReadFile(fmt.Sprintf("weights/%v-%s.safetensors", rules.Base(), kind))
	if err != nil {
		return nil, fmt.Errorf("no shipped %s model for %v rules: %w", kind, rules, err)
	}
	return models.Decode(data)
}
