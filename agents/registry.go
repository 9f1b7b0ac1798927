package agents

import (
	"context"
	"strings"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/bad"
)

// Config is what a program supplies to the agents that it names.
type Config struct {
	Rules golf.Rules
}

// A maker makes one agent, as Player.New does.
type maker = func() (Agent, error)

// A kind is one line of the registry.
type kind struct {
	name, summary string
	// build reads the kind's options and does the work that its agents share, such as loading a model.
	build func(o *options, cfg Config) (maker, error)
	peeks bool
}

var registry = []kind{
	{name: "greedy", summary: "the leftmost play, else a draw", build: stateless(greedy{})},
}

// stateless registers an agent that has no options and that workers can share.
func stateless(a Agent) func(*options, Config) (maker, error) {
	return func(*options, Config) (maker, error) { return func() (Agent, error) { return a, nil }, nil }
}

// Names lists the built-in agents.
func Names() []string {
	names := make([]string, len(registry))
	for i, k := range registry {
		names[i] = k.name
	}
	return names
}

// Parse reads NAME or NAME:key=value,key=value, with an optional LABEL= in front.
func Parse(text string, cfg Config) (Player, error) {
	label, spec := text, text
	if i := strings.IndexAny(text, "=:"); i >= 0 && text[i] == '=' {
		label, spec = text[:i], text[i+1:]
	}
	name, rest, _ := strings.Cut(spec, ":")
	for _, k := range registry {
		if strings.EqualFold(k.name, name) {
			build, err := k.maker(rest, cfg)
			return Player{Label: label, Spec: spec, Peeks: k.peeks, New: build}, err
		}
	}
	return Player{}, bad.Input("unknown agent %q: choose %s", name, strings.Join(Names(), ", "))
}

func (k kind) maker(text string, cfg Config) (maker, error) {
	o := parseOptions(k.name, text)
	build, err := k.build(o, cfg)
	if optionErr := o.finish(); optionErr != nil {
		return nil, optionErr
	}
	return build, err
}

type greedy struct{}

func (greedy) Act(_ context.Context, view golf.View, _ *golf.Rand) (golf.Action, error) {
	return view.Legal().First(), nil
}
