package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/scanbench/scanbench/bench"
)

func promptsCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "prompts --out DIR",
		Short: "Write out the prompts, to read or to edit",
		Long: `Prompts writes every prompt as a Go template. Edit the ones that you want to
change, and give the folder to run with --prompts.`,
		Example: "  scanbench prompts --out my-prompts",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := bench.WritePrompts(out); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "The prompts are in %s; use them with --prompts.\n", out)
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the output folder `DIR`")
	_ = cmd.MarkFlagRequired("out") // it fails only for a flag that does not exist
	return cmd
}
