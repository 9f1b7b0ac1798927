package main

import (
	"github.com/spf13/cobra"

	"github.com/golfgym/golfgym/eval"
)

func shardFlag(cmd *cobra.Command, shard *eval.Shard) {
	cmd.Flags().TextVar(shard, "shard", eval.Shard{}, "take only part `I/N` of the deals, counting from 1")
}
