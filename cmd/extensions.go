package cmd

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/agents/external"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/settings"
	"github.com/golfgym/golfgym/models"
	"github.com/golfgym/golfgym/models/shipped"
	"github.com/golfgym/golfgym/train"
)

// Extensions are what a program adds to the command line. Help and completion list them.
type Extensions struct {
	// Name is the program's, for help and for the commands that models record. It is golfgym if empty.
	Name string
	// Agents can be named wherever a built-in agent can.
	Agents []agents.Kind
	// Networks are choices for the net flag of train, and Rewards for the reward flag of train ppo.
	Networks []models.Design
	Rewards  []train.Reward
	// Algorithms are subcommands of train.
	Algorithms []Algorithm
}

// check refuses extensions that are incomplete or whose names are taken.
func (x *Extensions) check() error {
	for _, a := range x.Algorithms {
		if a.New == nil {
			return fmt.Errorf("the algorithm %q has no New", a.Summary)
		}
		if err := settings.CheckFields(a.New(), runFlags...); err != nil {
			return err
		}
	}
	_, err := agents.Kinds(x.Agents...)
	return cmp.Or(err, checkNames("network", models.Names(x.Networks...)), checkNames("reward", x.rewardNames()),
		checkNames("algorithm", namesOf(x.algorithms(), Algorithm.name)))
}

func checkNames(what string, names []string) error {
	for i, name := range names {
		if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			return fmt.Errorf("%s %q needs a name of lower-case letters, digits, hyphens and underscores", what, name)
		} else if slices.Contains(names[:i], name) {
			return fmt.Errorf("two %ss are named %q: rename yours", what, name)
		}
	}
	return nil
}

func (x *Extensions) rewardNames() []string {
	return namesOf(x.Rewards, func(r train.Reward) string { return r.Name })
}

func namesOf[T any](items []T, name func(T) string) (names []string) {
	for _, item := range items {
		names = append(names, name(item))
	}
	return names
}

// alternatives joins words as "a, b or c".
func alternatives(words []string) string {
	if rest, last, ok := strings.CutLast(strings.Join(words, ", "), ", "); ok {
		return rest + " or " + last
	}
	return words[0]
}

// agentConfig wires in everything that agents can use.
func (x *Extensions) agentConfig(rules golf.Rules) agents.Config {
	return agents.Config{Rules: rules, Kinds: x.Agents, Models: shipped.Model, Exec: external.Options{Stderr: os.Stderr}.Exec}
}

// agentHelp describes the agents and how to specify one.
func (x *Extensions) agentHelp() string {
	help := "An agent is NAME or NAME:key=value,key=value, with an optional LABEL= in front.\n" +
		"With must-play=true, a fair agent never draws while a card plays.\n" +
		"With epsilon=0.1, it takes a random legal action one time in ten.\n"
	kinds, _ := agents.Kinds(x.Agents...) // check has passed
	for _, k := range kinds {
		help += fmt.Sprintf("\n  %-13s %s", k.Name, k.Summary)
	}
	return help
}
