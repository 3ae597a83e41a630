package suite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/bench/internal/ordered"
	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/internal/terms"
	"github.com/scanbench/scanbench/perception"
	"github.com/scanbench/scanbench/slicer"
	"github.com/scanbench/scanbench/study"
)

// Check reads every case and decodes every file that one names, and reports all
// their problems in the order of the file. It writes nothing. It returns how
// many cases there are, and how many of them cannot be asked. An error is about
// the whole file. Either callback may be nil.
func (s *Suite) Check(ctx context.Context, report func(*Problem), progress func(done, total int)) (cases, bad int, err error) {
	return s.CheckWith(ctx, CheckOptions{}, report, progress)
}

// CheckOptions adjust a check. The zero value gives the defaults.
type CheckOptions struct {
	Ontology string // an OBO file of further disease names
	NoAlign  bool   // as in Options
}

// CheckWith is Check with options.
func (s *Suite) CheckWith(ctx context.Context, opts CheckOptions, report func(*Problem), progress func(done, total int)) (cases, bad int, err error) {
	total := 0
	for _, err := range s.rows() {
		if err == nil { // the second walk returns the error, after the problems that precede it
			total++
		}
	}
	preparer, err := s.NewPreparer(ctx, "", Options{}, nil)
	if err == nil {
		preparer.vocabulary = terms.Builtin()
	}
	if err == nil && opts.Ontology != "" {
		preparer.vocabulary, err = preparer.vocabulary.WithOBO(opts.Ontology)
	}
	if err != nil {
		return 0, 0, err
	}
	preparer.opts.NoAlign = opts.NoAlign
	var stopped error
	var labels shortcut
	rows := func(yield func(*row, error) bool) {
		for w, err := range s.rows() {
			stopped = err
			if err != nil || !yield(w, nil) {
				return
			}
		}
	}
	err = ordered.Map(ctx, rows, runtime.GOMAXPROCS(0), preparer.check, func(k *checkup) error {
		problems := k.problems
		labels.add(k.raw, k.series)
		if slices.ContainsFunc(problems, func(p *Problem) bool { return !p.Warning }) {
			bad++
		}
		for i := 0; i < len(problems) && report != nil; i++ {
			report(problems[i])
		}
		cases++
		if progress != nil {
			progress(cases, total)
		}
		return nil
	})
	if err = errors.Join(err, stopped); err == nil && cases == 0 {
		err = fmt.Errorf("%s holds no cases", s.path)
	}
	if err == nil {
		err = s.checkWhole()
	}
	predicts := labels.warning()
	if err == nil && predicts != "" && report != nil {
		report(&Problem{File: s.path, Cause: predicts, Warning: true})
	}
	return cases, bad, err
}

// A checkup gathers the problems of one case.
type checkup struct {
	*Preparer
	raw      *Case
	problems []*Problem
	series   []string // the sequences and planes that it shows
}

// inSheet puts a cure in the terms of a sheet, where a command would take a flag.
var inSheet = strings.NewReplacer("--select", `the column "study"`, "--sequence", `the column "sequences"`)

func (k *checkup) add(column string, warning bool, cause string) {
	cause = inSheet.Replace(cause)
	k.problems = append(k.problems, &Problem{File: k.suite.path, Line: k.raw.Line, Case: k.raw.ID, Column: column, Cause: cause, Warning: warning})
}

// check looks at each part of a case on its own, so that one fault hides no other.
func (p *Preparer) check(ctx context.Context, w *row) (*checkup, error) {
	k := &checkup{Preparer: p, raw: w.Case, problems: slices.Concat(w.warnings, w.faults)}
	text, _ := portable(w.Case)
	text.EHR = w.EHR
	if err := k.try(ctx, text); err != nil {
		k.add("", false, err.Error())
	}
	if len(w.Visits) > 0 {
		k.visits(ctx)
	} else {
		k.scanAndMask(ctx)
	}
	for turn, names := range w.imagesByTurn() {
		column := map[bool]string{true: "images", false: "turns"}[turn == 0]
		for _, name := range names {
			if k.exists(column, name) {
				if err := k.try(ctx, &Case{Images: []string{name}}); err != nil {
					k.add(column, false, err.Error())
				}
			}
		}
	}
	words := p.vocabulary.Leaks(w.AllFindings(), w.goldNames())
	if len(words) > 0 && w.Task != TaskLesion {
		k.add("findings", true, fmt.Sprintf("the findings name the answer (%q), so the case has no part in the split of the error; describe only what is seen", words[0]))
	}
	if len(w.faults) == 0 {
		k.completeness()
	}
	k.wording()
	return k, context.Cause(ctx)
}

// try prepares part of a case, and keeps its warnings.
func (k *checkup) try(ctx context.Context, part *Case) error {
	p := *k.Preparer
	p.opts.NoAlign = p.opts.NoAlign && part.Prepared == nil
	if part.Prepared == nil { // one small slice shows that slices can be made
		p.opts.Slices = slicer.Options{Count: 1, Size: 64, Strategy: slicer.Middle}
	}
	c, err := p.own(ctx, part)
	if err != nil {
		return err
	}
	for _, warning := range c.Prepared.unreported {
		k.add("", true, warning)
	}
	k.series = append(k.series, seriesOf(c.Prepared.Views[perception.Image].Pictures)...)
	slices.Sort(k.series)
	k.series = slices.Compact(k.series)
	mask := c.Prepared.Mask
	if part.Mask != "" && mask != nil && mask.Count == 0 && !terms.Builtin().IsNormal(k.raw.Gold()) {
		k.add("mask", true, "the mask is empty, so the findings will say that there is no lesion")
	}
	return nil
}

func (k *checkup) scanAndMask(ctx context.Context) {
	part := &Case{Views: k.raw.Views, BodyPart: k.raw.BodyPart, Study: k.raw.Study, Sequences: k.raw.Sequences, Labels: k.raw.Labels, Structures: k.raw.Structures}
	if k.exists("scan", k.raw.Scan) {
		part.Scan = k.raw.Scan
	}
	if k.exists("mask", k.raw.Mask) {
		part.Mask = k.raw.Mask
	}
	if k.exists("attention", k.raw.Attention) {
		part.Attention = k.raw.Attention
	}
	if k.exists("parcellation", k.raw.Parcellation) {
		part.Parcellation = k.raw.Parcellation
	}
	var withMask error
	if part.Mask != "" && part.Scan == k.raw.Scan {
		withMask = k.try(ctx, part)
		if withMask == nil {
			return
		}
	}
	mask := part.Mask
	part.Mask = ""
	if err := k.try(ctx, part); err != nil {
		_, ofParcellation := errors.AsType[parcellationError](err)
		k.add(map[bool]string{false: "scan", true: "parcellation"}[ofParcellation], false, err.Error())
		withMask = nil // it was not the mask's
	}
	if mask != "" && withMask == nil {
		_, withMask = study.ReadMask(ctx, k.suite.Path(mask))
	}
	if withMask != nil {
		k.add("mask", false, withMask.Error())
	}
}

var driveLetter = lazy.Regexp(`^[A-Za-z]:/`)

// exists reports a path that is given and leads nowhere.
func (k *checkup) exists(column, name string) bool {
	if name == "" {
		return false
	}
	path := k.suite.Path(name)
	_, err := os.Stat(path)
	switch {
	case err == nil:
		return true
	case !errors.Is(err, fs.ErrNotExist):
		k.add(column, false, err.Error())
	case driveLetter().MatchString(name) && runtime.GOOS != "windows":
		k.add(column, false, name+" is a path on a Windows drive; write it relative to the sheet")
	default:
		k.add(column, false, path+" does not exist; "+missingHint(path))
	}
	return false
}

// missingHint looks for the name in another case, with an ending, or with the
// leading zeros that a spreadsheet drops.
func missingHint(path string) string {
	plain := func(name string) string {
		name, _, _ = strings.Cut(strings.ToLower(name), ".")
		return strings.TrimLeft(name, "0")
	}
	entries, _ := os.ReadDir(filepath.Dir(path)) // without the folder there is no such hint
	for _, entry := range entries {
		name := entry.Name()
		if name != filepath.Base(path) && plain(name) == plain(filepath.Base(path)) {
			return fmt.Sprintf("did you mean %q?", name)
		}
	}
	return "paths are relative to the sheet's folder"
}

func (k *checkup) completeness() {
	c := k.raw
	if c.Prepared != nil && c.Prepared.Error != "" {
		return
	}
	hasMask := c.HasMask() || c.Prepared != nil && c.Prepared.Mask != nil
	if c.Gold() == "" && (c.Task != TaskLesion || c.Lesion == nil && !hasMask) {
		column := "diagnosis"
		if c.Task == TaskChoice || c.Task == TaskOpen || c.Task == TaskTreatment {
			column = "answer"
		}
		k.add(column, true, "there is no gold answer, so the case is asked and not scored")
	}
	if c.Prepared == nil && c.History+c.Question+c.Tests+c.Findings == "" && len(c.EHR)+len(c.Turns)+len(c.paths()) == 0 {
		k.add("", true, "there is no scan, picture, history or question, so a model has nothing to go on")
	}
}
