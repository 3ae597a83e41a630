package encode

import (
	"strings"
	"testing"

	"github.com/scanbench/scanbench/internal/phantom"
	"github.com/scanbench/scanbench/slicer"
	"github.com/scanbench/scanbench/volume"
)

func TestFit(t *testing.T) {
	head := phantom.New(1, phantom.Options{VoxelMM: 4, Sequences: []volume.Sequence{volume.T1, volume.T2, volume.FLAIR}})
	s, err := slicer.New(head.Scans, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		provider Provider
		layout   slicer.Layout
		budget   Limits
		lost     []string // a word from each, in order
	}{
		{Anthropic, "", Limits{Images: 15, Tokens: 100_000}, nil},
		{Anthropic, "", Limits{Images: 10}, []string{"2 of 5 levels"}},
		{Anthropic, "", Limits{Images: 2}, []string{"3 of 5 levels", "side by side"}},
		{Anthropic, "", Limits{Side: 300}, []string{"512 px to 300"}},
		{Anthropic, "", Limits{Tokens: 3000}, []string{"resolution"}},
		{Anthropic, "", Limits{Tokens: 700}, []string{"levels", "to 256"}},
		{Anthropic, slicer.Grid, Limits{Tokens: 500}, []string{"resolution"}},
		{Gemini, "", Limits{Tokens: 8000}, []string{"3 of 5 levels"}}, // a smaller image costs as much
		{OpenAI, "", Limits{RequestBytes: 700_000}, []string{"resolution"}},
		{OpenAI, "", Limits{ImageBytes: 15_000}, []string{"resolution"}},
	} {
		opts, lost, err := Fit(s, slicer.Options{Strategy: slicer.Uniform, Layout: c.layout}, Format{}, c.provider, Params{}, c.budget)
		if err != nil || len(lost) != len(c.lost) {
			t.Errorf("%+v: gave up %q, error %v", c, lost, err)
			continue
		}
		for i, want := range c.lost {
			if !strings.Contains(lost[i], want) {
				t.Errorf("%+v: gave up %q", c, lost)
			}
		}
		slices, _ := s.Slices(opts)
		parts, _ := Parts(slices, Format{})
		if err := c.budget.Check(c.provider, Prompt{Messages: []Message{{User, parts}}}, Params{}); err != nil || len(parts) == 0 {
			t.Errorf("%+v: %d parts, %v", c, len(parts), err)
		}
	}
	if _, _, err := Fit(s, slicer.Options{}, Format{}, Gemini, Params{}, Limits{Tokens: 1000}); err == nil || !strings.Contains(err.Error(), "cannot be made to fit") {
		t.Errorf("got %v", err)
	}
}
