package cmd

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"github.com/golfgym/golfgym/eval"
	"github.com/golfgym/golfgym/eval/report"
	"github.com/golfgym/golfgym/internal/bad"
	"github.com/golfgym/golfgym/internal/output"
	"github.com/golfgym/golfgym/internal/terminal"
)

// resultFlags says where compare and merge put their result.
type resultFlags struct {
	asJSON      bool
	out, report string
	curves      report.Curves
}

func (f *resultFlags) add(cmd *cobra.Command) {
	jsonFlag(cmd, &f.asJSON)
	outputFlag(cmd, &f.out, "out", "write one row per game to `FILE.csv`, and the settings to FILE.csv.json")
	outputFlag(cmd, &f.report, "report", "write a self-contained page with charts to `FILE.html`", pageFile)
}

// check refuses a report in the place of the games, which may not exist yet.
func (f *resultFlags) check(cmd *cobra.Command) error {
	if f.out == "" {
		return nil
	}
	return checkApart(cmd, "report", f.out, output.Resolve(f.out)+".json")
}

func (f *resultFlags) write(cmd *cobra.Command, result *eval.Result) error {
	// The page comes first, since a closed pipe ends the program.
	return cmp.Or(f.writePage(result), f.print(cmd, result))
}

func (f *resultFlags) writePage(result *eval.Result) error {
	if f.report == "" {
		return nil
	}
	var page bytes.Buffer
	if err := f.curves.HTML(&page, result); err != nil {
		return err
	}
	err := output.WriteFile(f.report, page.Bytes())
	for _, file := range f.sideFiles() {
		err = cmp.Or(err, output.WriteFile(file.path, file.data))
	}
	return err
}

func (f *resultFlags) print(cmd *cobra.Command, result *eval.Result) error {
	if f.asJSON {
		out := json.NewEncoder(cmd.OutOrStdout())
		out.SetEscapeHTML(false)
		return out.Encode(result)
	}
	text := report.String(result, terminal.Width(cmd.OutOrStdout()))
	for _, setting := range []string{"luck", "orders", "reshuffle"} {
		text = bad.WithFlag(text, setting)
	}
	_, err := io.WriteString(cmd.OutOrStdout(), text)
	return err
}
