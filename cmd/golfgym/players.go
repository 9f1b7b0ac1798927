package main

import (
	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/env/golf"
)

// agentConfig wires in everything that the built-in agents can use.
func agentConfig(rules golf.Rules) agents.Config { return agents.Config{Rules: rules} }
