package cmd

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/golfgym/golfgym/env/golf"
	"github.com/golfgym/golfgym/env/golf/deals"
	"github.com/golfgym/golfgym/env/golf/notation"
	"github.com/golfgym/golfgym/internal/input"
)

// askedRules returns the value of --rules if the user gave one, and nil if it is only the default,
// which gives way to the rules that a board names.
func askedRules(cmd *cobra.Command) *golf.Rules {
	if !cmd.Flags().Changed("rules") {
		return nil
	}
	var rules golf.Rules
	_ = rules.UnmarshalText([]byte(cmd.Flag("rules").Value.String())) // the flag has parsed it before
	return &rules
}

// readDeals reads --deals. A command that never uses a stock as dealt admits unordered boards. The
// rules in force are the set's.
func readDeals(cmd *cobra.Command, spec string, unordered bool) (*deals.Set, error) {
	options := deals.Options{Rules: askedRules(cmd), Unordered: unordered}
	var set *deals.Set
	if err := untilInterrupted(cmd.Context(), func() (err error) {
		set, err = options.Parse(spec)
		return err
	}); err != nil {
		return nil, err
	}
	return set, nil
}

// A namedBoard is a board from a file, named as --deals would name it.
type namedBoard struct {
	name string
	notation.Entry
}

// readBoards reads a FILE argument, which is standard input if it is "-". Each board has its own
// rules, settled against --rules.
func readBoards(cmd *cobra.Command, path string) ([]namedBoard, error) {
	var entries []notation.Entry
	err := untilInterrupted(cmd.Context(), func() (err error) {
		if path == "-" {
			var data []byte
			if data, err = input.Read(cmd.InOrStdin(), input.MaxBoardFile); err == nil {
				entries, err = notation.Parse(data)
			}
		} else {
			entries, err = notation.ReadFile(path)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if path == "-" {
		path = "stdin"
	}
	boards, asked := make([]namedBoard, len(entries)), askedRules(cmd)
	for i, entry := range entries {
		boards[i] = namedBoard{path, entry}
		if len(entries) > 1 {
			boards[i].name += "#" + strconv.Itoa(i+1)
		}
		if err := boards[i].Settle(asked); err != nil {
			return nil, fmt.Errorf("%s: %w", boards[i].name, err)
		}
	}
	return boards, nil
}

// untilInterrupted runs a job that may block on input, which Ctrl-C cannot unblock, and abandons it
// when ctx ends.
func untilInterrupted(ctx context.Context, job func() error) error {
	done := make(chan error, 1)
	go func() { done <- job() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
