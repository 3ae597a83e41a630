package suite

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/perception"
	"github.com/scanbench/scanbench/slicer"
	"github.com/scanbench/scanbench/study"
	"github.com/scanbench/scanbench/volume"
)

// A source is one case's decoded scans. Every arm and variant is made from it,
// so each volume is decoded once.
type source struct {
	*Preparer
	raw *Case

	slicer   *slicer.Slicer // nil without a volume
	pictures []image.Image  // ready-made slices found under Scan
	mask     *volume.Volume
	exam     *perception.Exam // nil without a mask
	slices   slicer.Options   // of the Image arm, within the budget
	warnings []string
}

func (p *Preparer) open(ctx context.Context, raw *Case) (*source, error) {
	s := &source{Preparer: p, raw: raw, slices: p.opts.Slices}
	var scans []*volume.Volume
	var err error
	if raw.Scan != "" {
		if scans, err = s.readStudy(ctx); err != nil {
			return nil, err
		}
	}
	if raw.Mask != "" {
		if len(scans) == 0 {
			return nil, errors.New("it has a mask and no volume to lay it on; give a DICOM or NIfTI scan, or leave the mask out")
		}
		if s.mask, err = study.ReadMask(ctx, p.suite.Path(raw.Mask)); err != nil {
			return nil, err
		}
		if s.exam, err = perception.Examine(scans, s.mask, perception.Options{Labels: raw.Labels, Atlas: p.atlas}); err != nil {
			return nil, fmt.Errorf("%s: %w", p.suite.Path(raw.Mask), err)
		}
	}
	if len(scans) == 0 {
		return s, nil
	}
	if s.slicer, err = slicer.New(scans, s.mask); err == nil && p.opts.Budget != (encode.Limits{}) {
		err = s.fit()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.suite.Path(raw.Scan), err)
	}
	return s, nil
}

// promptRoom is the room, in characters, that a budget leaves for the wording of
// the prompt and for findings made from a mask.
const promptRoom = 2000

// fit shrinks the slices until they and the case's text are within the budget.
func (s *source) fit() error {
	provider, params := s.opts.budgetModel()
	text := s.raw.History + string(s.raw.EHR) + s.raw.Tests + s.raw.Question + s.raw.AllFindings() + strings.Repeat(" ", promptRoom)
	rest := encode.Estimate(provider, encode.Prompt{Messages: []encode.Message{{Role: encode.User, Parts: []encode.Part{{Text: text}}}}}, params)
	rest.Images = len(slices.Concat(s.raw.imagesByTurn()...))
	budget, err := s.opts.Budget.Less(rest)
	if err != nil {
		return err
	}
	var givenUp []string
	s.slices, givenUp, err = encode.Fit(s.slicer, s.slices, s.opts.Format, provider, params, budget)
	s.warnings = append(s.warnings, givenUp...)
	return err
}

func (s *source) readStudy(ctx context.Context) (scans []*volume.Volume, err error) {
	opts := &study.Options{Select: s.raw.Study, Sequences: s.raw.Sequences, Mask: s.suite.Path(s.raw.Mask)}
	found, err := study.Open(ctx, s.suite.Path(s.raw.Scan), opts)
	if err != nil {
		return nil, err
	}
	defer found.Close()
	if scans, err = found.Volumes(ctx); err == nil && len(scans) == 0 {
		s.pictures, err = found.Pictures()
	}
	if err == nil && len(scans)+len(s.pictures) == 0 {
		err = fmt.Errorf("%s holds nothing that may be shown; 'scanbench inspect' says why", s.suite.Path(s.raw.Scan))
	}
	s.warnings = found.Warnings()
	for _, failure := range found.Failures() {
		s.warnings = append(s.warnings, "left out: "+failure.Error())
	}
	return scans, err
}

func (s *source) allWarnings() []string {
	if s.slicer == nil {
		return s.warnings
	}
	return append(s.warnings, s.slicer.Warnings()...)
}

// prepare gives c its findings, views and probes.
func (s *source) prepare(c *Case) (err error) {
	if c.AllFindings() != "" {
		c.Prepared.FindingsSource = FindingsGiven
	}
	if s.exam != nil {
		c.Prepared.Mask = s.exam.Findings()
		if c.Prepared.FindingsSource == "" {
			c.Findings, c.Prepared.FindingsSource = c.Prepared.Mask.Text, FindingsFromMask
		}
	}
	for _, arm := range []perception.Arm{perception.Image, perception.BestSlice, perception.Marked, perception.Mirrored} {
		if arm == perception.Image || arm == perception.BestSlice && s.exam != nil || s.opts.wants(arm) && arm != perception.BestSlice {
			if c.Prepared.Views[arm], err = s.armView(arm, c); err != nil {
				return err
			}
		}
	}
	for _, variant := range s.opts.Variants {
		if c.Prepared.Views[variant.Arm()], err = s.variantView(variant); err != nil {
			return fmt.Errorf("variant %s: %w", variant.Name, err)
		}
	}
	if s.opts.Probes {
		c.Prepared.Probes, err = s.probes()
	}
	return err
}

func (s *source) armView(arm perception.Arm, c *Case) (View, error) {
	opts := s.slices
	switch arm {
	case perception.Mirrored:
		opts.Mirror = !opts.Mirror
	case perception.BestSlice, perception.Marked:
		if s.exam == nil {
			return View{}, nil
		}
		// With nothing to show, no choice of slices is better than another.
		if c.Prepared.Mask.Count == 0 {
			return c.Prepared.Views[perception.Image], nil
		}
		opts.Strategy, opts.Outline = slicer.Mask, arm == perception.Marked
	}
	return s.view(opts, s.opts.Format)
}

// variantView is empty where the variant cannot apply to the case.
func (s *source) variantView(v Variant) (View, error) {
	if v.Folder != "" {
		return s.folderView(v)
	}
	if s.exam == nil && (v.Slices.PaintOut || v.Slices.Strategy == slicer.Mask) {
		return View{}, nil
	}
	view, err := s.view(v.Slices, v.Format)
	if errors.Is(err, slicer.ErrNoSequence) {
		return View{}, nil
	}
	return view, err
}

// view makes the scan's slices and the case's ready-made pictures, in the order
// in which the turns disclose them.
func (s *source) view(opts slicer.Options, format encode.Format) (View, error) {
	view, err := s.scanView(opts, format)
	if err != nil {
		return View{}, err
	}
	for turn, names := range s.raw.imagesByTurn() {
		for _, name := range names {
			picture, err := s.readyMade(s.suite.Path(name), opts, format)
			if err != nil {
				return View{}, err
			}
			picture.Turn = turn
			view.Pictures = append(view.Pictures, picture)
		}
	}
	slices.SortStableFunc(view.Pictures, func(a, b Picture) int { return a.Turn - b.Turn })
	return view, nil
}

func (c *Case) imagesByTurn() [][]string {
	images := [][]string{c.Images}
	for _, turn := range c.Turns {
		images = append(images, turn.Images)
	}
	return images
}

// scanTurn returns the turn that discloses the scan, or 0 for the opening.
func (c *Case) scanTurn() int {
	return 1 + slices.IndexFunc(c.Turns, func(turn Turn) bool { return turn.Scan })
}

func (s *source) scanView(opts slicer.Options, format encode.Format) (view View, err error) {
	var made []slicer.Slice
	if s.slicer != nil {
		made, err = s.slicer.Slices(opts)
	} else if len(s.pictures) > 0 {
		made, err = slicer.Pictures(s.pictures, opts)
	}
	if err != nil {
		return View{}, fmt.Errorf("%s: %w", s.suite.Path(s.raw.Scan), err)
	}
	if view.Pictures, err = s.store(made, format); err == nil && s.exam != nil {
		view.Audit = s.exam.Audit(made)
	}
	for i := range view.Pictures {
		view.Pictures[i].Turn = s.raw.scanTurn()
	}
	return view, err
}

func (s *source) probes() ([]Probe, error) {
	probes := []Probe{}
	if s.exam == nil {
		return probes, nil
	}
	made, err := s.exam.Probes(s.slicer, s.slices, s.raw.ID)
	for i := 0; i < len(made) && err == nil; i++ {
		probe := Probe{Probe: made[i].Probe}
		probe.Pictures, err = s.store(made[i].Slices, s.opts.Format)
		probes = append(probes, probe)
	}
	return probes, err
}
