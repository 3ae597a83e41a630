package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/scanbench/scanbench/bench"
)

func ablateCommand() *cobra.Command {
	var flags runFlags
	var vary []string
	var plan string
	var grid bool
	cmd := &cobra.Command{
		Use:   "ablate CASES --model SPEC --vary FACTOR=A,B --out DIR",
		Short: "Measure what each change to the images does to the score",
		Long: `Ablate is run with variants of the image arm. Each gets a paired difference from
the baseline, which the slice flags set, and its cost in tokens.

The factors are count, strategy, plane, size, window, layout, without (a
sequence), jpeg, blur, noise, contrast, paint-out (the lesion), and folder, which
holds another pipeline's slices in a subfolder for each case id.`,
		Example: `  scanbench ablate cases.csv --model builtin/reader --vary count=1,3,9 --vary paint-out --out runs/ablation
  scanbench ablate cases.csv --model openai/gpt-5 --vary size=128,256 --vary jpeg=30,90 --grid --dry-run`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := flags.config(cmd)
			if err != nil {
				return err
			}
			factors, err := readPlan(plan)
			if err != nil {
				return err
			}
			for _, text := range vary {
				name, values, _ := strings.Cut(text, "=")
				factors = append(factors, bench.Factor{Name: name, Values: strings.FieldsFunc(values, func(r rune) bool { return r == ',' })})
			}
			if cfg.Settings.Variants, err = bench.Variants(cfg.Settings.Options, factors, grid); err != nil {
				return usageErrorf("%w", err)
			}
			return flags.run(cmd, args[0], cfg)
		},
	}
	cmd.Flags().StringArrayVar(&vary, "vary", nil, "vary `FACTOR=A,B`; give it once for each factor")
	cmd.Flags().StringVar(&plan, "plan", "", "read the factors from the JSON `FILE`, such as {\"count\": [1, 3], \"blur\": [2]}")
	cmd.Flags().BoolVar(&grid, "grid", false, "try every combination, not one factor at a time")
	flags.register(cmd)
	cmd.MarkFlagsOneRequired("vary", "plan")
	return cmd
}

// readPlan reads an object that gives each factor a value or a list of values.
// A folder is relative to the file.
func readPlan(path string) (factors []bench.Factor, err error) {
	if path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var plan map[string]any
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &plan); err != nil || len(plan) == 0 {
		return nil, fmt.Errorf(`%s is not a plan: it must be a JSON object such as {"count": [1, 3], "blur": [2]}`, path)
	}
	for _, name := range slices.Sorted(maps.Keys(plan)) {
		values, isList := plan[name].([]any)
		if !isList {
			values = []any{plan[name]}
		}
		factor := bench.Factor{Name: name}
		for _, value := range values {
			text := fmt.Sprint(value)
			if name == "folder" && !filepath.IsAbs(text) {
				text = filepath.Join(filepath.Dir(path), text)
			}
			factor.Values = append(factor.Values, text)
		}
		factors = append(factors, factor)
	}
	return factors, nil
}
