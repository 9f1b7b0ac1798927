package cmd

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/agents/exact"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/cores"
	"github.com/golfgym/golfgym/internal/settings"
	"github.com/golfgym/golfgym/internal/show"
	"github.com/golfgym/golfgym/models"
	"github.com/golfgym/golfgym/train"
)

// An Algorithm is a subcommand of train, named by its Describe, with a flag for each setting.
type Algorithm struct {
	// Summary is its line of help, and Example has the flags of a typical run.
	Summary, Example string
	// New returns the algorithm with its default settings.
	New func() train.Algorithm
}

func (a Algorithm) name() string {
	name, _ := a.New().Describe()
	return name
}

// algorithms returns the built-in algorithms, and then the program's own.
func (x *Extensions) algorithms() []Algorithm {
	return append([]Algorithm{
		{"Learn the value of afterstates by self-play: the strongest models", "--time 1m", func() train.Algorithm { return train.NewValue() }},
		{"Learn a policy by masked PPO on the vector environment", "--net mlp --steps 10000000", func() train.Algorithm { return train.NewPPO() }},
		{"Distil an agent into a policy that needs no search", "--teacher neural --time 2m", func() train.Algorithm { return train.NewImitate() }},
	}, x.Algorithms...)
}

func trainCommand(x *Extensions) *cobra.Command {
	names := namesOf(x.algorithms(), Algorithm.name)
	cmd := &cobra.Command{
		Use:     "train " + strings.Join(names, "|"),
		Short:   "Train a model with Gorgonia",
		Example: "  golfgym train value --out runs/first --time 1m",
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return bad.Input("train needs an algorithm: choose %s", alternatives(names))
			}
			return bad.Input("unknown algorithm %q: choose %s", args[0], alternatives(names))
		},
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
	}
	for _, algorithm := range x.algorithms() {
		cmd.AddCommand(x.algorithmCommand(algorithm))
	}
	return cmd
}

// smallJobHelp qualifies the defaults that the help of train value lists.
const smallJobHelp = `A run of under two minutes or at most 500,000 steps, or on a short deck, has other defaults than
those below, such as --net slim, unless it has --init or plays for wins. The run's settings.json
records the values that it used.`

// runFlags are the flags that algorithmCommand adds to an algorithm's own.
var runFlags = []string{"out", "resume", "force", "checkpoint-every", "settings", "values", "memory", "workers", "help"}

func (x *Extensions) algorithmCommand(a Algorithm) *cobra.Command {
	algorithm, name := a.New(), a.name()
	options := train.Options{Designs: x.Networks, Rewards: x.Rewards, Program: x.Name, Defaults: a.New()}
	var file string
	own := settings.Flags(algorithm)
	var newSolver func() *exact.Pool
	cmd := &cobra.Command{
		Use:     name,
		Short:   a.Summary,
		Example: fmt.Sprintf("  golfgym train %[1]s --out runs/%[1]s %s\n  golfgym train %[1]s --out runs/%[1]s --resume", name, cmp.Or(a.Example, "--time 1m")),
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := untilInterrupted(cmd.Context(), func() error { return configure(algorithm, own, options, file) }); err != nil {
				return err
			}
			options.Agents, options.Log, options.Terminal = x.agentConfig(golf.Standard), newLogger(cmd), cmd.ErrOrStderr()
			if !own.Changed("teacher") {
				options.Agents.Exec = refuseExec
			}
			options.Agents.Solver = newSolver()
			result, err := train.Run(cores.Limit(cmd.Context(), options.Workers), algorithm, options)
			if err != nil {
				return err
			}
			return printTrained(cmd, result)
		},
	}
	if _, ok := algorithm.(*train.Value); ok {
		cmd.Long = a.Summary + ".\n\n" + smallJobHelp
	}
	flags := cmd.Flags()
	flags.AddFlagSet(own)
	flags.StringVar(&options.Out, "out", "runs/"+name, "the run's `folder`")
	flags.BoolVar(&options.Resume, "resume", false, "continue the folder's run, or start it if there is none")
	flags.BoolVar(&options.Force, "force", false, "replace the folder's run")
	flags.DurationVar(&options.CheckpointEvery, "checkpoint-every", 0, "the longest time between checkpoints; 30s by default")
	flags.StringVar(&file, "settings", "", "a YAML or JSON `file` of the run's settings, by their flags' names, such as a run's settings.json")
	valuesFlag(cmd, &options.Values)
	newSolver = memoryFlag(cmd)
	workersFlag(cmd, &options.Workers)
	for flag, names := range map[string][]string{"net": models.Names(x.Networks...), "reward": x.rewardNames()} {
		if f := flags.Lookup(flag); f != nil {
			if len(names) > 0 {
				f.Usage += ": " + alternatives(names)
			}
			_ = cmd.RegisterFlagCompletionFunc(flag, oneOf(names...)) // fails only for a missing flag
		}
	}
	return cmd
}

// refuseExec keeps a settings file, which may come from anyone, from choosing a program to run.
func refuseExec(command string, _ golf.Rules) (func() (agents.Agent, error), error) {
	return nil, bad.Input("the settings name a program to run (%q): to allow it, give --teacher on the command line", command)
}

// configure applies a resumed run's own settings, then those of the file, then the flags given.
func configure(algorithm train.Algorithm, flags *pflag.FlagSet, options train.Options, file string) error {
	given, dir := map[string]string{}, ""
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Changed {
			given[f.Name] = f.Value.String()
		}
	})
	if options.Resume {
		dir = options.Out
	}
	return train.Configure(algorithm, dir, file, given)
}

func printTrained(cmd *cobra.Command, result train.Result) error {
	score := func(value float64) string {
		if result.Model.Objective == golf.Win {
			return fmt.Sprintf("wins %.1f%%", 100*value)
		}
		return fmt.Sprintf("leaves %.2f cards", value)
	}
	best, last := result.Path, result.LastPath
	text := fmt.Sprintf("%s %s on %s", best, score(result.Score), result.HeldOut)
	compare := []string{cmd.Root().Name(), "compare", "--rules", result.Model.Rules.String(), "rollout", "neural", "mine=neural:model=" + show.Quote(best)}
	spent := fmt.Sprintf("%d steps in %.0f s", result.Steps, result.Seconds)
	switch result.ModelSteps {
	case result.Steps:
		text += fmt.Sprintf(", after %s. Compare it:", spent)
	case 0:
		text += fmt.Sprintf(". It is the starting model, untrained by this run: %s gave a worse one.", spent)
	default:
		text += fmt.Sprintf(". It is from step %d of %s, and is clearly better than the last weights.", result.ModelSteps, spent)
	}
	if result.ModelSteps != result.Steps {
		text += fmt.Sprintf("\n%s has the last weights, and %s. Compare them:", last, score(result.LastScore))
		compare = append(compare, "last=neural:model="+show.Quote(last))
	}
	if _, size, short := strings.Cut(result.HeldOut, "@"); short {
		compare = append(compare, "--deals", "1-1000@"+size)
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s\n  %s\n", text, shellquote.Join(compare...))
	return err
}
