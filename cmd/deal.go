package cmd

import (
	"bufio"

	"github.com/spf13/cobra"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/notation"
)

func dealCommand() *cobra.Command {
	var (
		spec   string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "deal",
		Short: "Print boards",
		Long: `Print boards in the text that PySolFC, KPatience and black-hole-solver use, or with --json
as positions, one per line. Given a board file, it converts it. Both forms keep the rules.`,
		Example: `  golfgym deal --deals pysol:3
  golfgym deal --deals daily --rules wrap --json | golfgym hint`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			set, err := readDeals(cmd, spec, true)
			if err != nil {
				return err
			}
			out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
			for i := int64(0); i < set.Len() && err == nil; i++ {
				board, text := set.Board(i), out.AvailableBuffer()
				switch {
				case asJSON:
					text = append(notation.AppendJSON(text, &board, set.Name(i)), '\n')
				case set.Len() == 1:
					text = notation.AppendText(text, &board)
				default:
					text = append(text, "# "+set.Name(i)+"\n"...)
					text = append(notation.AppendText(text, &board), '\n')
				}
				if _, err = out.Write(text); err == nil {
					err = cmd.Context().Err()
				}
			}
			if err != nil {
				return err
			}
			return out.Flush()
		},
	}
	dealsFlag(cmd, &spec, "daily")
	rulesFlag(cmd, new(golf.Rules))
	jsonFlag(cmd, &asJSON)
	return cmd
}
