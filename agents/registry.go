package agents

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/golfgym/golfgym/agents/exact"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/models"
)

// Config is what a program supplies to the agents that it names.
type Config struct {
	Rules golf.Rules
	// Kinds are agents of your own, which Parse finds beside the built-in ones.
	Kinds []Kind
	// Solver serves the agents that play exactly. If it is nil they share one with the default memory.
	Solver *exact.Pool
	// Approximate lets those agents answer with a network's estimates where the Solver has too little
	// memory. Their moves then depend on the budget, which suits a hint and not a comparison.
	Approximate bool
	// Work, unless 0, is the work of an expert whose specification gives none.
	Work float64

	// Models returns the default model of a rule set, as shipped.Model does. While it is nil, the
	// agents that use a network need model=FILE.
	Models func(rules golf.Rules, kind models.Kind) (*models.Model, error)

	// Exec returns the Player.New of "exec:COMMAND". While it is nil, Parse refuses such an agent,
	// so a specification from a stranger cannot start a program.
	Exec func(command string, rules golf.Rules) (func() (Agent, error), error)
}

// A maker makes one agent, as Player.New does.
type maker = func() (Agent, error)

// A Kind is an agent that a specification can name.
type Kind struct {
	// Name is a lower-case word, which may hold digits and hyphens. Summary is its line of help.
	Name, Summary string
	// Build reads the options and does the work that all workers share, such as loading a model.
	// Parse gives the result its Label and Spec, and adds the options that every fair agent has.
	Build func(o *Options, cfg Config) (Player, error)
}

var registry = []Kind{
	{Name: "random", Summary: "any legal action, draws included", Build: stateless(random{})},
	{Name: "greedy", Summary: "the leftmost play, else a draw", Build: stateless(greedy{})},
	{Name: "pysol", Summary: "PySolFC's demo player: the play that leaves the most columns playable", Build: stateless(pysol{})},
	{Name: "longest-run", Summary: "the start of the longest run; draws only when stuck", Build: fresh[longestRun]},
	{Name: "tips", Summary: "a strategy guide's tips in order: tips:order=avoid-king+longest-run", Build: buildTips},
	{Name: "heuristic", Summary: "the run after which a formula expects the fewest cards to be left", Build: fresh[heuristic]},
	{Name: "rollout", Summary: "flat Monte Carlo, n playouts per action: rollout:n=100", Build: buildRollout},
	{Name: "mcts", Summary: "Monte Carlo tree search with chance nodes, up to n leaves per move: mcts:n=1000", Build: buildMCTS},

	{Name: "optimal", Summary: "exact best play with the stock's order hidden; optimal:objective=win plays to win", Build: buildOptimal},
	{Name: "seer", Summary: "exact best play, seeing the stock: a bound, not a fair player", Build: fresh[seer]},

	{Name: "neural", Summary: "a trained network, with no search past the next draw (model=FILE, scout=none, kind=policy, objective=win)", Build: buildNeural},
	{Name: "expert", Summary: "a network, playouts, lookahead and exact solves, wherever moves are close (work=100; 0.1 is instant)", Build: buildExpert},
	{Name: "exec:COMMAND", Summary: "another program, over JSON Lines", Build: buildExec},
}

// stateless builds an agent that has no options and that workers can share.
func stateless(a Agent) func(*Options, Config) (Player, error) {
	return func(*Options, Config) (Player, error) {
		return Player{New: func() (Agent, error) { return a, nil }}, nil
	}
}

// fresh builds an agent that has no options and whose zero value is ready.
func fresh[T any, P interface {
	*T
	Agent
}](*Options, Config) (Player, error) {
	_, peeks := any(P(nil)).(Peeker)
	return Player{Peeks: peeks, New: func() (Agent, error) { return P(new(T)), nil }}, nil
}

func buildExec(o *Options, cfg Config) (player Player, err error) {
	if cfg.Exec == nil {
		return player, bad.Input("exec: agents are not available here")
	}
	player.New, err = cfg.Exec(o.raw, cfg.Rules)
	return player, err
}

// word is the kind's name without the colon of one that takes the rest of its specification whole.
func (k Kind) word() string {
	word, _, _ := strings.Cut(k.Name, ":")
	return word
}

// Kinds returns the built-in kinds followed by your own, or an error if one of those is incomplete
// or its name is taken.
func Kinds(own ...Kind) ([]Kind, error) {
	all := slices.Clone(registry)
	for _, k := range own {
		// Package regexp would enlarge the WebAssembly core.
		if k.Name == "" || k.Name[0] < 'a' || strings.Trim(k.Name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || k.Build == nil {
			return nil, bad.Input("agent %q needs a Build, and a name of lower-case letters, digits and hyphens", k.Name)
		}
		if slices.ContainsFunc(all, func(other Kind) bool { return other.word() == k.Name }) {
			return nil, bad.Input("two agents are named %q: rename yours", k.Name)
		}
		all = append(all, k)
	}
	return all, nil
}

// Names lists the agents that a name alone specifies: the built-in ones, and then your own.
func Names(own ...Kind) (names []string) {
	for _, k := range slices.Concat(registry, own) {
		if k.Name == k.word() {
			names = append(names, k.Name)
		}
	}
	return names
}

// maxSpecBytes is the length of the longest specification.
const maxSpecBytes = 8192

// Parse reads NAME or NAME:key=value,key=value, with an optional LABEL= in front. A value may be
// in single or double quotes. The player's Spec is the same for every spelling of one agent.
func Parse(text string, cfg Config) (Player, error) {
	text = strings.TrimSpace(text)
	if len(text) > maxSpecBytes {
		return Player{}, bad.Input("an agent's specification has %d bytes, and the limit is %d", len(text), maxSpecBytes)
	}
	label, spec := text, text
	if i := strings.IndexAny(text, "=:"); i >= 0 && text[i] == '=' {
		if label, spec = strings.TrimSpace(text[:i]), text[i+1:]; label == "" {
			return Player{}, bad.Input("agent %q has an empty label: write LABEL=NAME, or NAME alone", text)
		}
	}
	if strings.ContainsFunc(label, unicode.IsControl) || !utf8.ValidString(label) {
		return Player{}, bad.Input("agent %q: a label is one line of UTF-8 text: put a plain LABEL= in front", text)
	}
	name, rest, _ := strings.Cut(spec, ":")
	name = strings.TrimSpace(name)
	kinds, err := Kinds(cfg.Kinds...)
	if err != nil {
		return Player{}, err
	}
	var choices []string
	for _, k := range kinds {
		if strings.EqualFold(k.word(), name) {
			player, err := k.player(strings.TrimSpace(rest), cfg, Task{})
			player.Label = label
			return player, err
		}
		if k.Name == k.word() || cfg.Exec != nil {
			choices = append(choices, k.Name)
		}
	}
	return Player{}, bad.Input("unknown agent %q: choose %s", name, strings.Join(choices, ", "))
}

func (k Kind) player(text string, cfg Config, asked Task) (Player, error) {
	o := &Options{agent: k.word(), asked: asked}
	if k.Name != o.agent {
		if o.raw = text; text == "" {
			return Player{}, bad.Input("%s has nothing after its colon: write %s", o.agent, k.Name)
		}
	} else if err := o.parse(text); err != nil {
		return Player{}, err
	}
	p, err := k.Build(o, cfg)
	if err == nil && p.New == nil {
		err = bad.Input("the Build of agent %s returned a Player with no New", k.Name)
	}
	if !p.Peeks {
		p.New = handicapOf(o).on(p.New)
	}
	// A build that failed may not have asked for all of its keys, so they cannot be called unknown.
	if err == nil || o.err != nil {
		err = o.finish()
	}
	if err != nil {
		return Player{}, err
	}
	if p.Fits != nil {
		o.require(p.Fits)
	}
	p.Spec, p.Objective, p.Fits = o.spec(), cmp.Or(o.objective, p.Objective), o.fits
	p.ModelPath = o.values["model"]
	p.rebuild = func(task Task) (Player, error) {
		cfg := cfg
		cfg.Rules, cfg.Approximate = task.Rules, cfg.Approximate || task.Approximate
		return k.player(text, cfg, Task{Objective: cmp.Or(task.Objective, asked.Objective), Work: cmp.Or(task.Work, asked.Work)})
	}
	return p, nil
}
