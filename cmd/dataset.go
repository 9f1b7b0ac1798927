package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/golfgym/golfgym/agents"
	"github.com/golfgym/golfgym/env"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/eval/dataset"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/progress"
)

func datasetCommand(x *Extensions) *cobra.Command {
	o := dataset.Options{Orders: 1}
	var agent, dealSpec, out string
	var values bool
	cmd := &cobra.Command{
		Use:   "dataset --agent AGENT --out FILE.parquet",
		Short: "Write an agent's games as Parquet, one row per move",
		Long:  "Write an agent's games as a Parquet file with one row per move, for offline and imitation learning.\n\n" + x.agentHelp(),
		Example: `  golfgym dataset --agent heuristic --deals train:1-10000 --out heuristic.parquet
  golfgym dataset --agent optimal --deals train:1-100 --values --shard 1/4 --out optimal-1.parquet`,
		Args: cobra.NoArgs,
	}
	rulesFlag(cmd, new(golf.Rules))
	dealsFlag(cmd, &dealSpec, "train:1-1000")
	seedFlag(cmd, &o.Seed)
	workersFlag(cmd, &o.Workers)
	ordersFlag(cmd, &o.Orders)
	reshuffleFlag(cmd, &o.Reshuffle)
	shardFlag(cmd, &o.Shard)
	objectiveFlag(cmd, &o.Objective)
	newSolver := memoryFlag(cmd)
	flags := cmd.Flags()
	flags.StringVar(&agent, "agent", "heuristic", "the `AGENT` that plays")
	outputFlag(cmd, &out, "out", "the Parquet `FILE` to write")
	flags.BoolVar(&values, "values", false, "add the exact value of every action, under --objective")
	flags.TextVar(&o.Observation, "observation", env.Compact, "`KIND` of observation: compact or one-hot")
	flags.TextVar(&o.Reward, "reward", env.Removed, "`KIND` of reward: removed, left or win")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		switch {
		case out == "":
			return bad.Input("name the file to write: --out FILE.parquet")
		case flags.Changed("objective") && !values:
			return bad.Input("--objective says what --values measures: add --values")
		}
		if o.Deals, err = readDeals(cmd, dealSpec, o.Reshuffle); err != nil {
			return err
		}
		config := x.agentConfig(o.Deals.Rules())
		if config.Solver = newSolver(); values {
			o.Values = config.Solver
		}
		if o.Player, err = agents.Parse(agent, config); err != nil {
			return err
		}
		first, end := o.Shard.Range(o.Deals.Len())
		games := (end - first) * int64(o.Orders)
		bar := progress.New(cmd.ErrOrStderr(), max(games, 1), "playing")
		o.Progress = func(done, _ int64) { bar.Set(done) }
		rows, err := dataset.WriteFile(cmd.Context(), out, o)
		if bar.Clear(); err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %d moves of %d games\n", out, rows, games)
		return err
	}
	return cmd
}
