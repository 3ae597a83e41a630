package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/cmd/scanbench/internal/progress"
)

func prepareCommand() *cobra.Command {
	var flags suiteFlags
	var vary varyFlags
	var spec string
	cmd := &cobra.Command{
		Use:   "prepare CASES --out DIR",
		Short: "Turn cases and their scans into a portable suite",
		Long: `Prepare writes DIR/cases.jsonl and DIR/images: each arm's slices, the findings,
the outlines and the audit. The suite needs no scans, and run sends the same
requests from it as from the raw cases.`,
		Example: `  scanbench prepare cases.csv --out suite
  scanbench prepare cases.csv --arms all --probes --out suite
  scanbench prepare cases.csv --vary count=1,3 --vary blur=2 --out suite`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, err := flags.options(spec)
			if err != nil {
				return err
			}
			opts.Variants, err = vary.variants(opts)
			if err != nil {
				return err
			}
			cases, err := suite.Open(args[0])
			if err != nil {
				return err
			}
			display := progress.New(cmd.ErrOrStderr())
			defer allowGarbage(littleGarbage)()
			manifest, err := cases.Prepare(cmd.Context(), flags.out, opts,
				func(problem *suite.Problem) { printFault(display, problem) },
				func(done, total int) {
					if done == 1 { // with more cases than one, speed matters more
						allowGarbage(muchGarbage)
					}
					display.Set("preparing", done, total, "")
				})
			display.Close()
			if err != nil {
				return err
			}
			return concludeSuite(cmd, manifest, flags.out)
		},
	}
	flags.register(cmd)
	vary.register(cmd)
	cmd.Flags().StringVar(&spec, "model", "", "count --max-input-tokens and --max-bytes as the model `SPEC` does")
	_ = cmd.MarkFlagRequired("out") // it fails only for a flag that does not exist
	return cmd
}

func concludeSuite(cmd *cobra.Command, manifest *suite.Manifest, dir string) error {
	fmt.Fprintf(cmd.OutOrStdout(), "Prepared %d of %d cases: %s\n", manifest.Cases-manifest.BadCases, manifest.Cases, filepath.Join(dir, "cases.jsonl"))
	if manifest.BadCases > 0 {
		return partialErrorf("%d of %d cases could not be prepared", manifest.BadCases, manifest.Cases)
	}
	return nil
}
