package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/slicer"
	"github.com/scanbench/scanbench/study"
	"github.com/scanbench/scanbench/volume"
)

// A sliceSource takes one study from a path to slices, for slices and encode.
type sliceSource struct {
	sliceFlags
	study    studyFlags
	failures int // files or series that could not be read
}

func (f *sliceSource) register(cmd *cobra.Command) {
	f.sliceFlags.register(cmd)
	f.study.register(cmd)
	cmd.Flags().StringVar(&f.study.options.Mask, "mask", "", "the lesion mask `FILE`, for --strategy mask, --outline and --paint-out")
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
func (f *sliceSource) slices(cmd *cobra.Command, path string, provider encode.Provider, params encode.Params, budget encode.Limits) ([]slicer.Slice, error) {
	defer collectEarly()()
	st, err := study.Open(cmd.Context(), path, &f.study.options)
	if err != nil {
		return nil, err
	}
	defer func() { _ = st.Close() }() // it was only read
	scans, err := st.Volumes(cmd.Context())
	if err != nil {
		return nil, err
	}
	pictures, err := st.Pictures()
	if err != nil {
		return nil, err
	}
	for _, warning := range st.Warnings() {
		warn(cmd, "%s", warning)
	}
	for _, failure := range st.Failures() {
		warn(cmd, "%v", failure)
		f.failures++
	}
	if len(scans) == 0 {
		return f.pictures(pictures, provider, params, budget)
	}
	mask, err := f.mask(cmd, st)
	if err != nil {
		return nil, err
	}
	rendered, err := f.render(cmd, scans, mask, provider, params, budget)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rendered, nil
}

func (f *sliceSource) render(cmd *cobra.Command, scans []*volume.Volume, mask *volume.Volume, provider encode.Provider, params encode.Params, budget encode.Limits) ([]slicer.Slice, error) {
	s, err := slicer.New(scans, mask)
	if err != nil {
		return nil, err
	}
	opts, lost, err := encode.Fit(s, f.options, f.format, provider, params, budget)
	if err != nil {
		return nil, err
	}
	rendered, err := s.Slices(opts)
	for _, warning := range s.Warnings() {
		warn(cmd, "%s", warning)
	}
	for _, what := range lost {
		warn(cmd, "to fit the budget, gave up %s", what)
	}
	return rendered, err
}

// pictures cannot be fitted by dropping some, since any may be the one that matters.
func (f *sliceSource) pictures(pictures []image.Image, provider encode.Provider, params encode.Params, budget encode.Limits) ([]slicer.Slice, error) {
	if f.usesMask() {
		return nil, errors.New("a mask cannot be placed on ready-made pictures; leave out --strategy mask, --outline and --paint-out")
	}
	rendered, err := slicer.Pictures(pictures, f.options)
	if err != nil || budget == (encode.Limits{}) {
		return rendered, err
	}
	parts, err := encode.Parts(rendered, f.format)
	if err != nil {
		return nil, err
	}
	return rendered, budget.Check(provider, userPrompt("", parts), params)
}

func (f *sliceSource) usesMask() bool {
	return f.options.Strategy == slicer.Mask || f.options.Outline || f.options.PaintOut
}

// mask returns nil unless a flag asks for the mask's use. One that merely lies
// in the folder must not steer what a model is shown.
func (f *sliceSource) mask(cmd *cobra.Command, st *study.Study) (*volume.Volume, error) {
	file := f.study.options.Mask
	switch {
	case file != "" && f.usesMask():
		return study.ReadMask(cmd.Context(), file)
	case f.usesMask():
		return onlyMask(cmd.Context(), st)
	case file != "":
		if _, err := os.Stat(file); err != nil {
			return nil, err
		}
		warn(cmd, "the levels are chosen without the mask; add --strategy mask to use it")
	}
	return nil, nil
}

func onlyMask(ctx context.Context, st *study.Study) (*volume.Volume, error) {
	var masks []*volume.Volume
	shown := st.Shown()
	for _, scan := range st.Scans {
		if slices.Contains(shown, scan) || scan.Role != study.Mask && scan.Format != study.NIfTI {
			continue
		}
		v, err := scan.Load(ctx) // only its voxels settle whether a file is a mask
		if scan.Role == study.Mask && err != nil {
			return nil, err
		}
		if scan.Role == study.Mask {
			masks = append(masks, v)
		}
	}
	if len(masks) != 1 || masks[0].Times > 1 {
		return nil, usageErrorf("--strategy mask needs one mask of one volume, and the study has %d mask files; name it with --mask", len(masks))
	}
	return masks[0], nil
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
