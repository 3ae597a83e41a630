package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/scanbench/scanbench/bench/scanset"
	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/slicer"
)

// A sliceSource takes one study from a path to slices, for slices and encode.
type sliceSource struct {
	sliceFlags
	study     studyFlags
	attention string
	bodyPart  bodyPartFlag
	failures  int // files or series that could not be read
}

func (f *sliceSource) register(cmd *cobra.Command) {
	f.sliceFlags.register(cmd)
	f.study.register(cmd)
	f.bodyPart.register(cmd)
	f.study.registerStructures(cmd)
	cmd.Flags().StringVar(&f.study.options.Mask, "mask", "", "the lesion mask `FILE`, for --strategy mask, --outline and --paint-out")
	cmd.Flags().StringVar(&f.attention, "attention", "", "choose the levels by your own model's heat map or predicted mask, in `FILE`")
	cmd.Flags().BoolVar(&f.options.Outline, "outline", false, "draw a red line round the mask")
	cmd.Flags().BoolVar(&f.options.PaintOut, "paint-out", false, "replace the lesion with normal-looking tissue")
	cmd.Flags().BoolVar(&f.options.Mirror, "mirror", false, "swap the patient's left and right")
}

func (f *sliceSource) validate() error {
	if (f.options.Outline || f.options.PaintOut) && f.study.options.Mask == "" && f.options.Strategy != slicer.Mask {
		return usageErrorf("--outline and --paint-out need --mask")
	}
	return f.sliceFlags.validate()
}

// slices reads the study and renders it within a budget.
func (f *sliceSource) slices(cmd *cobra.Command, path string, budget scanset.Budget) ([]slicer.Slice, error) {
	defer allowGarbage(littleGarbage)()
	mask := f.study.options.Mask
	if mask != "" && !f.usesMask() {
		if _, err := os.Stat(mask); err != nil {
			return nil, err
		}
		warn(cmd, "the levels are chosen without the mask; add --strategy mask to use it")
	}
	scans, err := scanset.Open(cmd.Context(), path, scanset.Options{Study: f.study.options, UseMask: f.usesMask(), Attention: f.attention, BodyPart: string(f.bodyPart), NoAlign: f.noAlign, Deface: f.deface})
	if errors.Is(err, scanset.ErrWhichMask) {
		return nil, usageErrorf("%w", err)
	}
	if err != nil {
		return nil, err
	}
	defer printWarnings(cmd, scans)
	f.failures, budget.Format = scans.Failures(), f.format
	opts, err := scans.Fit(f.options, budget)
	if err != nil {
		return nil, err
	}
	return scans.Slices(opts)
}

func printWarnings(cmd *cobra.Command, scans *scanset.Set) {
	for _, warning := range scans.Warnings() {
		warn(cmd, "%s", warning)
	}
}

func (f *sliceSource) usesMask() bool {
	return f.options.Strategy == slicer.Mask || f.options.Outline || f.options.PaintOut
}

// partial returns the error for a command that did its work without some files.
func (f *sliceSource) partial() error {
	if f.failures > 0 {
		return partialErrorf("the slices lack %d of the study's files or series, which could not be read", f.failures)
	}
	return nil
}

func userPrompt(system string, parts []encode.Part) encode.Prompt {
	return encode.Prompt{System: system, Messages: []encode.Message{{Role: encode.User, Parts: parts}}}
}
