package cmd

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/golfgym/golfgym/agents/exact"
	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/hint"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/request"
)

func hintCommand(x *Extensions) *cobra.Command {
	var (
		options        hint.Options
		agent          string
		rules          golf.Rules
		objective      golf.Objective
		asJSON, stream bool
		newSolver      func() *exact.Pool
	)
	cmd := &cobra.Command{
		Use:   "hint [FILE]",
		Short: "Give the next move for a position",
		Long: `Give the next move for each board in FILE, or in standard input: the move, the run that it
starts, what each move is worth, and why. A hint never depends on the stock's order.

With --stream, each line of input is a JSON request, and is answered at once with one line.
Its "op" is hint (the default), deal, move, review, par, winnable or agents. A request that
fails is answered with {"error": "...", "code": "..."}.`,
		Example: `  golfgym deal --deals pysol:3 | golfgym hint
  golfgym hint board.txt --rules queens --objective win --json
  golfgym hint --stream --agent neural`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			options.Agents, options.Config, options.Rules = []string{agent}, x.agentConfig(rules), askedRules(cmd)
			options.Config.Solver, options.AllowWork = newSolver(), true
			if cmd.Flags().Changed("objective") {
				options.Objective = &objective
			}
			advisor, err := hint.NewAdvisor(options)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, advisor.Close()) }()
			path := append(args, "-")[0]
			if stream {
				return streamHints(cmd, advisor, path)
			}
			return printHints(cmd, advisor, path, asJSON)
		},
	}
	cmd.Flags().StringVar(&agent, "agent", "expert", "the `AGENT` that advises; any but seer")
	cmd.Flags().BoolVar(&stream, "stream", false, "answer one JSON request per line, until the input ends")
	rulesFlag(cmd, &rules)
	objectiveFlag(cmd, &objective)
	seedFlag(cmd, &options.Seed)
	jsonFlag(cmd, &asJSON)
	newSolver = memoryFlag(cmd)
	return cmd
}

func streamHints(cmd *cobra.Command, advisor *hint.Advisor, path string) error {
	in := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return bad.Input("%w", err)
		}
		defer file.Close()
		in = file
	}
	return untilInterrupted(cmd.Context(), func() error { return advisor.Stream(cmd.Context(), in, cmd.OutOrStdout()) })
}

func printHints(cmd *cobra.Command, advisor *hint.Advisor, path string, asJSON bool) error {
	boards, err := readBoards(cmd, path)
	if err != nil {
		return err
	}
	for _, board := range boards {
		asked, err := request.Fields(board.Extra).Hint(board.Board)
		if err != nil {
			return err
		}
		h, err := advisor.Hint(cmd.Context(), (*hint.Request)(&asked))
		if err != nil {
			return err
		}
		var text string
		switch {
		case asJSON:
			line, _ := h.MarshalJSON() // it has no way to fail
			text = string(line) + "\n"
		case len(boards) > 1:
			text = fmt.Sprintf("%s\n%s\n", board.name, fitted(cmd, hintText(&h, &board.Board)))
		default:
			text = fitted(cmd, hintText(&h, &board.Board))
		}
		if _, err := io.WriteString(cmd.OutOrStdout(), text); err != nil {
			return err
		}
	}
	return nil
}
