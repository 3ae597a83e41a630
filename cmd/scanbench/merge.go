package main

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/scanbench/scanbench/bench"
	"github.com/scanbench/scanbench/bench/suite"
)

func mergeCommand() *cobra.Command {
	var out string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "merge SHARD... --out DIR",
		Short: "Join the shards of a run, an ablation or a prepared suite",
		Long: `Merge joins the folders that --shard made into what one job would have made. It
names every shard that is missing, unfinished or mismatched, and calls no model.`,
		Example: "  scanbench merge shards/* --out runs/whole",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if slices.ContainsFunc(dirs, isSuite) {
				manifest, err := suite.Merge(cmd.Context(), dirs, out)
				if err != nil {
					return err
				}
				return concludeSuite(cmd, manifest, out)
			}
			summary, err := bench.Merge(cmd.Context(), dirs, out)
			return conclude(cmd, summary, out, asJSON, err)
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the output folder `DIR`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the summary as JSON")
	_ = cmd.MarkFlagRequired("out") // it fails only for a flag that does not exist
	return cmd
}

func isSuite(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "suite.json"))
	return err == nil
}
