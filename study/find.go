package study

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/scanbench/scanbench/internal/limits"
	"github.com/scanbench/scanbench/internal/output/message"
)

// A Collection is everything that lies under one path.
type Collection struct {
	Studies []*Study  // in a stable order, those with something to show first
	Skipped []Skipped // files that are part of no scan

	// Warnings are about the whole, such as an override that fits no scan.
	Warnings []string

	warnings   []message.Text // Warnings, in both forms
	path       string
	src        *source
	shared     bool     // src belongs to a Cache
	structures []string // Options.Structures
}

// Skipped is a file that was passed over.
type Skipped struct {
	File    string `json:"file"`
	Reason  string `json:"reason"`
	Damaged bool   `json:"damaged,omitempty"` // it is or may be a scan, as opposed to a stray file

	cause error // nil where Reason is all that is known
}

func (s Skipped) err() error {
	if s.cause == nil {
		return message.Errorf("%s: %s", s.File, s.reason())
	}
	return limits.Refusef(s.cause, "%s: %s", s.File, s.reason())
}

func (s Skipped) reason() message.Text {
	if s.cause == nil {
		return message.Plain(s.Reason)
	}
	return message.Text{Whole: s.Reason, Stored: message.Of(message.PlainError(s.cause)).Stored}
}

// Find reads the headers under a path and sorts its scans into studies. It is an
// error if there is no scan. With opts.Select, only that study is kept.
func Find(ctx context.Context, path string, opts *Options) (*Collection, error) {
	if opts == nil {
		opts = &Options{}
	}
	c, err := opts.Cache.find(ctx, path, opts)
	if err != nil {
		return nil, err
	}
	c.structures = opts.Structures
	if err := c.override(opts.Sequences); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// collect is Find, but for the options that concern single scans.
func collect(ctx context.Context, path string, opts *Options) (*Collection, error) {
	src, err := openSource(ctx, path, opts.Output)
	if err != nil {
		return nil, err
	}
	c := &Collection{path: path, src: src, Skipped: src.skipped}
	if err := c.fill(ctx, opts); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close releases the archive, if the path was one.
func (c *Collection) Close() error {
	if c.shared {
		return nil
	}
	return c.src.Close()
}

// Failures returns an error for each damaged file and each scan that could not be read.
func (c *Collection) Failures() []error {
	var scans []*Scan
	for _, s := range c.Studies {
		scans = append(scans, s.Scans...)
	}
	return failures(c.Skipped, scans)
}

func failures(skipped []Skipped, scans []*Scan) []error {
	var errs []error
	for _, scan := range scans {
		if scan.Err != nil {
			errs = append(errs, scan.Err)
		}
	}
	for _, file := range skipped {
		inSeries := slices.ContainsFunc(scans, func(s *Scan) bool { return s.Err != nil && strings.HasPrefix(s.Err.Error(), file.File+": ") })
		if file.Damaged && !inSeries {
			errs = append(errs, file.err())
		}
	}
	return errs
}

func (c *Collection) fill(ctx context.Context, opts *Options) error {
	scans, err := c.index(ctx)
	if err != nil {
		return err
	}
	scans = slices.DeleteFunc(scans, func(s *Scan) bool { return slices.ContainsFunc(opts.Ignore, s.isFile) })
	if len(scans) == 0 {
		return c.nothingFound()
	}
	setMaskAside(scans, opts.Mask)
	for n, g := range group(scans) {
		nameApart(g.scans)
		c.Studies = append(c.Studies, &Study{Number: n + 1, Name: g.name, Scans: g.scans, notes: g.notes, collection: c})
	}
	if opts.Select != "" {
		return c.keep(opts.Select)
	}
	return nil
}

func (c *Collection) nothingFound() error {
	errs := c.Failures()
	if len(errs) > 0 {
		return summarise(errs)
	}
	if len(c.Skipped) == 1 && c.Skipped[0].File == filepath.ToSlash(filepath.Clean(c.path)) && kindOf(c.path) == foreignFile {
		return c.Skipped[0].err()
	}
	hint := message.Plain("give DICOM, NIfTI, NRRD, MetaImage, MGZ, PNG, JPEG or TIFF files, or a folder or .zip of them")
	at := slices.IndexFunc(c.Skipped, func(s Skipped) bool { return kindOf(s.File) == foreignFile })
	if at >= 0 {
		hint = message.Of(c.Skipped[at].err())
	} else if len(c.Skipped) == 1 {
		hint = message.Sprintf("%s: %s; %s", path.Base(c.Skipped[0].File), c.Skipped[0].reason(), hint)
	}
	return message.Errorf("%s holds no scan; %s", c.path, hint)
}

// summarise returns the first of several errors, on one line.
func summarise(errs []error) error {
	if len(errs) == 1 {
		return errs[0]
	}
	return message.Errorf("%w (and %d more could not be read)", errs[0], len(errs)-1)
}

// keep drops every study but the one with the given number or name.
func (c *Collection) keep(choice string) error {
	for _, matches := range []func(*Study) bool{
		func(s *Study) bool { return strconv.Itoa(s.Number) == choice },
		func(s *Study) bool { return strings.EqualFold(s.Name, choice) },
	} {
		at := slices.IndexFunc(c.Studies, matches)
		if at >= 0 {
			c.Studies = c.Studies[at : at+1]
			return nil
		}
	}
	return message.Errorf("%s has no study %q; give --select one of %s", c.path, choice, list(c.Studies))
}

// list describes studies on one line.
func list(studies []*Study) message.Text {
	const most = 12
	var items []string
	for _, s := range studies[:min(len(studies), most)] {
		items = append(items, fmt.Sprintf("%d (%s)", s.Number, s))
	}
	if len(studies) > most {
		items = append(items, fmt.Sprintf("and %d more, which scanbench inspect lists", len(studies)-most))
	}
	return message.Text{Whole: strings.Join(items, ", "), Stored: "those that scanbench inspect lists"}
}

// nameApart numbers the scans that share a name, even in another case, as some file systems see it.
func nameApart(scans []*Scan) {
	taken := map[string]bool{}
	for _, s := range scans {
		base := s.Name
		for n := 2; taken[strings.ToLower(s.Name)]; n++ {
			s.Name = fmt.Sprintf("%s-%d", base, n)
		}
		taken[strings.ToLower(s.Name)] = true
	}
}
