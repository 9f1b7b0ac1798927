package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/golfgym/golfgym/eval"
	"github.com/golfgym/golfgym/eval/report"
)

// resultFlags says where compare and merge put their result.
type resultFlags struct {
	asJSON bool
	out    string
}

func (f *resultFlags) add(cmd *cobra.Command) {
	jsonFlag(cmd, &f.asJSON)
	cmd.Flags().StringVar(&f.out, "out", "", "write a row a game to `FILE.csv`, and the settings to FILE.csv.json")
}

func (f *resultFlags) write(cmd *cobra.Command, result *eval.Result) error {
	if f.asJSON {
		out := json.NewEncoder(cmd.OutOrStdout())
		out.SetEscapeHTML(false)
		return out.Encode(result)
	}
	return report.Text(cmd.OutOrStdout(), result)
}
